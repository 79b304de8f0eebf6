package compiler

import (
	"fmt"

	"github.com/assay-sql/assay/plan"
)

type acceptedValues struct {
	column string
	values []string
}

func parseAcceptedValues(e entry) []*check {
	fields := e.value.Fields("column", "values")
	a := acceptedValues{fields.Require("column").Text(), e.parseValues(fields.Require("values"))}
	return []*check{e.rowCheck(a, []string{a.column}, plan.Fields{}.With("column", plan.Text(a.column)).With("values", plan.List(a.values)))}
}

func (a acceptedValues) implies(other terms, _ Equivalence) bool {
	longer, ok := other.(acceptedValues)
	return ok && isSubset(a.values, longer.values, isSameText)
}

func (a acceptedValues) rule(s *scope) (rowRule, error) {
	c, err := s.subject.column(a.column)
	if err != nil {
		return rowRule{}, err
	}
	failing, err := isUnlisted(s.Dialect, c, a.values)
	return valueRule(c, failing, fmt.Sprintf("a value of %q that is not listed", a.column)), err
}
