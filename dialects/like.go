package dialects

import (
	"slices"
	"strings"
	"unicode"
)

// Like returns a LIKE pattern that a text must match, and maybe a second that it must not, which together say just
// what the shape does. That takes literals, and runs of any character or of any but one. The second pattern finds
// more of that one character than the literals account for, so the runs hold none.
func (s Shape) Like() (must, mustNot string, ok bool) {
	const none = -1
	excluded, first := rune(none), true
	for _, run := range s.Runs {
		if run.isLiteral() {
			if needsEscape(run.Ranges[0]) {
				return "", "", false
			}
			must += string(run.Ranges[0])
			continue
		}
		lacks := rune(none)
		switch r := run.Ranges; {
		case r[0] != 0 || r[len(r)-1] != unicode.MaxRune || len(r) > 4 || run.Max >= 0 && run.Max != run.Min:
			return "", "", false
		case len(r) == 4:
			lacks = r[1] + 1
			if r[2] != lacks+1 || needsEscape(lacks) || !s.FromStart || !s.ToEnd {
				return "", "", false
			}
		}
		if !first && lacks != excluded {
			return "", "", false
		}
		excluded, first = lacks, false
		must += strings.Repeat("_", run.Min)
		if run.Max < 0 {
			must += "%"
		}
	}
	if excluded != none {
		mustNot = strings.Repeat("%"+string(excluded), strings.Count(must, string(excluded))+1) + "%"
	}
	if !s.FromStart {
		must = "%" + must
	}
	if !s.ToEnd {
		must += "%"
	}
	// LIKE backtracks, so each further % multiplies the time that a text which does not match can take.
	const mostWildcards = 4
	return must, mustNot, strings.Count(must, "%") <= mostWildcards
}

// needsEscape is true for what engines do not all take literally in a LIKE pattern.
func needsEscape(r rune) bool {
	return r == 0 || r == '%' || r == '_' || r == '\\' || r == unicode.ReplacementChar || unicode.Is(unicode.Cs, r)
}

// MatchesByLike is Tuning.MatchesShape for an engine whose LIKE is faster than its patterns.
func MatchesByLike(d Dialect, text string, shape Shape) (string, bool) {
	must, mustNot, ok := shape.Like()
	condition := text + " LIKE " + d.String(must)
	if mustNot != "" {
		condition += " AND " + text + " NOT LIKE " + d.String(mustNot)
	}
	return "(" + condition + ")", ok
}

// Peeled says what a shape does, for an engine that trims bytes faster than it matches patterns.
type Peeled struct {
	// Trim lists the bytes to take off the end of the text's UTF-8. What is left must be LIKE Rest, byte by byte.
	Trim, Rest string
	// NotLike lists LIKE patterns that the whole text must not match.
	NotLike []string
	// MinBytes and MaxBytes bound the text's length. MaxBytes is -1 for no limit.
	MinBytes, MaxBytes int
}

// Peel takes a shape that ends in a run of a few ASCII characters, after a literal that is none of them.
func (s Shape) Peel() (Peeled, bool) {
	if !s.ToEnd || len(s.Runs) == 0 {
		return Peeled{}, false
	}
	tail := s.Runs[len(s.Runs)-1]
	s.Runs = s.Runs[:len(s.Runs)-1]
	trim, few := tail.fewASCII()
	rest, notLike, ok := s.Like()
	if !few || !ok || !holdsForBytes(rest) || strings.ContainsAny(notLike, trim) {
		return Peeled{}, false
	}
	if len(s.Runs) > 0 {
		if last := s.Runs[len(s.Runs)-1]; !last.isLiteral() || last.overlaps(tail) {
			return Peeled{}, false
		}
	}
	p := Peeled{Trim: trim, Rest: rest, MaxBytes: -1}
	if !strings.Contains(rest, "%") {
		p.MinBytes = len(rest) + tail.Min
		if tail.Max >= 0 {
			p.MaxBytes = len(rest) + tail.Max
		}
		return p, true
	}
	const longestLeast = 3
	if len(s.Runs) == 0 || tail.Max >= 0 || tail.Min > longestLeast {
		return Peeled{}, false
	}
	if notLike != "" {
		p.NotLike = []string{notLike}
	}
	// The run is too short if the literal before it stands too near the end.
	for n := range tail.Min {
		p.NotLike = append(p.NotLike, "%"+rest[len(rest)-1:]+strings.Repeat("_", n))
	}
	return p, true
}

// fewASCII lists a run's characters if trimming, which compares each byte with all of them, is still quick.
func (r Run) fewASCII() (string, bool) {
	const most = 64
	var characters []rune
	for pair := range slices.Chunk(r.Ranges, 2) {
		if pair[0] == 0 || pair[1] > unicode.MaxASCII {
			return "", false
		}
		for c := pair[0]; c <= pair[1]; c++ {
			characters = append(characters, c)
		}
	}
	return string(characters), len(characters) <= most && !slices.Contains(characters, '\\')
}

// holdsForBytes reports whether a LIKE pattern means the same if _ is a byte: it may only ask for "at least one".
func holdsForBytes(pattern string) bool {
	return !strings.ContainsFunc(pattern, func(r rune) bool { return r > unicode.MaxASCII }) &&
		strings.Count(pattern, "_") == strings.Count(pattern, "_%") &&
		!strings.Contains(strings.ReplaceAll(pattern, "%", ""), "__")
}
