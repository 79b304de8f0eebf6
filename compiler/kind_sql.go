package compiler

import (
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/assay-sql/assay/plan"
)

// userQuery is the kind sql.
type userQuery struct {
	sql fragment
	// column is what ${column} names, or "".
	column string
	bounds bounds
}

func parseSQL(e entry) []*check {
	fields := e.value.Fields(append([]string{"query", "column", "outside"}, boundKeys...)...)
	node := fields.Require("query")
	q := userQuery{column: fields.Get("column").Text()}
	variables := []string{tableVariable}
	if q.column != "" {
		variables = append(variables, columnVariable)
	}
	q.sql = parseFragment(node, e.vars, variables...)
	q.bounds = parseOptionalBounds(fields).invertible(fields)
	if names := q.sql.names(); len(names) > 0 && !slices.Contains([]string{"select", "with", "from", "values"}, strings.ToLower(names[0])) {
		node.Errorf("query must be a SELECT, not %s", names[0])
	}
	if e.beside.Get("where").Present() && !q.sql.namesTable() {
		e.beside.Key("where").Errorf("where narrows ${table}, which this query does not use")
	}
	if q.bounds.scale != numbers {
		fields.Node.Errorf("the bounds of sql must be numbers")
	}
	if len(q.bounds.expected) == 0 {
		zero := &plan.Bound{Value: new(big.Rat)}
		q.bounds = bounds{Interval: plan.Interval{Lower: zero, Upper: zero}, lower: "0", upper: "0"}
		q.bounds.expected = plan.Fields{}.With("min", plan.Count(0)).With("max", plan.Count(0))
	}
	c := tableCheck(q, nonEmpty([]string{q.column}), q.bounds.expected)
	c.moreSettings = plan.Fields{}.With("query", plan.Text(q.sql.text)).With("column", plan.List(c.columns))
	c.sql = q.sql
	c.needsTypes = true
	return []*check{c}
}

func (q userQuery) implies(other terms, _ Equivalence) bool {
	wider, ok := other.(userQuery)
	return ok && isSameSQL(q.sql.text, wider.sql.text) && q.bounds.implies(wider.bounds)
}

func (q userQuery) judge(s *scope) (verdict, error) {
	value, err := q.scalarSubquery(s)
	if err != nil {
		return verdict{}, err
	}
	// It shares no scan, and in a batch its time-out would be the others' too.
	row, err := s.measure(measurement{alone: true}.with("value", value))
	if err != nil {
		return verdict{}, err
	}
	if v, ok := q.bounds.judgeValue("the query's value", row[0]); ok {
		return v, nil
	}
	return verdict{}, errors.New("the query must return one number")
}

// scalarSubquery leaves it to the engine to refuse several rows, and any statement that is not a query.
func (q userQuery) scalarSubquery(s *scope) (string, error) {
	variables := map[string]string{}
	if q.column != "" {
		name, err := s.subject.quotedName(q.column)
		if err != nil {
			return "", err
		}
		variables[columnVariable] = name
	}
	over := func(relation string) (string, error) {
		variables[tableVariable] = relation
		return s.render(q.sql, variables)
	}
	if rows, isSubquery := s.subject.asVariable(s.covered.Filtered(s.filter)); isSubquery && q.sql.namesTable() {
		return s.Dialect.With(rows, over)
	}
	return over(s.subject.name)
}
