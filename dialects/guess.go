package dialects

// commonSyntaxes stand, between them, for those of all engines.
var commonSyntaxes = []Syntax{
	{Strings: []Quotes{SingleQuotes, EscapeString}, Names: []Quotes{DoubleQuotes, Backticks}, DollarQuotes: true, DollarTags: true, NestedComments: true},
	{Strings: []Quotes{SingleQuotes.WithBackslash()}, Names: []Quotes{DoubleQuotes, Backticks}, LineComments: []string{"#", "//"}},
	{Strings: []Quotes{SingleQuotes.WithBackslash()}, Names: []Quotes{DoubleQuotes}, DollarQuotes: true, LineComments: []string{"//"}},
}

// GuessSyntax returns one in which a user's SQL makes sense, if there is any. A contract is validated before its engine
// is known.
func GuessSyntax(fragment string) Syntax {
	for _, syntax := range commonSyntaxes {
		if _, err := syntax.Tokenize(fragment); err == nil {
			return syntax
		}
	}
	return commonSyntaxes[0]
}
