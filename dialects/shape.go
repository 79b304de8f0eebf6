package dialects

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// Run is a repetition of one set of characters.
type Run struct {
	// Ranges holds pairs of first and last characters.
	Ranges []rune
	// Max is -1 for no limit.
	Min, Max int
}

// Shape is a pattern that is only a row of runs, as most patterns about data are. Such a one can often be
// tested more cheaply than by a general matcher.
type Shape struct {
	Runs []Run
	// FromStart and ToEnd say which ends of the text it is anchored to.
	FromStart, ToEnd bool
}

// ShapeOf returns false for a pattern with alternatives, repeated groups or inner anchors.
func ShapeOf(re *syntax.Regexp) (Shape, bool) {
	var shape Shape
	parts := []*syntax.Regexp{re}
	if re.Op == syntax.OpConcat {
		parts = re.Sub
	}
	if shape.FromStart = parts[0].Op == syntax.OpBeginText; shape.FromStart {
		parts = parts[1:]
	}
	if shape.ToEnd = len(parts) > 0 && parts[len(parts)-1].Op == syntax.OpEndText; shape.ToEnd {
		parts = parts[:len(parts)-1]
	}
	for _, part := range parts {
		least, most := 1, 1
		switch part.Op {
		case syntax.OpStar:
			least, most, part = 0, -1, part.Sub[0]
		case syntax.OpPlus:
			most, part = -1, part.Sub[0]
		case syntax.OpQuest:
			least, part = 0, part.Sub[0]
		case syntax.OpRepeat:
			least, most, part = part.Min, part.Max, part.Sub[0]
		}
		sets := characterSets(part)
		if len(sets) == 0 || len(sets) > 1 && (least != 1 || most != 1) {
			return Shape{}, false
		}
		for _, ranges := range sets {
			shape.Runs = append(shape.Runs, Run{ranges, least, most})
		}
	}
	return shape, true
}

// characterSets returns one set for each character that re matches, or nil if that is not all that it does.
func characterSets(re *syntax.Regexp) [][]rune {
	switch {
	case re.Op == syntax.OpCharClass && len(re.Rune) > 0:
		return [][]rune{re.Rune}
	case re.Op == syntax.OpAnyChar:
		return [][]rune{{0, unicode.MaxRune}}
	case re.Op == syntax.OpAnyCharNotNL:
		return [][]rune{{0, '\n' - 1, '\n' + 1, unicode.MaxRune}}
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
		var sets [][]rune
		for _, r := range re.Rune {
			sets = append(sets, []rune{r, r})
		}
		return sets
	default:
		return nil
	}
}

func (r Run) overlaps(other Run) bool {
	for a := range slices.Chunk(r.Ranges, 2) {
		for b := range slices.Chunk(other.Ranges, 2) {
			if a[0] <= b[1] && b[0] <= a[1] {
				return true
			}
		}
	}
	return false
}

// Reversed matches the texts that s matches, read backwards.
func (s Shape) Reversed() Shape {
	runs := slices.Clone(s.Runs)
	slices.Reverse(runs)
	return Shape{runs, s.ToEnd, s.FromStart}
}

// NeverBacktracks is true if the shape starts at the text's start and no run can take a character from the next.
func (s Shape) NeverBacktracks() bool {
	for i, run := range s.Runs[:max(len(s.Runs)-1, 0)] {
		if next := s.Runs[i+1]; run.Min != run.Max && (next.Min == 0 || run.overlaps(next)) {
			return false
		}
	}
	return s.FromStart
}

// Regexp turns the shape back into a pattern.
func (s Shape) Regexp() *syntax.Regexp {
	re := &syntax.Regexp{Op: syntax.OpConcat}
	if s.FromStart {
		re.Sub = append(re.Sub, &syntax.Regexp{Op: syntax.OpBeginText})
	}
	for _, run := range s.Runs {
		part := &syntax.Regexp{Op: syntax.OpCharClass, Rune: run.Ranges}
		if run.isLiteral() {
			part = &syntax.Regexp{Op: syntax.OpLiteral, Rune: run.Ranges[:1]}
		} else {
			part = &syntax.Regexp{Op: syntax.OpRepeat, Min: run.Min, Max: run.Max, Sub: []*syntax.Regexp{part}}
		}
		re.Sub = append(re.Sub, part)
	}
	if s.ToEnd {
		re.Sub = append(re.Sub, &syntax.Regexp{Op: syntax.OpEndText})
	}
	return re
}

func (r Run) isLiteral() bool {
	return len(r.Ranges) == 2 && r.Ranges[0] == r.Ranges[1] && r.Min == 1 && r.Max == 1
}

// Like returns a LIKE pattern that a text must match, and maybe a second that it must not, which together say just
// what the shape does. That takes literals, and runs of any character or of any but one. The second pattern finds
// more of that one character than the literals account for, so the runs hold none.
func (s Shape) Like() (must, mustNot string, ok bool) {
	const none = -1
	excluded, first := rune(none), true
	for _, run := range s.Runs {
		if run.isLiteral() {
			if must += string(run.Ranges[0]); needsEscape(run.Ranges[0]) {
				return "", "", false
			}
			continue
		}
		lacks := rune(none)
		switch r := run.Ranges; {
		case r[0] != 0 || r[len(r)-1] != unicode.MaxRune || len(r) > 4 || run.Max >= 0 && run.Max != run.Min:
			return "", "", false
		case len(r) == 4:
			if lacks = r[1] + 1; r[2] != lacks+1 || needsEscape(lacks) || !s.FromStart || !s.ToEnd {
				return "", "", false
			}
		}
		if !first && lacks != excluded {
			return "", "", false
		}
		excluded, first = lacks, false
		if must += strings.Repeat("_", run.Min); run.Max < 0 {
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

// MatchesByLike implements ShapeMatcher for an engine whose LIKE is faster than its patterns.
func MatchesByLike(d Dialect, text string, shape Shape) (string, bool) {
	must, mustNot, ok := shape.Like()
	condition := text + " LIKE " + d.String(must)
	if mustNot != "" {
		condition += " AND " + text + " NOT LIKE " + d.String(mustNot)
	}
	return "(" + condition + ")", ok
}
