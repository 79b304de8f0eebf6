package dialects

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

// Sampler is an engine where the least and greatest value of a column cost a scan, but a spread sample is cheap.
type Sampler interface {
	// Sample reads some thousands of rows from all over a stored table. It returns no columns: the caller adds them.
	Sample(relation string, estimatedRows int64) Select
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

// FreeCounter is an engine that answers COUNT(*) of a whole stored table from its metadata.
type FreeCounter interface {
	CountsForFree()
}

// KeyAdviser is an engine on which a structure that the user could add was measured to speed up a key check.
type KeyAdviser interface {
	// AdviseKey returns the statement that would add it, and what it gains. It is never run.
	AdviseKey(relation string, key []string) (statement, gain string)
}
