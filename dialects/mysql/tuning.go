package mysql

import (
	"fmt"

	"github.com/assay-sql/assay/dialects"
)

// ShiftRight implements dialects.BitCounter. A negative integer is shifted as its unsigned bits, which keeps
// different words apart just as well.
func (Dialect) ShiftRight(integer string, n int) string { return fmt.Sprintf("(%s >> %d)", integer, n) }

// LowBits implements dialects.BitCounter.
func (Dialect) LowBits(integer string, n int) string {
	return fmt.Sprintf("(%s & %d)", integer, 1<<n-1)
}

// OrBits implements dialects.BitCounter.
func (Dialect) OrBits(position string) string { return "BIT_OR(1 << (" + position + "))" }

// CountBits implements dialects.BitCounter.
func (Dialect) CountBits(word string) string { return "BIT_COUNT(" + word + ")" }

// CountDistinct implements dialects.DistinctCounter.
func (Dialect) CountDistinct(integers dialects.Select, column string) dialects.Select {
	return dialects.Select{
		Columns: []string{"COUNT(*)", "COUNT(" + column + ")", "COUNT(DISTINCT " + column + ")"},
		From:    integers.As("integers"),
	}
}
