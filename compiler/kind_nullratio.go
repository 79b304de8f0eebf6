package compiler

import "github.com/assay-sql/assay/plan"

func parseNullRatio(e entry) []*check {
	fields := e.value.Fields("column", "max")
	name, limit := fields.Require("column").Text(), fields.Require("max")
	expected := plan.Fields{}.With("column", plan.Text(name)).With("max", numberOrText(limit.Text()))
	c := e.rowCheckAllowing(parseShare(limit, true), notNull{name}, []string{name}, expected)
	c.provable = true
	return []*check{c}
}
