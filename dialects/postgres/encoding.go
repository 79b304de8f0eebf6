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

// mayLack is true if the encoding may not have all the characters of a text. Only the server knows which it has.
func (d Dialect) mayLack(text string) bool {
	return d.converts() && strings.ContainsFunc(text, isBeyondASCII)
}

// inBytes is the right side of IN for a text that is given as UTF-8.
func inBytes(texts []string) string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = "decode('" + hex.EncodeToString([]byte(text)) + "', 'hex')"
	}
	return "(" + strings.Join(literals, ", ") + ")"
}

// NotAmong implements dialects.Dialect.
func (d Dialect) NotAmong(value dialects.Operand, listed []dialects.Listed) string {
	texts := make([]string, len(listed))
	for i, l := range listed {
		texts[i] = l.Text
	}
	if d.mayLack(strings.Join(texts, "")) {
		return asUTF8(value.SQL) + " NOT IN " + inBytes(texts)
	}
	return d.Standard.NotAmong(value, listed)
}

// Alias implements dialects.Dialect.
func (d Dialect) Alias(text string) string { return d.Standard.Alias(d.legible(text)) }

// Comment implements dialects.Dialect.
func (d Dialect) Comment(text string) string { return d.Standard.Comment(d.legible(text)) }

// legible puts a question mark for each character that the encoding may lack.
func (d Dialect) legible(text string) string {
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
	if d.mayLack(strings.Join(spellings, "")) {
		return asUTF8(column) + " IN " + inBytes(spellings)
	}
	return dialects.NameIn(d, column, parts...)
}
