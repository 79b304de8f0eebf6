package compiler

import (
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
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
	meanings, err := s.meanings(q.sql)
	if err != nil {
		return verdict{}, err
	}
	// It shares no scan, and in a batch its time-out would be the others' too.
	m := measurement{alone: true}
	for _, meaning := range meanings {
		value, err := q.scalarSubquery(s, meaning)
		if err != nil {
			return verdict{}, err
		}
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

// scalarSubquery leaves it to the engine to refuse several rows, and any statement that is not a query.
func (q userQuery) scalarSubquery(s *scope, meaning []dialects.Token) (string, error) {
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
		return s.fill(meaning, variables)
	}
	if rows, isSubquery := s.subject.asVariable(s.covered.Filtered(s.filter)); isSubquery && q.sql.namesTable() {
		return s.Dialect.With(rows, over)
	}
	return over(s.subject.name)
}
