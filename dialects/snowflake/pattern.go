package snowflake

import (
	"errors"
	"regexp/syntax"
	"slices"

	"github.com/assay-sql/assay/dialects"
)

// Matches implements dialects.Dialect. REGEXP_LIKE must match the whole value, and has no (?...) of any kind: its
// flags are an argument, and hold for the whole pattern.
func (d Dialect) Matches(text string, re *syntax.Regexp) (string, error) {
	flavour, flags := dialects.RE2(), "s"
	flavour.Group, flavour.AnyChar, flavour.SearchesBytes = "(", ".", false
	flavour.BeginLine, flavour.EndLine = "^", "$"
	if contains(re, anchorsLine) {
		flags += "m"
		if contains(re, anchorsText) {
			return "", errors.New("this engine's patterns cannot express (?m)^ or (?m)$ beside an anchor of the whole text")
		}
	}
	pattern, err := flavour.Print(re)
	return "REGEXP_LIKE(" + text + ", " + d.String(".*("+pattern+").*") + ", " + d.String(flags) + ")", err
}

func anchorsLine(re *syntax.Regexp) bool {
	return re.Op == syntax.OpBeginLine || re.Op == syntax.OpEndLine
}

// anchorsText is also true for what can never match, since that is printed as a character before the text's start.
func anchorsText(re *syntax.Regexp) bool {
	return re.Op == syntax.OpBeginText || re.Op == syntax.OpEndText ||
		re.Op == syntax.OpNoMatch || re.Op == syntax.OpCharClass && len(re.Rune) == 0
}

func contains(re *syntax.Regexp, is func(*syntax.Regexp) bool) bool {
	return is(re) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return contains(sub, is) })
}
