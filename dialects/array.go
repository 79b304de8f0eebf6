package dialects

// ElementCounter is an engine that has arrays.
type ElementCounter interface {
	// Elements counts the elements of an array's outermost level, NULLs among them. It is NULL for a NULL array.
	Elements(array string) string
}
