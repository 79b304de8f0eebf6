package odcs

import (
	"regexp/syntax"

	"github.com/assay-sql/assay/internal/lazy"
)

// patternPiece is an escape, or a bracket of a class.
var patternPiece = lazy.Regexp(`\\(u[0-9a-fA-F]{4}|.)|[\[\]]`)

// spaces is what ECMAScript's \s holds beyond Go's.
const spaces = `\v\p{Z}\x{FEFF}`

// translatePattern turns an ECMAScript pattern into Go's syntax, which has no lookaround and no backreference.
func translatePattern(pattern string) (string, error) {
	inClass := false
	regex := patternPiece().ReplaceAllStringFunc(pattern, func(match string) string {
		switch {
		case match == "[", match == "]":
			inClass = match == "["
		case len(match) == len(`\u0000`):
			return `\x{` + match[2:] + `}`
		case match == `\s` && inClass:
			return match + spaces
		case match == `\s`:
			return `[\s` + spaces + `]`
		case match == `\S` && !inClass:
			return `[^\s` + spaces + `]`
		}
		return match
	})
	_, err := syntax.Parse(regex, syntax.Perl)
	return regex, err
}
