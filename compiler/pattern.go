package compiler

import (
	"fmt"
	"regexp/syntax"
	"strings"

	"github.com/assay-sql/assay/plan"
)

func parsePattern(e entry) []*check {
	fields := e.value.Fields("column", "regex")
	name, text := fields.Require("column").Text(), fields.Require("regex").Text()
	re, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		fields.Get("regex").Errorf("invalid pattern: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	expected := plan.Fields{}.With("column", plan.Text(name)).With("regex", plan.Text(text))
	return []*check{e.rowCheck([]string{name}, expected, func(s *scope) (rowRule, error) {
		c, err := s.subject.textColumn(name)
		if err != nil {
			return rowRule{}, err
		}
		matches, err := s.Dialect.Matches(s.Dialect.ExactText(c.Operand), re)
		return valueRule(c, "NOT "+matches, fmt.Sprintf("a value of %q that does not match", name)), err
	})}
}
