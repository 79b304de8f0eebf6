package compiler

import (
	"errors"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func parseSQL(e entry) []*check {
	fields := e.value.Fields(append([]string{"query", "column", "outside"}, boundKeys...)...)
	node := fields.Require("query")
	vars := e.vars
	var columns []string
	if name := fields.Get("column").Text(); name != "" {
		columns, vars = []string{name}, contract.Vars{columnVariable: name}
		maps.Copy(vars, e.vars)
	}
	query, b := parseFragment(node, vars, true), parseOptionalBounds(fields).invertible(fields)
	if names := query.names(); len(names) > 0 && !slices.Contains([]string{"select", "with", "from", "values"}, strings.ToLower(names[0])) {
		node.Errorf("query must be a SELECT, not %s", names[0])
	}
	if e.beside.Get("where").Present() && !query.namesTable() {
		e.beside.Key("where").Errorf("where narrows ${table}, which this query does not use")
	}
	if b.scale != numbers {
		fields.Node.Errorf("the bounds of sql must be numbers")
	}
	if len(b.expected) == 0 {
		zero := &plan.Bound{Value: new(big.Rat)}
		b = bounds{Interval: plan.Interval{Lower: zero, Upper: zero}, lower: "0", upper: "0"}
		b.expected = plan.Fields{}.With("min", plan.Count(0)).With("max", plan.Count(0))
	}
	return []*check{{sql: query, columns: columns, needsTypes: true, expected: b.expected, judge: func(s *scope) (verdict, error) {
		bound := query
		for _, name := range columns {
			c, err := s.subject.typedColumn(name, schema.Type{})
			if err != nil {
				return verdict{}, err
			}
			bound.column = c.SQL
			if c.stored != nil {
				bound.column = s.syntax.Quote(c.stored.Name)
			}
		}
		value, err := s.scalarSubquery(bound)
		if err != nil {
			return verdict{}, err
		}
		// It shares no scan, and in company its time-out would be the others' too.
		row, err := s.measure(measurement{alone: true}.with("value", value))
		if err != nil {
			return verdict{}, err
		}
		if v, ok := b.judgeNumber("the query's value", row[0]); ok {
			return v, nil
		}
		return verdict{}, errors.New("the query must return one number")
	}}}
}

// scalarSubquery leaves it to the engine to refuse several rows, and any statement that is not a query.
func (s *scope) scalarSubquery(query fragment) (string, error) {
	rows, needed := s.subject.asVariable(s.covered.Filtered(s.own))
	if !query.namesTable() || !needed {
		return query.render(s.Dialect, s.Spec.Vars, s.subject.name)
	}
	const name = "assay_rows"
	value, err := query.render(s.Dialect, s.Spec.Vars, name)
	return dialects.Bracket("WITH " + name + " AS " + rows.Bracketed() + dialects.Break + "SELECT " + value), err
}
