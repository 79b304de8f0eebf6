package compiler

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func parseAcceptedValues(e entry) []*check {
	fields := e.value.Fields("column", "values")
	name := fields.Require("column").Text()
	values := e.parseValues(fields.Require("values"))
	expected := plan.Fields{}.With("column", plan.Text(name)).With("values", plan.List(values))
	return []*check{e.rowCheck([]string{name}, expected, func(s *scope) (rowRule, error) {
		c, err := s.subject.column(name)
		if err != nil {
			return rowRule{}, err
		}
		failing, err := unlisted(s.Dialect, c, values)
		return valueRule(c, failing, fmt.Sprintf("a value of %q that is not listed", name)), err
	})}
}

func (e entry) parseValues(list contract.Node) []string {
	e.refuseVariables(list)
	var values []string
	for _, item := range list.List() {
		// NULLs are left to not_null, so listing one changes nothing.
		if !item.IsNull() {
			value, _ := item.Scalar()
			values = append(values, value)
		}
	}
	return values
}

// unlisted is true for a value that is not among values.
func unlisted(d dialects.Dialect, c column, values []string) (string, error) {
	compared, literals, err := acceptedLiterals(d, c, values)
	present := c.SQL + " IS NOT NULL"
	if len(literals) == 0 {
		return present, err
	}
	return allOf(present, d.NotAmong(compared, literals)), err
}

// acceptedLiterals returns the expression to compare, and the listed values as literals of the column's type.
func acceptedLiterals(d dialects.Dialect, c column, values []string) (dialects.Operand, []string, error) {
	kind := c.Type.Kind
	sc, ordered := scaleOf(kind)
	if kind == schema.UUID {
		values = slices.Clone(values)
		for i, value := range values {
			values[i] = strings.ToLower(value)
		}
	}
	if kind.IsText() || kind == schema.Unknown || kind == schema.Other {
		text, literals := d.ListTexts(d.ExactText(c.Operand), values, d.String)
		return dialects.Operand{SQL: text, Type: textType}, slices.Compact(literals), nil
	}
	if !ordered && kind != schema.Boolean {
		return c.Operand, nil, c.wrongKind("a single comparable value")
	}
	// MySQL's boolean is an integer type, which can hold more than the two.
	holdsFlags := kind == schema.Integer && schema.Compare(d.Types().Read("boolean"), c.Type) == schema.Matches
	var literals []string
	for _, value := range values {
		flag, notFlag := strconv.ParseBool(value)
		switch {
		case holdsFlags && notFlag == nil:
			literals = append(literals, d.Literal(strconv.FormatBool(flag), schema.Portable("boolean")))
		case kind == schema.Boolean:
			if notFlag != nil {
				return c.Operand, nil, mismatchf("column %q is %s, but %q is neither true nor false", c.name, c.Type, value)
			}
			literals = append(literals, d.Literal(strconv.FormatBool(flag), c.Type))
		default:
			point, valueScale, ok := parsePoint(value)
			if !ok || valueScale != sc {
				return c.Operand, nil, mismatchf("column %q is %s, but %q is not %s", c.name, c.Type, value, sc)
			}
			if canHold(c.Type, point) {
				literals = append(literals, literal(d, point, c.Type))
			}
			// ClickHouse tells the two zeros apart in a set.
			if kind == schema.Float && point.Sign() == 0 {
				literals = append(literals, d.Literal("-0.0", c.Type))
			}
		}
	}
	return c.Operand, slices.Compact(literals), nil
}

// canHold is false for a value that no row can have. Left in the list, an engine might round it to one that can.
func canHold(t schema.Type, point *big.Rat) bool {
	if grid, ok := gridOf(t); ok {
		return point.Cmp(grid.Min) >= 0 && point.Cmp(grid.Max) <= 0 && roundDown(point, grid.Step).Cmp(point) == 0
	}
	if t.Kind == schema.Float {
		single, _ := point.Float32()
		double, _ := point.Float64()
		return !math.IsInf(double, 0) && (t.Bits > 32 || !math.IsInf(float64(single), 0))
	}
	return true
}
