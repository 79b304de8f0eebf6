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

// judge gives the verdict on the first of the query's meanings that fails.
func (q userQuery) judge(s *scope) (verdict, error) {
	values, err := q.scalarSubqueries(s)
	if err != nil {
		return verdict{}, err
	}
	// It shares no scan, and in a batch its time-out would be the others' too.
	m := measurement{alone: true}
	for _, value := range values {
		m = m.with("value", value)
	}
	row, err := s.measure(m)
	if err != nil {
		return verdict{}, err
	}
	v, ok := q.bounds.judgeValue("the query's value", row[0])
	if !ok {
		return verdict{}, errors.New("the query must return one number")
	}
	for _, value := range row[1:] {
		if own, _ := q.bounds.judgeValue("the query's value with the engine's defaults in place of NULLs", value); v.passed && !own.passed {
			return own, nil
		}
	}
	return v, nil
}

// scalarSubqueries has one for each meaning. It is left to the engine to refuse several rows, and any statement that
// is not a query.
func (q userQuery) scalarSubqueries(s *scope) ([]string, error) {
	variables := map[string]string{tableVariable: s.subject.name}
	if q.column != "" {
		name, err := s.subject.quotedName(q.column)
		if err != nil {
			return nil, err
		}
		variables[columnVariable] = name
	}
	values, err := s.meanings(q.sql, variables)
	rows, isSubquery := s.subject.asVariable(s.covered.Filtered(s.filter))
	if err != nil || !isSubquery || !q.sql.namesTable() {
		return values, err
	}
	for i := range values {
		values[i], err = s.Dialect.With(rows, func(relation string) (string, error) {
			variables[tableVariable] = relation
			over, err := s.meanings(q.sql, variables)
			if err != nil {
				return "", err
			}
			return over[i], nil
		})
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}
