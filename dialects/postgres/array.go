package postgres

// Elements implements dialects.ElementCounter. array_length is NULL for an empty array.
func (Dialect) Elements(array string) string {
	return "COALESCE(array_length(" + array + ", 1), cardinality(" + array + "))"
}
