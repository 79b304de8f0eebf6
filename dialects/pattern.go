package dialects

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Flavour is how an engine spells regular expressions. Printing from Go's parsed form leaves nothing to the engine's
// own idea of a class, of case or of a line. A field left empty is something that the engine cannot express.
type Flavour struct {
	// Group opens a group.
	Group string
	// AnyChar matches every character, a line break too.
	AnyChar                      string
	BeginText, EndText           string
	BeginLine, EndLine           string
	WordBoundary, NoWordBoundary string
	// Escape spells a character that cannot be written as itself.
	Escape func(rune) string
	// MaxRepeat is the largest count allowed in {n,m}.
	MaxRepeat int
	// SearchesBytes is true if a match may start in the middle of a character.
	SearchesBytes bool
	// OnlyASCII has every other character escaped.
	OnlyASCII bool
	// Class, if set, is for a text in which each character is spelt with several. It returns a group that matches one
	// character from pairs of first and last ones.
	Class func(ranges []rune) string
}

// RE2 is the flavour of Go's own model, which DuckDB and ClickHouse embed.
func RE2() Flavour {
	return Flavour{
		Group: "(?:", AnyChar: "(?s:.)", BeginText: "^", EndText: "$", BeginLine: "(?m:^)", EndLine: "(?m:$)",
		WordBoundary: `\b`, NoWordBoundary: `\B`, MaxRepeat: 1000, SearchesBytes: true,
		Escape: func(r rune) string {
			if r <= unicode.MaxASCII {
				return fmt.Sprintf(`\x%02X`, r)
			}
			return fmt.Sprintf(`\x{%X}`, r)
		},
	}
}

var notNewline = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}

// WithLookarounds fills in line anchors and ASCII word boundaries for an engine that can look ahead and behind.
func (f Flavour) WithLookarounds() Flavour {
	p := patternPrinter{Flavour: f}
	w, inLine := p.class([]rune("09AZ__az")), p.class(notNewline)
	f.BeginLine, f.EndLine = "(?<!"+inLine+")", "(?!"+inLine+")"
	f.WordBoundary = "(?:(?<=" + w + ")(?!" + w + ")|(?<!" + w + ")(?=" + w + "))"
	f.NoWordBoundary = "(?:(?<=" + w + ")(?=" + w + ")|(?<!" + w + ")(?!" + w + "))"
	return f
}

// Print spells re for an unanchored search. Only whether it matches is kept, not where: lazy and greedy print alike.
func (f Flavour) Print(re *syntax.Regexp) (string, error) {
	p := patternPrinter{Flavour: f}
	text := p.print(re)
	if p.splitsCharacters && f.SearchesBytes || f.Class != nil {
		text = f.BeginText + f.AnyChar + "*" + p.group(text)
	}
	return text, p.err
}

type patternPrinter struct {
	Flavour
	// splitsCharacters is set by \B, which holds between the bytes of one character.
	splitsCharacters bool
	err              error
}

func (p *patternPrinter) group(text string) string { return p.Group + text + ")" }

func (p *patternPrinter) need(spelling, what string) string {
	if spelling == "" && p.err == nil {
		p.err = fmt.Errorf("this engine's patterns cannot express %s", what)
	}
	return spelling
}

func (p *patternPrinter) print(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return p.group(p.AnyChar + "{0}")
	case syntax.OpLiteral:
		var text strings.Builder
		for _, r := range re.Rune {
			text.WriteString(p.literal(r, re.Flags&syntax.FoldCase != 0))
		}
		return text.String()
	case syntax.OpCharClass, syntax.OpNoMatch:
		return p.class(re.Rune)
	case syntax.OpAnyCharNotNL:
		return p.class(notNewline)
	case syntax.OpAnyChar:
		return p.AnyChar
	case syntax.OpBeginText:
		return p.BeginText
	case syntax.OpEndText:
		return p.EndText
	case syntax.OpBeginLine:
		return p.need(p.BeginLine, "(?m)^")
	case syntax.OpEndLine:
		return p.need(p.EndLine, "(?m)$")
	case syntax.OpWordBoundary:
		return p.need(p.WordBoundary, `\b`)
	case syntax.OpNoWordBoundary:
		p.splitsCharacters = true
		return p.need(p.NoWordBoundary, `\B`)
	case syntax.OpCapture:
		return p.print(re.Sub[0])
	case syntax.OpStar:
		return p.atom(re.Sub[0]) + "*"
	case syntax.OpPlus:
		return p.atom(re.Sub[0]) + "+"
	case syntax.OpQuest:
		return p.atom(re.Sub[0]) + "?"
	case syntax.OpRepeat:
		return p.repeat(p.atom(re.Sub[0]), re.Min, re.Max)
	case syntax.OpConcat:
		return strings.Join(p.each(re.Sub), "")
	case syntax.OpAlternate:
		return p.group(strings.Join(p.each(re.Sub), "|"))
	default:
		return p.need("", re.String())
	}
}

