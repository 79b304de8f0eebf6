package postgres

import (
	"encoding/hex"
	"strings"
	"unicode"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

func (d Dialect) isUTF8() bool { return d.Encoding == "" || d.Encoding == "UTF8" }

// converts is true if the server converts each statement, and refuses one with a character that the encoding lacks.
func (d Dialect) converts() bool { return !d.isUTF8() && d.Encoding != "SQL_ASCII" }

// countsCharacters is true if what the server takes for one character is one in Unicode too. SQL_ASCII counts bytes,
// and EUC_JIS_2004 has single codes for some letters with a combining mark.
func (d Dialect) countsCharacters() bool {
	return d.Encoding != "SQL_ASCII" && d.Encoding != "EUC_JIS_2004"
}

// asUTF8 gives the bytes that a client reads. It fails on a text that has none, such as Latin-1 kept in SQL_ASCII.
func asUTF8(text string) string { return "convert_to(" + text + ", 'UTF8')" }

func isBeyondASCII(r rune) bool { return r > unicode.MaxASCII }

// ListTexts implements dialects.Dialect. Values that the encoding may lack are sent as bytes, since only the server knows
// which characters it has.
func (d Dialect) ListTexts(text string, values []string, quote func(string) string) (compared string, literals []string) {
	if d.converts() && strings.ContainsFunc(strings.Join(values, ""), isBeyondASCII) {
		text = asUTF8(text)
		quote = func(value string) string { return "decode('" + hex.EncodeToString([]byte(value)) + "', 'hex')" }
	}
	return d.Standard.ListTexts(text, values, quote)
}

// Legible returns a comment or an alias with a question mark for each character that the encoding may lack.
func (d Dialect) Legible(text string) string {
	return strings.Map(func(r rune) rune {
		if d.converts() && isBeyondASCII(r) {
			return '?'
		}
		return r
	}, text)
}

// nameIn is dialects.NameIn for names that the encoding may lack.
func (d Dialect) nameIn(column string, parts ...schema.Part) string {
	var spellings []string
	for _, part := range parts {
		spellings = append(spellings, part.Text, d.Syntax().Tables.Fold(part))
	}
	if compared, literals := d.ListTexts(column, spellings, d.String); compared != column {
		return compared + " IN (" + strings.Join(literals, ", ") + ")"
	}
	return dialects.NameIn(d, column, parts...)
}
