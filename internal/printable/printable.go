// Package printable spells out control characters, so that a name or a value cannot start a line or steer a terminal.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Text spells out every control character, as in \n, \x1b or \u202e.
func Text(text string) string { return spell(text, "") }

// Lines is Text for what has been laid out already. It keeps the line breaks.
func Lines(text string) string { return spell(text, "\n") }

// spell writes all from DEL on as \uXXXX. JSON and YAML encoders let those through, and both formats read that escape.
func spell(text, kept string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch {
		case !isControl(r) || strings.ContainsRune(kept, r):
			out.WriteRune(r)
		case r == unicode.MaxASCII:
			out.WriteString(`\u007f`)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
