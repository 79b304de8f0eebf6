package duckdb

// Elements implements dialects.ElementCounter.
func (Dialect) Elements(array string) string { return "len(" + array + ")" }
