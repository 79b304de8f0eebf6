package compiler

import (
	"fmt"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func parseRange(e entry) []*check {
	fields := e.value.Fields(append([]string{"column"}, boundKeys...)...)
	name, b := fields.Require("column").Text(), parseBounds(fields)
	expected := append(plan.Fields{}.With("column", plan.Text(name)), b.expected...)
	c := e.rowCheck([]string{name}, expected, func(s *scope) (rowRule, error) {
		c, err := s.subject.orderedColumn(name, b.scale)
		if err != nil {
			return rowRule{}, err
		}
		offence := fmt.Sprintf("%q %s", name, b)
		if c.Type.Kind == schema.Float {
			offence += ", or NaN"
		}
		return valueRule(c, outside(s.Dialect, c.Operand, b.Interval), offence), nil
	})
	c.needsTypes = true
	return []*check{c}
}
