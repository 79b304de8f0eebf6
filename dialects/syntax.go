package dialects

import (
	"strings"

	"github.com/assay-sql/assay/schema"
)

// Syntax holds an engine's lexical rules and limits.
type Syntax struct {
	// Tables and Columns say how names resolve. Tables also covers schemas and catalogs.
	Tables, Columns schema.Folding
	// Strings and Names list every way to quote them. Quote writes a name in the first.
	Strings, Names []Quotes
	// DollarQuotes means that $$...$$ is a string, and DollarTags that $tag$...$tag$ is too.
	DollarQuotes, DollarTags bool
	// NestedComments means that /* ... */ nests.
	NestedComments bool
	// LineComments lists what starts a comment, besides two dashes.
	LineComments []string
	// Refused lists, in lower case, the keywords with which a user's SQL could lift the session's limits.
	Refused []string
	// QueryWide lists, in lower case, the words with which one expression can change what others in its query see.
	QueryWide []string
	// MaxColumns and MaxBytes limit the select list of one statement.
	MaxColumns, MaxBytes int
}

// Quotes is one way to enclose a string or a name.
type Quotes struct {
	// Open includes any prefix, such as the r of a raw string, which may be in either case.
	Open, Close string
	// Doubled means that the closing mark stands for itself when it is written twice.
	Doubled bool
	// Backslash means that the character after one does not close the quotes.
	Backslash bool
	// Rewritten is for a name that the engine may take for a string. A user's is sent in the first of Syntax.Names.
	Rewritten bool
}

// The usual quotes.
var (
	SingleQuotes = Quotes{Open: "'", Close: "'", Doubled: true}
	DoubleQuotes = Quotes{Open: `"`, Close: `"`, Doubled: true}
	Backticks    = Quotes{Open: "`", Close: "`", Doubled: true}
	// EscapeString is E'...'.
	EscapeString = Quotes{Open: "E'", Close: "'", Doubled: true, Backslash: true}
)

// WithBackslash returns the same quotes with backslash escapes.
func (q Quotes) WithBackslash() Quotes {
	q.Backslash = true
	return q
}

var backslashEscaper = strings.NewReplacer(`\`, `\\`, "\x00", `\0`, "\n", `\n`, "\r", `\r`)

// Enclose puts text in the quotes, and escapes what would end them. They must be Doubled, or have Backslash.
func (q Quotes) Enclose(text string) string {
	if q.Backslash {
		text = backslashEscaper.Replace(text)
	}
	escape := `\`
	if q.Doubled {
		escape = q.Close
	}
	return q.Open + strings.ReplaceAll(text, q.Close, escape+q.Close) + q.Close
}

// Quote makes a name safe, and exact.
func (s Syntax) Quote(name string) string { return s.Names[0].Enclose(name) }

// QuoteName quotes each part of a table's name that is not empty.
func (s Syntax) QuoteName(name schema.Name) string {
	var parts []string
	for _, part := range []string{name.Catalog, name.Schema, name.Table} {
		if part != "" {
			parts = append(parts, s.Quote(part))
		}
	}
	return strings.Join(parts, ".")
}
