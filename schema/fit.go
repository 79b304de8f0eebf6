package schema

import (
	"math/big"
	"slices"
	"strings"
)

// Fit is how an actual type stands to the one that a contract expects.
type Fit int

// The fits, from worst to best.
const (
	Differs Fit = iota
	// Widened means that every value of the expected type fits the actual one.
	Widened
	Matches
)

// Compare judges two resolved types. Parameters that expected leaves out match any.
func Compare(expected, actual Type) Fit {
	own := Differs
	switch {
	case expected.Admits(actual), sameOuterType(expected, actual):
		own = Matches
	case widens(expected, actual):
		own = Widened
	}
	if len(expected.Fields) == 0 {
		return own
	}
	if len(expected.Fields) != len(actual.Fields) {
		return Differs
	}
	for i, field := range expected.Fields {
		if field.Name != "" && !strings.EqualFold(field.Name, actual.Fields[i].Name) {
			return Differs
		}
		own = min(own, Compare(field.Type, actual.Fields[i].Type))
	}
	return own
}

func sameOuterType(expected, actual Type) bool {
	given := len(expected.Params)
	if expected.Kind == Enum && given > 0 && given != len(actual.Params) {
		return false
	}
	return strings.EqualFold(expected.Name, actual.Name) &&
		(expected.Variant == "" || expected.Variant == actual.Variant) &&
		given <= len(actual.Params) && slices.Equal(expected.Params, actual.Params[:given])
}

func widens(expected, actual Type) bool {
	if expected.Kind.IsNumber() {
		return numberWidens(expected, actual)
	}
	if expected.Kind != actual.Kind {
		return false
	}
	expectedSize, expectedSized := expected.Param(0)
	actualSize, actualSized := actual.Param(0)
	switch expected.Kind {
	case Text, Binary:
		return !actualSized || expectedSized && actualSize >= expectedSize
	case Time, Timestamp, TimestampTZ:
		// An engine's variants differ in range or in meaning, so only a finer precision is sure to hold more.
		return expectedSized && actualSized && actualSize > expectedSize &&
			slices.Equal(expected.Params[1:], actual.Params[1:]) &&
			(expected.Variant == "" || expected.Variant == actual.Variant)
	default:
		return false
	}
}

// significandBits says, by the width of a float, how many bits of a whole number it holds exactly.
var significandBits = map[int]int{32: 24, 64: 53}

func numberWidens(expected, actual Type) bool {
	if expected.Kind == Float {
		return actual.Kind == Float && actual.Bits > expected.Bits
	}
	from, bounded := expected.Grid()
	if !bounded {
		return false
	}
	to, ok := actual.Grid()
	switch {
	case actual.Kind == Float:
		exact := Power(2, significandBits[actual.Bits])
		to = Grid{new(big.Rat).Neg(exact), exact, big.NewRat(1, 1)}
	case !ok:
		return actual.Kind == Decimal
	}
	return to.Min.Cmp(from.Min) <= 0 && to.Max.Cmp(from.Max) >= 0 && new(big.Rat).Quo(from.Step, to.Step).IsInt()
}
