package compiler

import (
	"strconv"

	"github.com/assay-sql/assay/plan"
)

func parseNotNull(e entry) []*check {
	var checks []*check
	for _, name := range e.value.Names() {
		c := e.rowCheck([]string{name}, plan.Fields{}.With("column", plan.Text(name)), nullRule(name))
		c.provable = true
		checks = append(checks, c)
	}
	return checks
}

func nullRule(name string) func(*scope) (rowRule, error) {
	return func(s *scope) (rowRule, error) {
		c, err := s.subject.column(name)
		rule := rowRule{failing: c.isNull(c.present), columns: []column{c}, offence: "a NULL in " + strconv.Quote(name)}
		if c.neverNull() {
			rule.proof = "the engine allows no NULL in " + strconv.Quote(name)
		}
		return rule, err
	}
}
