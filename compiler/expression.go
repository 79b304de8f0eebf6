package compiler

import (
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

func parseExpression(e entry) []*check {
	sql, allowNull := parseFragment(e.value, e.vars, true), e.beside.Get("allow_null").Bool()
	expected := plan.Fields{}.With("expression", plan.Text(sql.text))
	if allowNull {
		expected = expected.With("allow_null", plan.Flag(true))
	}
	c := e.rowCheck(nil, expected, func(s *scope) (rowRule, error) {
		table := s.subject.name
		if rows, needed := s.subject.asVariable(dialects.Select{From: s.subject.sql}); needed {
			table = rows.Bracketed()
		}
		condition, err := sql.render(s.Dialect, s.Spec.Vars, table)
		rule := rowRule{failing: "NOT COALESCE(" + condition + ", FALSE)", offence: "values for which the expression is false or NULL"}
		if allowNull {
			rule.failing, rule.offence = "NOT "+condition, "values for which the expression is false"
		}
		for _, name := range sql.names() {
			if s.subject.table != nil && s.subject.find(name) != nil {
				c, _ := s.subject.column(name)
				rule.columns = append(rule.columns, c)
			}
		}
		return rule, err
	})
	c.sql = sql
	return []*check{c}
}
