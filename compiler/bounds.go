package compiler

import (
	"cmp"
	"math/big"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

var boundKeys = []string{"min", "max", "above", "below"}

// bounds are an expectation's min, max, above and below.
type bounds struct {
	plan.Interval
	scale scale
	// lower and upper are the bounds as written, for reasons.
	lower, upper string
	// inverted is true if a value must lie outside them.
	inverted bool
	// expected holds them for results.
	expected plan.Fields
}

// parseBounds reads at least one bound, on any scale.
func parseBounds(fields contract.Fields) bounds {
	fields.RequireAny(boundKeys...)
	return parseOptionalBounds(fields)
}

func parseOptionalBounds(fields contract.Fields) bounds {
	var b bounds
	for _, key := range boundKeys {
		node := fields.Get(key)
		text := node.Text()
		if text == "" {
			continue
		}
		point, sc, ok := parsePoint(text)
		end, written := &b.Upper, &b.upper
		if key == "min" || key == "above" {
			end, written = &b.Lower, &b.lower
		}
		switch {
		case !ok:
			node.Errorf("%s must be a number, a date (2026-01-31), a timestamp or a time, not %q", key, text)
		case *end != nil:
			node.Errorf("%s sets a bound that is already set", key)
		case len(b.expected) > 0 && sc != b.scale:
			node.Errorf("%s is %s, but the other bound is %s", key, sc, b.scale)
		default:
			*end, *written, b.scale = &plan.Bound{Value: point, Exclusive: key == "above" || key == "below"}, text, sc
			b.expected = b.expected.With(key, numberOrText(text))
		}
	}
	if b.IsEmpty() {
		fields.Get(b.expected[0].Name).Errorf("nothing lies between %s %s and %s %s",
			b.expected[0].Name, b.expected[0].Value, b.expected[1].Name, b.expected[1].Value)
	}
	return b
}

// requireCounts holds the bounds to whole numbers that are not negative.
func (b bounds) requireCounts(fields contract.Fields) bounds {
	for _, field := range b.expected {
		if n, sc, _ := parsePoint(fields.Get(field.Name).Text()); sc != numbers || !n.IsInt() || n.Sign() < 0 {
			fields.Get(field.Name).Errorf("%s must be a whole number, 0 or more", field.Name)
		}
	}
	return b
}

// String completes "a value ...".
func (b bounds) String() string {
	if b.Lower != nil && b.Upper != nil {
		return b.breach(-1) + " or " + b.breach(1)
	}
	if b.Lower != nil {
		return b.breach(-1)
	}
	return b.breach(1)
}

// breach says what is wrong with a value on one side of the bounds.
func (b bounds) breach(side int) string {
	switch {
	case side < 0 && b.Lower.Exclusive:
		return "not above " + b.lower
	case side < 0:
		return "below " + b.lower
	case b.Upper.Exclusive:
		return "not below " + b.upper
	default:
		return "above " + b.upper
	}
}

// judge passes a point within the bounds. what names it in the reason.
func (b bounds) judge(what, field string, point *big.Rat) verdict {
	v := verdict{passed: true, observed: plan.Fields{}.With(field, b.scale.datum(point))}
	if side := b.Side(point); b.inverted && side == 0 {
		v.passed, v.reason = false, what+" is "+b.scale.format(point)+", which is ruled out"
	} else if !b.inverted && side != 0 {
		v.passed, v.reason = false, what+" is "+b.scale.format(point)+", "+b.breach(side)
	}
	return v
}

// outside is true where a value lies outside the interval, or is NaN. It is NULL or false for NULL.
func outside(d dialects.Dialect, value dialects.Operand, interval plan.Interval) string {
	return cmp.Or(anyOf(beyond(d, value, interval.Lower, -1), beyond(d, value, interval.Upper, 1), d.IsNaN(value)), never)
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
	operator := map[int]string{-1: " <", 1: " >"}[side]
	if exclusive {
		operator += "="
	}
	return value.SQL + operator + " " + literal(d, point, value.Type)
}
