package compiler

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

func parsePattern(e entry) []*check {
	fields := e.value.Fields("column", "regex")
	name, text := fields.Require("column").Text(), fields.Require("regex").Text()
	re := e.parseRegex(fields.Get("regex"))
	expected := plan.Fields{}.With("column", plan.Text(name)).With("regex", plan.Text(text))
	return []*check{e.rowCheck([]string{name}, expected, func(s *scope) (rowRule, error) {
		c, err := s.subject.textColumn(name)
		if err != nil {
			return rowRule{}, err
		}
		matches, quick, err := s.matches(c, re)
		rule := valueRule(c, "NOT "+matches, fmt.Sprintf("a value of %q that does not match", name))
		if !quick && c.unconverted() == "" {
			rule.shortcut = func(rows dialects.Select) (*measurement, error) { return s.matchEachValue(rows, c, re) }
		}
		return rule, err
	})}
}

// matches takes the engine's shortcut for a simple pattern, if it has one, and says whether it did.
func (s *scope) matches(c column, re *syntax.Regexp) (condition string, quick bool, err error) {
	text := s.Dialect.ExactText(c.Operand)
	matcher, tuned := s.Dialect.(dialects.ShapeMatcher)
	if shape, simple := dialects.ShapeOf(re); tuned && simple && !s.Options.Plain {
		if condition, ok := matcher.MatchesShape(text, shape); ok {
			return condition, true, nil
		}
	}
	condition, err = s.Dialect.Matches(text, re)
	return condition, false, err
}

// matchEachValue matches once for each distinct value, if a sample shows that the values repeat often.
func (s *scope) matchEachValue(rows dialects.Select, c column, re *syntax.Regexp) (*measurement, error) {
	const leastRepeats = 20
	sampler, ok := s.Dialect.(dialects.Sampler)
	if !ok || !s.isLarge() {
		return nil, nil
	}
	text := s.Dialect.ExactText(c.Operand)
	probe := of(sampler.Sample(s.toProbe(), s.subject.table.EstimatedRows)).
		with("values", "COUNT("+text+")").with("distinct", "COUNT(DISTINCT "+text+")")
	probe.probe, probe.why = true, []string{"How often the values repeat decides how a pattern is matched."}
	sampled, err := s.count(probe)
	if errors.Is(err, errPending) {
		return nil, err
	}
	if repeats := err == nil && sampled[0] >= leastRepeats*max(sampled[1], 1); !repeats && !s.Options.Eager {
		return nil, nil
	}
	value, copies := s.spare("value"), s.spare("copies")
	matches, err := s.Dialect.Matches(value, re)
	rows.Columns, rows.GroupBy = []string{text + " AS " + value, "COUNT(*) AS " + copies}, []string{text}
	m := of(dialects.Select{From: rows.As("each_value")}).
		with("rows", total(copies)).with("failing_rows", total("CASE WHEN NOT "+matches+" THEN "+copies+" END"))
	m.why = []string{"Once for each distinct value, since a sample shows few."}
	return &m, err
}

func (e entry) parseRegex(node contract.Node) *syntax.Regexp {
	e.refuseVariables(node)
	re, err := syntax.Parse(node.Text(), syntax.Perl)
	if err != nil {
		node.Errorf("invalid pattern: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return re
}
