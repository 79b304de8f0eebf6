package compiler

import (
	"fmt"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func parseLength(e entry) []*check {
	fields := e.value.Fields(append([]string{"column"}, boundKeys...)...)
	name, b := fields.Require("column").Text(), parseBounds(fields).requireCounts(fields)
	expected := append(plan.Fields{}.With("column", plan.Text(name)), b.expected...)
	return []*check{e.rowCheck([]string{name}, expected, func(s *scope) (rowRule, error) {
		c, err := s.subject.textColumn(name)
		length := dialects.Operand{Type: schema.Portable("bigint")}
		switch counter, ok := s.Dialect.(dialects.ElementCounter); {
		case ok && c.Type.Kind == schema.Array:
			length.SQL = counter.Elements(c.SQL)
		case err != nil:
			return rowRule{}, err
		default:
			length.SQL = s.Dialect.Length(s.Dialect.ExactText(c.Operand))
		}
		return valueRule(c, outside(s.Dialect, length, b.Interval), fmt.Sprintf("a length of %q %s", name, b)), nil
	})}
}
