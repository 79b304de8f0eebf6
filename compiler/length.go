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
		if err != nil {
			return rowRule{}, err
		}
		length := dialects.Operand{SQL: s.Dialect.Length(s.Dialect.ExactText(c.Operand)), Type: schema.Portable("bigint")}
		return valueRule(c, outside(s.Dialect, length, b.Interval), fmt.Sprintf("a length of %q %s", name, b)), nil
	})}
}
