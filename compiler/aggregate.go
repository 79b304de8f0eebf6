package compiler

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func parseAggregate(e entry) []*check {
	fields := e.value.Fields(append([]string{"function", "column"}, boundKeys...)...)
	function := fields.Require("function").OneOf("min", "max", "sum", "avg", "count_distinct")
	name, b := fields.Require("column").Text(), parseBounds(fields)
	if b.scale != numbers && function != "min" && function != "max" {
		fields.Node.Errorf("the bounds of %s must be numbers", function)
	}
	expected := append(plan.Fields{}.With("function", plan.Text(function)).With("column", plan.Text(name)), b.expected...)
	what := fmt.Sprintf("the %s of %q", function, name)
	return []*check{{columns: []string{name}, needsTypes: true, expected: expected, judge: func(s *scope) (verdict, error) {
		if function == "count_distinct" {
			return s.judgeDistinct(name, b, what)
		}
		return s.judgeAggregate(function, name, b, what)
	}}}
}

func (s *scope) judgeDistinct(name string, b bounds, what string) (verdict, error) {
	c, err := s.subject.column(name)
	if err != nil {
		return verdict{}, err
	}
	if c.Type.Kind.IsText() {
		c.Operand = dialects.Operand{SQL: s.Dialect.ExactText(c.Operand), Type: textType}
	}
	value := hidden(s.Dialect, []column{c})[0]
	counts, err := s.count(s.over(s.covered).with("value", "COUNT(DISTINCT "+s.when(value)+")"))
	if err != nil {
		return verdict{}, err
	}
	return b.judge(what, "value", big.NewRat(counts[0], 1)), nil
}

func (s *scope) judgeAggregate(function, name string, b bounds, what string) (verdict, error) {
	c, err := s.subject.orderedColumn(name, b.scale)
	if err != nil {
		return verdict{}, err
	}
	value := c.Operand
	if value.SQL = s.when(c.SQL); function == "min" || function == "max" {
		value.SQL = strings.ToUpper(function) + "(" + value.SQL + ")"
	} else {
		// An average is the sum over the count, taken here, since engines round it differently.
		value.SQL = s.Dialect.Sum(value)
	}
	m := s.over(s.covered).with("values", "COUNT("+s.when(c.SQL)+")").with("value", onScale(s.Dialect, value))
	// Engines disagree on whether NaN is the greatest number or none, so it is counted.
	if spoilt := anyOf(s.Dialect.IsNaN(c.Operand), c.unconverted()); spoilt != "" {
		m = m.with("not numbers", s.countIf(spoilt))
	}
	row, err := s.measure(m)
	if err != nil {
		return verdict{}, err
	}
	values, err := row[0].Count()
	result := row[1]
	switch total, finite := result.Number(); {
	case len(row) > 2 && row[2].Text != "0":
		result = plan.Value{Text: "NaN"}
	case values == 0:
		result = plan.Value{Null: true} // ClickHouse gives a default for no rows
	case finite && c.Type.Kind == schema.Float && c.Type.Bits == 32 && (function == "min" || function == "max"):
		// MariaDB widens a real that passes through CASE, after which 0.1 is no longer 0.1.
		single, _ := total.Float32()
		result.Text = strconv.FormatFloat(float64(single), 'g', -1, 32)
	case !finite && b.scale != numbers:
		return verdict{observed: plan.Fields{}.With("value", plan.Null{}), reason: what + " is infinite"}, err
	case function == "avg" && finite:
		return b.judge(what, "value", total.Quo(total, big.NewRat(values, 1))), err
	}
	v, ok := b.judgeNumber(what, result)
	if !ok {
		return v, c.wrongKind(b.scale.String())
	}
	return v, err
}

// judgeNumber judges a number as an engine gave it. NULL and NaN fail. It returns false for anything but a number.
func (b bounds) judgeNumber(what string, value plan.Value) (verdict, bool) {
	if value.Null {
		return verdict{observed: plan.Fields{}.With("value", plan.Null{}), reason: what + " is NULL"}, true
	}
	if n, ok := value.Number(); ok {
		return b.judge(what, "value", n), true
	}
	f, err := strconv.ParseFloat(value.Text, 64)
	text, passed := "NaN", false
	switch {
	case err != nil || !math.IsNaN(f) && !math.IsInf(f, 0):
		return verdict{}, false
	case f > 0:
		text, passed = "Infinity", (b.Upper == nil) != b.inverted
	case f < 0:
		text, passed = "-Infinity", (b.Lower == nil) != b.inverted
	}
	v := verdict{passed: passed, observed: plan.Fields{}.With("value", plan.Text(text))}
	if !passed {
		v.reason = what + " is " + text
	}
	return v, true
}
