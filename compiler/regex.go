package compiler

import (
	"regexp/syntax"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
)

func (e entry) parseRegex(node contract.Node) *syntax.Regexp {
	e.refuseVariables(node)
	re, err := syntax.Parse(node.Text(), syntax.Perl)
	if err != nil {
		node.Errorf("invalid pattern: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return re
}

func isSameRegex(a, b *syntax.Regexp) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.String() == b.String()
}

// matches takes the engine's shortcut for a simple pattern, if it has one, and says whether it did.
func (s *scope) matches(c column, re *syntax.Regexp) (condition string, quick bool, err error) {
	text := s.Dialect.ExactText(c.Operand)
	if shape, simple := dialects.ShapeOf(re); simple && s.tuning.MatchesShape != nil {
		if condition, ok := s.tuning.MatchesShape(text, shape); ok {
			return condition, true, nil
		}
	}
	condition, err = s.Dialect.Matches(text, re)
	return condition, false, err
}
