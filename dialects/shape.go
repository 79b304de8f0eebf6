package dialects

import (
	"regexp/syntax"
	"slices"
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
	shape.FromStart = parts[0].Op == syntax.OpBeginText
	if shape.FromStart {
		parts = parts[1:]
	}
	shape.ToEnd = len(parts) > 0 && parts[len(parts)-1].Op == syntax.OpEndText
	if shape.ToEnd {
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
		return [][]rune{notNewline}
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
