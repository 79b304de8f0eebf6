package compiler

import (
	"errors"
	"fmt"
	"regexp/syntax"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

type pattern struct {
	column string
	regex  *syntax.Regexp
}

func parsePattern(e entry) []*check {
	fields := e.value.Fields("column", "regex")
	p := pattern{fields.Require("column").Text(), e.parseRegex(fields.Require("regex"))}
	expected := plan.Fields{}.With("column", plan.Text(p.column)).With("regex", plan.Text(fields.Get("regex").Text()))
	return []*check{e.rowCheck(p, []string{p.column}, expected)}
}

func (p pattern) implies(other terms, _ Equivalence) bool {
	same, ok := other.(pattern)
	return ok && isSameRegex(p.regex, same.regex)
}

func (p pattern) rule(s *scope) (rowRule, error) {
	c, err := s.subject.textColumn(p.column)
	if err != nil {
		return rowRule{}, err
	}
	matches, quick, err := s.matches(c, p.regex)
	rule := valueRule(c, "NOT "+matches, fmt.Sprintf("a value of %q that does not match", p.column))
	if !quick && s.tuning.RepeatsPerValue > 0 && s.isLarge() {
		rule.shortcut = func(rows dialects.Select) (*measurement, error) { return p.matchEachValue(s, rows, c) }
	}
	return rule, err
}

// matchEachValue matches once for each distinct value, if a sample shows that the values repeat often.
func (p pattern) matchEachValue(s *scope, rows dialects.Select, c column) (*measurement, error) {
	text, count := s.Dialect.ExactText(c.Operand), s.Dialect.Count
	probe := newMeasurement(s.tuning.Sample(s.rowsToProbe(), s.subject.table.EstimatedRows)).
		with("values", count(text)).with("distinct", count("DISTINCT "+text))
	probe.probe = true
	probe.why = []string{"How often the values repeat decides how a pattern is matched."}
	sampled, err := s.count(probe)
	if errors.Is(err, errPending) {
		return nil, err
	}
	if err != nil || sampled[0] < s.tuning.RepeatsPerValue*max(sampled[1], 1) {
		return nil, nil
	}

	value, copies := s.unusedAlias("value"), s.unusedAlias("copies")
	matches, err := s.Dialect.Matches(value, p.regex)
	eachValue := rows.Selecting(text+" AS "+value, count("*")+" AS "+copies)
	eachValue.GroupBy = []string{text}
	m := newMeasurement(dialects.Select{From: eachValue.As("each_value")}).
		with("rows", total(copies)).with("failing_rows", total("CASE WHEN NOT "+matches+" THEN "+copies+" END"))
	m.why = []string{"Once for each distinct value, since a sample shows few."}
	return &m, err
}
