package compiler

import (
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

type expression struct {
	sql       fragment
	allowNull bool
}

func parseExpression(e entry) []*check {
	x := expression{parseFragment(e.value, e.vars, tableVariable), e.beside.Get("allow_null").Bool()}
	expected := plan.Fields{}.With("expression", plan.Text(x.sql.text))
	if x.allowNull {
		expected = expected.With("allow_null", plan.Flag(true))
	}
	c := e.rowCheck(x, nil, expected)
	c.sql = x.sql
	return []*check{c}
}

func (x expression) implies(other terms, _ Equivalence) bool {
	laxer, ok := other.(expression)
	return ok && isSameSQL(x.sql.text, laxer.sql.text) && (!x.allowNull || laxer.allowNull)
}

func (x expression) rule(s *scope) (rowRule, error) {
	table := s.subject.name
	if rows, isSubquery := s.subject.asVariable(dialects.Select{From: s.subject.sql}); isSubquery {
		table = rows.Bracketed()
	}
	condition, err := s.condition(x.sql, " AND ", map[string]string{tableVariable: table})
	rule := rowRule{failing: s.Dialect.NotTrue(condition), offence: "values for which the expression is false or NULL"}
	if x.allowNull {
		rule = rowRule{failing: "NOT " + condition, offence: "values for which the expression is false"}
	}
	for _, name := range x.sql.names() {
		if s.subject.find(name) != nil {
			c, _ := s.subject.column(name)
			rule.columns = append(rule.columns, c)
		}
	}
	return rule, err
}
