package compiler

import (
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
	re := parseRegex(fields.Get("regex"))
	expected := plan.Fields{}.With("column", plan.Text(name)).With("regex", plan.Text(text))
	return []*check{e.rowCheck([]string{name}, expected, func(s *scope) (rowRule, error) {
		c, err := s.subject.textColumn(name)
		if err != nil {
			return rowRule{}, err
		}
		matches, err := s.matches(c, re)
		return valueRule(c, "NOT "+matches, fmt.Sprintf("a value of %q that does not match", name)), err
	})}
}

// matches takes the engine's shortcut for a simple pattern, if it has one.
func (s *scope) matches(c column, re *syntax.Regexp) (string, error) {
	text := s.Dialect.ExactText(c.Operand)
	matcher, tuned := s.Dialect.(dialects.ShapeMatcher)
	if shape, simple := dialects.ShapeOf(re); tuned && simple && !s.Options.Plain {
		if condition, ok := matcher.MatchesShape(text, shape); ok {
			return condition, nil
		}
	}
	return s.Dialect.Matches(text, re)
}

func parseRegex(node contract.Node) *syntax.Regexp {
	re, err := syntax.Parse(node.Text(), syntax.Perl)
	if err != nil {
		node.Errorf("invalid pattern: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return re
}
