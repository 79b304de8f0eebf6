package compiler

import (
	"fmt"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

type valueRange struct {
	column string
	bounds bounds
}

func parseRange(e entry) []*check {
	fields := e.value.Fields(append([]string{"column"}, boundKeys...)...)
	r := valueRange{fields.Require("column").Text(), parseBounds(fields)}
	c := e.rowCheck(r, []string{r.column}, append(plan.Fields{}.With("column", plan.Text(r.column)), r.bounds.expected...))
	c.needsTypes = true
	return []*check{c}
}

func (r valueRange) implies(other terms, _ Equivalence) bool {
	wider, ok := other.(valueRange)
	return ok && r.bounds.implies(wider.bounds)
}

func (r valueRange) rule(s *scope) (rowRule, error) {
	c, err := s.subject.orderedColumn(r.column, r.bounds.scale)
	if err != nil {
		return rowRule{}, err
	}
	offence := fmt.Sprintf("%q %s", r.column, r.bounds)
	if c.Type.Kind == schema.Float {
		offence += ", or NaN"
	}
	return valueRule(c, outside(s.Dialect, c.Operand, r.bounds.Interval), offence), nil
}
