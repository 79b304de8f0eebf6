package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Position is a place in a file. Line is zero for the file as a whole.
type Position struct {
	File         string
	Line, Column int
}

// String is file:line:col.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Problem is one mistake.
type Problem struct {
	Position Position
	Message  string
}

// String is file:line:col: message.
func (p Problem) String() string { return p.Position.String() + ": " + p.Message }

// Problems collects mistakes so that they are reported together.
type Problems []Problem

// Add records a mistake.
func (p *Problems) Add(at Position, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	// A message quotes what is wrong, which may be as long as the file.
	const keptAtEachEnd = 400
	if len(message) > 2*keptAtEachEnd {
		message = strings.ToValidUTF8(message[:keptAtEachEnd]+" … "+message[len(message)-keptAtEachEnd:], "")
	}
	*p = append(*p, Problem{at, message})
}

// Err returns the problems in file order as an error, or nil if there are none.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	sorted := slices.Clone(p)
	slices.SortStableFunc(sorted, func(a, b Problem) int {
		x, y := a.Position, b.Position
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
	})
	return slices.Compact(sorted)
}

// Error gives one problem a line.
func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}
