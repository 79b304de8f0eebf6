package printable

import (
	"strings"

	"github.com/assay-sql/assay/internal/lazy"
)

const (
	escapedString = `'(?:[^'\\]|''|\\.)*'`
	// otherQuotes are a comment, a quoted name, a string between dollars, and PostgreSQL's E'...'.
	otherQuotes = `(?s)--[^\n]*|"[^"]*"|` + "`[^`]*`" + `|\B\$\w*\$.*?\$\w*\$|\b[eE]` + escapedString
)

var (
	standardQuotes  = lazy.Regexp(otherQuotes + `|'[^']*'`)
	backslashQuotes = lazy.Regexp(otherQuotes + `|` + escapedString)
)

const sqlNote = "-- Control characters are shown as escapes below. The engine must be sent the characters themselves.\n"

// SQL is Statement, with a comment first if the result is no longer what the engine is sent.
func SQL(sql string) string {
	if shown := Statement(sql); shown != sql {
		return sqlNote + shown
	}
	return sql
}

// Statement keeps the line breaks that lay SQL out, and spells out those in a name or a string.
func Statement(sql string) string {
	quotes := standardQuotes()
	// Where \' is an escape, the standard's rule leaves a quote open or a backslash outside of any.
	if strings.Contains(sql, `\'`) && strings.ContainsAny(quotes.ReplaceAllString(sql, ""), `'\`) {
		quotes = backslashQuotes()
	}
	return Lines(quotes.ReplaceAllStringFunc(sql, Text))
}
