package dialects

import "fmt"

// The interfaces in this file are the primitives of the compiler's shortcuts. A dialect offers one only where the
// shortcut has been measured to win on its engine.

// BitCounter lets integer keys be counted as bits in 64-bit words.
type BitCounter interface {
	// ShiftRight drops the n low bits of an integer, rounding down.
	ShiftRight(integer string, n int) string
	// LowBits keeps the n low bits of an integer, as a number that is never negative.
	LowBits(integer string, n int) string
	// OrBits is the aggregate that sets one bit of a word for each position, from 0 to 63.
	OrBits(position string) string
	// CountBits counts the bits that are set in a word.
	CountBits(word string) string
}

// BitOperators implements part of BitCounter for an engine with the operators >> and &.
type BitOperators struct{}

// ShiftRight implements BitCounter.
func (BitOperators) ShiftRight(integer string, n int) string {
	return fmt.Sprintf("(%s >> %d)", integer, n)
}

// LowBits implements BitCounter.
func (BitOperators) LowBits(integer string, n int) string {
	return fmt.Sprintf("(%s & %d)", integer, 1<<n-1)
}

// Bitmapper is an engine that knows a column's exact range without a scan, and has an aggregate that sets one bit
// for each integer in a range.
type Bitmapper interface {
	// CountInBitmap counts the distinct integers. It may give NULL for none, and must fail for one out of the range.
	CountInBitmap(integer, least, greatest string) string
}

// ConditionCounter is an engine with a quicker way to count rows than COUNT(CASE ...).
type ConditionCounter interface {
	// CountWhere is the aggregate that counts the rows for which a condition is true.
	CountWhere(condition string) string
}

// DenseJoiner is an engine whose inner join to a few integers is an array look-up, which its IN and its anti-join
// are not.
type DenseJoiner interface {
	// MostDenseKeys is how many integers that can be.
	MostDenseKeys() int64
}

// Hasher lets keys be screened, and split into parts, by a 64-bit hash.
type Hasher interface {
	// Hash returns false unless keys that GROUP BY finds equal are certain to hash alike.
	Hash(key []Operand) (string, bool)
}

// DistinctCounter is an engine with a way to count distinct 64-bit integers.
type DistinctCounter interface {
	// CountDistinct takes a query of one integer column with the given name. The query that it returns gives
	// the number of rows, of values that are not NULL, and of distinct such values.
	CountDistinct(integers Select, column string) Select
}

// GroupSorter is an engine that groups by a key with many values faster when it is told to sort.
type GroupSorter interface {
	// GroupBySorting returns the query as it is for a key that would be slow to sort.
	GroupBySorting(groups Select, key []Operand) Select
}

// Sampler is an engine where a spread sample is cheap.
type Sampler interface {
	// Sample reads some thousands of rows from all over a stored table, in no partition that the rows' conditions rule
	// out. It returns no columns: the caller adds them.
	Sample(rows Select, estimatedRows int64) Select
}

// EstimateHider is an engine that plans a grouping badly when it takes an expression to be as varied as its column.
type EstimateHider interface {
	// HideEstimates returns the same rows in a form that the planner has no statistics for.
	HideEstimates(rows Select) string
}

// ShapeMatcher is an engine that can test some simple patterns faster than Matches does.
type ShapeMatcher interface {
	// MatchesShape returns false if it has nothing faster for this shape.
	MatchesShape(text string, shape Shape) (string, bool)
}

// SamplePercent is the share of a table that is enough to see how its values spread, and takes milliseconds to read.
func SamplePercent(estimatedRows int64) float64 {
	const sampledRows = 10_000
	return min(100, 100*sampledRows/float64(max(estimatedRows, 1)))
}

// FreeCounter is an engine that answers COUNT(*) of a whole stored table from its metadata.
type FreeCounter interface {
	CountsForFree()
}

// KeyAdviser is an engine on which a structure that the user could add was measured to speed up a key check.
type KeyAdviser interface {
	// AdviseKey returns the statements that would add it, if any, and what it gains. They are never run.
	// words is the grouping that the check runs, or nil if it does not count bit words.
	AdviseKey(relation string, key []string, words *Select) (statements []string, gain string)
}
