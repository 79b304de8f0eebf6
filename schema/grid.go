package schema

import "math/big"

// Grid is a set of evenly spaced numbers: the multiples of Step from Min to Max.
type Grid struct {
	Min, Max, Step *big.Rat
}

// Grid returns the values of an integer type, or of a decimal type with a precision.
func (t Type) Grid() (Grid, bool) {
	one := big.NewRat(1, 1)
	if t.Kind == Integer {
		if t.Unsigned {
			return Grid{new(big.Rat), new(big.Rat).Sub(Power(2, t.Bits), one), one}, true
		}
		half := Power(2, t.Bits-1)
		return Grid{new(big.Rat).Neg(half), new(big.Rat).Sub(half, one), one}, true
	}
	precision, ok := t.Param(0)
	if t.Kind != Decimal || !ok {
		return Grid{}, false
	}
	scale, _ := t.Param(1)
	step := Power(10, -scale)
	largest := new(big.Rat).Sub(Power(10, precision-scale), step)
	return Grid{new(big.Rat).Neg(largest), largest, step}, true
}

// Power returns base raised to an exponent of either sign.
func Power(base int64, exponent int) *big.Rat {
	if exponent < 0 {
		return new(big.Rat).Inv(Power(base, -exponent))
	}
	return new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil))
}