func (p *patternPrinter) each(subs []*syntax.Regexp) []string {
	texts := make([]string, len(subs))
	for i, sub := range subs {
		texts[i] = p.print(sub)
	}
	return texts
}

// atom prints re so that a repetition may follow it.
func (p *patternPrinter) atom(re *syntax.Regexp) string {
	switch {
	case re.Op == syntax.OpCapture:
		return p.atom(re.Sub[0])
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1 && re.Rune[0] <= unicode.MaxASCII,
		re.Op == syntax.OpCharClass && len(re.Rune) > 0,
		re.Op == syntax.OpAnyChar, re.Op == syntax.OpAnyCharNotNL, re.Op == syntax.OpAlternate:
		return p.print(re)
	default:
		return p.group(p.print(re))
	}
}

// repeat splits a count above the engine's limit into several.
func (p *patternPrinter) repeat(atom string, least, most int) string {
	switch {
	case least > p.MaxRepeat || most > p.MaxRepeat:
		taken := min(least, p.MaxRepeat)
		if most < 0 {
			return p.repeat(atom, taken, taken) + p.repeat(atom, least-taken, most)
		}
		return p.repeat(atom, taken, p.MaxRepeat) + p.repeat(atom, least-taken, most-p.MaxRepeat)
	case most < 0 && least < 2:
		return atom + [...]string{"*", "+"}[least]
	case most < 0:
		return fmt.Sprintf("%s{%d,}", atom, least)
	case most == least:
		return fmt.Sprintf("%s{%d}", atom, least)
	default:
		return fmt.Sprintf("%s{%d,%d}", atom, least, most)
	}
}

func (p *patternPrinter) literal(r rune, foldCase bool) string {
	cases := []rune{r, r}
	for other := unicode.SimpleFold(r); foldCase && other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other, other)
	}
	if len(cases) == 2 && p.Class == nil {
		return p.char(r, `\.+*?()|[]{}^$`)
	}
	slices.Sort(cases)
	return p.class(cases)
}

// class prints pairs of first and last characters.
func (p *patternPrinter) class(ranges []rune) string {
	opener := "["
	switch {
	case p.Class != nil:
		return p.Class(ranges)
	case len(ranges) == 0:
		return p.group(p.AnyChar + p.BeginText)
	case len(ranges) == 2 && ranges[0] == 0 && ranges[1] == unicode.MaxRune:
		return p.AnyChar
	case ranges[0] == 0 && ranges[len(ranges)-1] == unicode.MaxRune:
		opener, ranges = "[^", slices.Clone(ranges[1:len(ranges)-1])
		for i := 0; i < len(ranges); i += 2 {
			ranges[i], ranges[i+1] = ranges[i]+1, ranges[i+1]-1
		}
	}
	// To ICU, [: starts a named class.
	const special = `\[]^-&:`
	text := opener
	for pair := range slices.Chunk(ranges, 2) {
		first, last := pair[0], pair[1]
		// No text holds a surrogate, and PCRE refuses to name one. \pC starts a range with them.
		if utf16.IsSurrogate(first) && !utf16.IsSurrogate(last) {
			first = 0xE000
		} else if utf16.IsSurrogate(last) && !utf16.IsSurrogate(first) {
			last = 0xD7FF
		}
		text += p.char(first, special)
		if last != first {
			text += "-" + p.char(last, special)
		}
	}
	return text + "]"
}

func (p *patternPrinter) char(r rune, special string) string {
	switch {
	case strings.ContainsRune(special, r):
		return `\` + string(r)
	case strings.ContainsRune("\t\n\f\r", r):
		return strings.Trim(strconv.QuoteRune(r), "'")
	case unicode.IsPrint(r) && r != unicode.ReplacementChar && (r <= unicode.MaxASCII || !p.OnlyASCII):
		return string(r)
	default:
		return p.need(p.Escape(r), fmt.Sprintf("the character %U", r))
	}
}
