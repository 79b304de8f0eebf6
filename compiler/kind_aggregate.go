package compiler

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

type aggregate struct {
	function, column string
	bounds           bounds
}

func parseAggregate(e entry) []*check {
	fields := e.value.Fields(append([]string{"function", "column"}, boundKeys...)...)
	a := aggregate{
		function: fields.Require("function").OneOf("min", "max", "sum", "avg", "count_distinct"),
		column:   fields.Require("column").Text(),
		bounds:   parseBounds(fields),
	}
	if a.bounds.scale != numbers && !a.isExtreme() {
		fields.Node.Errorf("the bounds of %s must be numbers", a.function)
	}
	expected := plan.Fields{}.With("function", plan.Text(a.function)).With("column", plan.Text(a.column))
	c := tableCheck(a, []string{a.column}, append(expected, a.bounds.expected...))
	c.needsTypes = true
	return []*check{c}
}

func (a aggregate) implies(other terms, _ Equivalence) bool {
	wider, ok := other.(aggregate)
	return ok && a.function == wider.function && a.bounds.implies(wider.bounds)
}

// isExtreme is true if the result is one of the column's own values.
func (a aggregate) isExtreme() bool { return a.function == "min" || a.function == "max" }

func (a aggregate) String() string { return fmt.Sprintf("the %s of %q", a.function, a.column) }

func (a aggregate) judge(s *scope) (verdict, error) {
	if a.function == "count_distinct" {
		return a.judgeDistinct(s)
	}
	c, err := s.subject.orderedColumn(a.column, a.bounds.scale)
	if err != nil {
		return verdict{}, err
	}
	values, result, err := a.measure(s, c)
	if err != nil {
		return verdict{}, err
	}
	switch number, finite := result.Number(); {
	case finite && a.function == "avg":
		// It is taken here, since engines round it differently.
		return a.bounds.judge(a.String(), number.Quo(number, big.NewRat(values, 1))), nil
	case finite && a.isExtreme() && c.Type.Kind == schema.Float && c.Type.Bits == 32:
		// A real may have been widened on its way, after which 0.1 is no longer 0.1.
		single, _ := number.Float32()
		result.Text = strconv.FormatFloat(float64(single), 'g', -1, 32)
	case !finite && values > 0 && result != notANumber && a.bounds.scale != numbers:
		return verdict{observed: plan.Fields{}.With("value", plan.Null{}), reason: a.String() + " is infinite"}, nil
	}
	v, ok := a.bounds.judgeValue(a.String(), result)
	if !ok {
		return v, c.wrongKind(a.bounds.scale.String())
	}
	return v, nil
}

var notANumber = plan.Value{Text: "NaN"}

// measure counts the values and the NaNs too, so that the result does not hang on what an engine makes of NaN or of
// no values. For an average it gives the sum.
func (a aggregate) measure(s *scope, c column) (values int64, result plan.Value, err error) {
	value := c.Operand
	value.SQL = s.ifFilterAdmits(c.SQL)
	if a.isExtreme() {
		value.SQL = strings.ToUpper(a.function) + "(" + value.SQL + ")"
	} else {
		value.SQL = s.Dialect.Sum(value)
	}
	m := s.filteredMeasurement(s.covered).with("values", s.countValues(c.SQL)).with("value", onScale(s.Dialect, value))
	isNaN := s.Dialect.IsNaN(c.Operand)
	if isNaN != "" {
		m = m.with("not numbers", s.countIf(isNaN))
	}
	row, err := s.measure(m)
	if err != nil {
		return 0, result, err
	}
	values, err = row[0].Count()
	switch {
	case isNaN != "" && row[2].Text != "0":
		return values, notANumber, err
	case values == 0:
		return values, plan.Value{Null: true}, err
	default:
		return values, row[1], err
	}
}

func (a aggregate) judgeDistinct(s *scope) (verdict, error) {
	c, err := s.subject.column(a.column)
	if err != nil {
		return verdict{}, err
	}
	value := c.Operand
	if value.Type.Kind.IsText() {
		value = dialects.Operand{SQL: s.Dialect.ExactText(value), Type: textType}
	}
	distinct := s.Dialect.Count("DISTINCT " + s.ifFilterAdmits(s.Dialect.HideKey(value)))
	counts, err := s.count(s.filteredMeasurement(s.covered).with("value", distinct))
	if err != nil {
		return verdict{}, err
	}
	return a.bounds.judge(a.String(), big.NewRat(counts[0], 1)), nil
}
