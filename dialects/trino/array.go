package trino

// Elements implements dialects.ElementCounter.
func (Dialect) Elements(array string) string { return "cardinality(" + array + ")" }
