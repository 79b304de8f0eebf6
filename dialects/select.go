package dialects

import (
	"fmt"
	"strings"

	sq "github.com/Masterminds/squirrel"
)

// Break stands for a line break until Layout. Names and literals may hold real line breaks, which indenting must
// not touch, but never a NUL.
const Break = "\x00"

// Never is a condition that no row meets.
const Never = "1 = 0"

// Select is a SELECT statement made of fragments that a dialect has already rendered.
type Select struct {
	// Option, if set, follows the word SELECT.
	Option  string
	Columns []string
	From    string
	// Where holds conditions that are joined by AND. One with an OR at its top must bring its own brackets.
	Where   []string
	GroupBy []string
	Having  string
	OrderBy []string
	// Suffix, if set, is the last clause.
	Suffix string
}

// SQL renders the statement with a clause to a line, and a column to a line if there are several.
func (s Select) SQL() string {
	frame, fragments := s.frame()
	var sql strings.Builder
	for i, keywords := range strings.Split(frame, hole)[:len(fragments)] {
		keywords, fragment := strings.TrimSpace(keywords), fragments[i]
		switch {
		case keywords == "AND":
			sql.WriteString(indent(Break + keywords + " " + fragment))
		case i == 0 && len(s.Columns) > 1:
			sql.WriteString(keywords + indent(Break+fragment))
		case i == 0:
			sql.WriteString(keywords + " " + fragment)
		default:
			sql.WriteString(Break + strings.TrimLeft(keywords+" ", " ") + fragment)
		}
	}
	return sql.String()
}

// hole is squirrel's placeholder.
const hole = "?"

// frame has squirrel build the statement with a hole for each fragment. The fragments stay apart, since squirrel would
// take a question mark in one of their strings for a hole too.
func (s Select) frame() (frame string, fragments []string) {
	builder := sq.Select(hole)
	if s.Option != "" {
		builder = builder.Options(s.Option)
	}
	fragments = []string{strings.Join(s.Columns, ","+Break)}
	if s.From != "" {
		builder = builder.From(hole)
		fragments = append(fragments, s.From)
	}
	for _, condition := range s.Where {
		builder = builder.Where(hole)
		fragments = append(fragments, condition)
	}
	if len(s.GroupBy) > 0 {
		builder = builder.GroupBy(hole)
		fragments = append(fragments, strings.Join(s.GroupBy, ", "))
	}
	if s.Having != "" {
		builder = builder.Having(hole)
		fragments = append(fragments, s.Having)
	}
	if len(s.OrderBy) > 0 {
		builder = builder.OrderBy(hole)
		fragments = append(fragments, strings.Join(s.OrderBy, ", "))
	}
	if s.Suffix != "" {
		builder = builder.Suffix(hole)
		fragments = append(fragments, s.Suffix)
	}
	frame, _ = builder.MustSql() // it fails only for want of a column, and has no arguments
	return frame, fragments
}

// Identity is equal just for equal statements, and much quicker to make than their SQL.
func (s Select) Identity() string {
	return fmt.Sprintf("%q %q %q %q %q %q %q %q", s.Option, s.Columns, s.From, s.Where, s.GroupBy, s.Having, s.OrderBy, s.Suffix)
}

// Bracketed renders the statement as a subquery.
func (s Select) Bracketed() string { return Bracket(s.SQL()) }

// As renders the statement as a derived table.
func (s Select) As(alias string) string { return s.Bracketed() + " AS " + alias }

// Filtered returns the statement with more conditions, leaving out empty ones.
func (s Select) Filtered(conditions ...string) Select {
	s.Where = s.Where[:len(s.Where):len(s.Where)]
	for _, condition := range conditions {
		if condition != "" {
			s.Where = append(s.Where, condition)
		}
	}
	return s
}

// Selecting returns the statement with these columns instead of its own.
func (s Select) Selecting(columns ...string) Select {
	s.Columns = columns
	return s
}

// Bracket puts a statement in brackets, on lines of its own.
func Bracket(statement string) string { return "(" + indent(Break+statement) + Break + ")" }

// indent moves every line but the first one step to the right.
func indent(text string) string { return strings.ReplaceAll(text, Break, Break+"  ") }

// Layout turns rendered SQL into the text that is shown and sent.
func Layout(text string) string { return strings.ReplaceAll(text, Break, "\n") }

// Tuple writes one expression as it is, and several as a row.
func Tuple(expressions []string) string {
	if len(expressions) == 1 {
		return expressions[0]
	}
	return "(" + strings.Join(expressions, ", ") + ")"
}

// Comment writes text, whatever it holds, as one line of SQL comment.
func Comment(text string) string {
	return "-- " + strings.Map(func(r rune) rune {
		if r < ' ' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text)
}
