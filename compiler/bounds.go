package compiler

import (
	"math"
	"math/big"
	"strconv"

	"github.com/assay-sql/assay/contract"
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
			*end = &plan.Bound{Value: point, Exclusive: key == "above" || key == "below"}
			*written = text
			b.scale = sc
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

// invertible reads `outside`, which turns the bounds into the one interval that a value may not lie in.
func (b bounds) invertible(fields contract.Fields) bounds {
	b.inverted = fields.Get("outside").Bool()
	if b.inverted {
		fields.RequireAny(boundKeys...)
		b.expected = b.expected.With("outside", plan.Flag(true))
	}
	return b
}

// implies reports whether every value that these bounds accept is accepted by the other's.
func (b bounds) implies(other bounds) bool {
	inner, outer := b, other
	if b.inverted {
		inner, outer = other, b
	}
	return b.scale == other.scale && b.inverted == other.inverted && isWithin(inner.Lower, outer.Lower, -1) && isWithin(inner.Upper, outer.Upper, 1)
}

// isWithin reports whether one end of an interval reaches no further to its side than another's.
func isWithin(inner, outer *plan.Bound, side int) bool {
	if inner == nil || outer == nil {
		return outer == nil
	}
	order := inner.Value.Cmp(outer.Value) * side
	return order < 0 || order == 0 && (inner.Exclusive || !outer.Exclusive)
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
func (b bounds) judge(what string, point *big.Rat) verdict {
	v := verdict{observed: plan.Fields{}.With("value", b.scale.datum(point))}
	switch side := b.Side(point); {
	case b.inverted && side == 0:
		v.reason = what + " is " + b.scale.format(point) + ", which is ruled out"
	case !b.inverted && side != 0:
		v.reason = what + " is " + b.scale.format(point) + ", " + b.breach(side)
	default:
		v.passed = true
	}
	return v
}

// judgeValue judges a number as an engine gave it. NULL and NaN fail. It returns false for anything but a number.
func (b bounds) judgeValue(what string, value plan.Value) (verdict, bool) {
	if value.Null {
		return verdict{observed: plan.Fields{}.With("value", plan.Null{}), reason: what + " is NULL"}, true
	}
	if n, ok := value.Number(); ok {
		return b.judge(what, n), true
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
