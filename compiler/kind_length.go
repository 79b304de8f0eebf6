package compiler

import (
	"fmt"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

type length struct {
	column string
	bounds bounds
}

func parseLength(e entry) []*check {
	fields := e.value.Fields(append([]string{"column"}, boundKeys...)...)
	l := length{fields.Require("column").Text(), parseBounds(fields).requireCounts(fields)}
	return []*check{e.rowCheck(l, []string{l.column}, append(plan.Fields{}.With("column", plan.Text(l.column)), l.bounds.expected...))}
}

func (l length) implies(other terms, _ Equivalence) bool {
	wider, ok := other.(length)
	return ok && l.bounds.implies(wider.bounds)
}

func (l length) rule(s *scope) (rowRule, error) {
	c, err := s.subject.textColumn(l.column)
	size := dialects.Operand{Type: schema.Portable("bigint")}
	if c.Type.Kind == schema.Array {
		size.SQL = s.Dialect.Elements(c.SQL)
	}
	if size.SQL == "" {
		if err != nil {
			return rowRule{}, err
		}
		size.SQL = s.Dialect.Length(s.Dialect.ExactText(c.Operand))
	}
	return valueRule(c, outside(s.Dialect, size, l.bounds.Interval), fmt.Sprintf("a length of %q %s", l.column, l.bounds)), nil
}
