package warehouse

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// lexeme finds strings, comments, quoted names and words. A word takes along the bracket that makes it a call.
	lexeme = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|\$\$.*?\$\$|(?:--|//)[^\n]*|/\*.*?\*/|"(?:[^"]|"")*"|[A-Za-z_][\w$]*\(?`)

	// renamed are what polyglot translates wrongly or not at all. They become macros and views of setup.sql.
	renamed = []string{"REGEXP_LIKE(", "COLLATE(", "TIMESTAMP_NTZ_FROM_PARTS(", "INFORMATION_SCHEMA"}

	// Polyglot lets these pass as aliases, and as clauses that Snowflake lacks.
	reserved = strings.Fields("ROW ROWS SAMPLE VALUES CHECK COLUMN TABLE UNIQUE START MINUS QUALIFY REGEXP INCREMENT")
	foreign  = []string{"FILTER", "FILTER("}
)

// DuckDB ignores the case of ASCII letters even in quotes. A name's lower-case letters are therefore kept as their
// full-width forms, which makes "id" another name than ID, as it is on Snowflake.
const fullWidthOffset = 'ａ' - 'a'

func encodeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return r + fullWidthOffset
		}
		return r
	}, name)
}

func decodeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'ａ' && r <= 'ｚ' {
			return r - fullWidthOffset
		}
		return r
	}, name)
}

// prepare resolves names as Snowflake does, and drops comments.
func prepare(sql string, ignoreQuotedCase bool) (prepared string, err error) {
	previous := ""
	prepared = lexeme.ReplaceAllStringFunc(sql, func(text string) string {
		afterAs := previous == "AS"
		previous = ""
		switch text[0] {
		case '\'', '$':
			return text
		case '-', '/':
			return " "
		case '"':
			if ignoreQuotedCase {
				return strings.ToUpper(text)
			}
			return encodeName(text)
		}
		previous = strings.ToUpper(text)
		if afterAs && slices.Contains(reserved, previous) || slices.Contains(foreign, previous) {
			err = syntaxError("unexpected " + previous)
		}
		if slices.Contains(renamed, previous) {
			return "STANDIN_" + previous
		}
		return previous
	})
	return prepared, err
}
