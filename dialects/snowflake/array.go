package snowflake

// Elements implements dialects.ElementCounter.
func (Dialect) Elements(array string) string { return "ARRAY_SIZE(" + array + ")" }
