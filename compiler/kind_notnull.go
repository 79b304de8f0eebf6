package compiler

import (
	"strconv"

	"github.com/assay-sql/assay/plan"
)

// notNull is not_null, and with an allowance null_ratio.
type notNull struct{ column string }

func parseNotNull(e entry) []*check {
	var checks []*check
	for _, name := range e.value.Names() {
		c := e.rowCheck(notNull{name}, []string{name}, plan.Fields{}.With("column", plan.Text(name)))
		c.provable = true
		checks = append(checks, c)
	}
	return checks
}

func noNulls(column string) demand {
	return demand{terms: notNull{column}, columns: []string{column}, holdsForFewerRows: true}
}

func (notNull) implies(other terms, _ Equivalence) bool {
	_, ok := other.(notNull)
	return ok
}

func (n notNull) rule(s *scope) (rowRule, error) {
	c, err := s.subject.column(n.column)
	if err != nil {
		return rowRule{}, err
	}
	rule := rowRule{failing: s.isAbsent(c), columns: []column{c}, offence: "a NULL in " + strconv.Quote(n.column)}
	if c.neverNull() && s.tuning.ProveNotNull {
		rule.proof = "the engine allows no NULL in " + strconv.Quote(n.column)
	}
	return rule, nil
}
