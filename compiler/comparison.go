package compiler

import (
	"cmp"
	"math"
	"math/big"
	"strconv"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// outside is true where a value lies outside the interval, or is NaN. It is NULL or false for NULL.
func outside(d dialects.Dialect, value dialects.Operand, interval plan.Interval) string {
	return cmp.Or(anyOf(beyond(d, value, interval.Lower, -1), beyond(d, value, interval.Upper, 1), d.IsNaN(value)), dialects.Never)
}

// beyond is true where a value lies past a bound on the given side. It is "" if none can.
// A bound that the column's type cannot hold is first moved to one that it can, with the same effect,
// so that no engine is left to round or to overflow.
func beyond(d dialects.Dialect, value dialects.Operand, bound *plan.Bound, side int) string {
	if bound == nil {
		return ""
	}
	point, exclusive := bound.Value, bound.Exclusive
	if grid, ok := gridOf(value.Type); ok {
		if onGrid := roundDown(point, grid.Step); onGrid.Cmp(point) != 0 {
			point, exclusive = onGrid, side < 0
		}
		switch under, over := point.Cmp(grid.Min) < 0, point.Cmp(grid.Max) > 0; {
		case side < 0 && under, side > 0 && over:
			return ""
		case under, over:
			return value.SQL + " IS NOT NULL"
		}
	}
	operator := " >"
	if side < 0 {
		operator = " <"
	}
	if exclusive {
		operator += "="
	}
	return value.SQL + operator + " " + d.Literal(spellPoint(point, value.Type))
}

// spellPoint writes a point for comparison with a column of type t, which must be able to hold it. It returns what
// Dialect.Literal takes.
func spellPoint(point *big.Rat, t schema.Type) (string, schema.Type) {
	switch t.Kind {
	case schema.Date:
		return timeAt(point).Format(dateLayout), t
	case schema.Timestamp, schema.TimestampTZ:
		return timeAt(point).Format(timestampLayout), t
	case schema.Time:
		return timeAt(point).Format(timeLayout), t
	case schema.Float:
		// A bound of 0.1 on a real column means the real nearest to 0.1, as the column's own 0.1 is.
		single, _ := point.Float32()
		if t.Bits == 32 && !math.IsInf(float64(single), 0) {
			return strconv.FormatFloat(float64(single), 'g', -1, 32), t
		}
		double, _ := point.Float64()
		double = max(min(double, math.MaxFloat64), -math.MaxFloat64)
		return strconv.FormatFloat(double, 'g', -1, 64), schema.Portable("double")
	default:
		return plan.FormatNumber(point), t
	}
}

// onScale is an SQL expression whose value is the column's place on its scale.
func onScale(d dialects.Dialect, value dialects.Operand) string {
	if sc, _ := scaleOf(value.Type.Kind); sc != numbers {
		return d.Micros(value, false)
	}
	return value.SQL
}
