package dialects

// Perl is the flavour that the backtracking libraries share: PCRE, ICU and Java's. Their $ also matches before a
// final line break, so it is not used.
func Perl() Flavour {
	f := RE2().WithLookarounds()
	f.BeginText, f.EndText, f.SearchesBytes = `\A`, `\z`, false
	return f
}
