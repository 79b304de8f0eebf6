package postgres

import (
	"cmp"
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"

	"github.com/assay-sql/assay/dialects"
)

var flavour = dialects.Flavour{
	Group: "(?:", AnyChar: ".", BeginText: "^", EndText: "$", MaxRepeat: 255,
	Escape: func(r rune) string { return fmt.Sprintf(`\U%08X`, r) },
}.WithLookarounds()

// Matches implements dialects.Dialect. The server numbers characters as the database's encoding does, and all
// encodings agree only on ASCII. Where more than that matters, a text is matched by the hex digits of its UTF-8.
func (d Dialect) Matches(text string, re *syntax.Regexp) (string, error) {
	direct := flavour
	direct.OnlyASCII = !d.isUTF8()
	pattern, err := direct.Print(re)
	matches := text + " ~ " + d.String(pattern)
	if d.matchesDirectly(re) {
		return "(" + matches + ")", err
	}
	hexPattern, hexErr := hexFlavour().Print(re)
	return "(CASE WHEN " + text + " !~ " + d.String(`[^\x01-\x7F]`) + " THEN " + matches +
		" ELSE encode(" + asUTF8(text) + ", 'hex') ~ " + d.String(hexPattern) + " END)", cmp.Or(err, hexErr)
}

func (d Dialect) matchesDirectly(re *syntax.Regexp) bool {
	return d.isUTF8() || d.countsCharacters() && namesOnlyASCII(re)
}

// namesOnlyASCII is true if re treats all other characters alike, and so prints without any of them.
func namesOnlyASCII(re *syntax.Regexp) bool {
	named := re.Rune
	switch {
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase != 0:
		// To ignore the case of k is to name the Kelvin sign.
		named = slices.Clone(named)
		for _, r := range re.Rune {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				named = append(named, other)
			}
		}
	case re.Op == syntax.OpCharClass && len(named) > 0 && named[0] == 0 && named[len(named)-1] == unicode.MaxRune:
		// This prints as the characters that it leaves out.
		named = named[:len(named)-1]
	}
	return !slices.ContainsFunc(named, isBeyondASCII) &&
		!slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !namesOnlyASCII(sub) })
}
