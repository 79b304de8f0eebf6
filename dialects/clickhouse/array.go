package clickhouse

// Elements implements dialects.ElementCounter.
func (Dialect) Elements(array string) string { return "length(" + array + ")" }
