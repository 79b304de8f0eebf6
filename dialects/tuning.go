package dialects

import "fmt"

// Tuning holds an engine's shortcuts: other ways to the same counts. The zero value takes none, and is what --plain
// runs with. A dialect sets a field only where the benchmark shows that it wins.
type Tuning struct {
	// LargeTable is the number of rows from which it pays to probe a table, and to choose a strategy for it. With
	// zero, every table is large.
	LargeTable int64
	// Sample reads some thousands of rows from all over a stored table, in no partition that the rows' conditions rule
	// out. It returns no columns: the caller adds them.
	Sample func(rows Select, estimatedRows int64) Select

	// ProveKeys and ProveNotNull pass with no scan what the catalog shows that the engine enforces.
	ProveKeys, ProveNotNull bool

	// FreeRowCount is true if COUNT(*) of a whole stored table needs no scan.
	FreeRowCount bool
	// FreeRange is true if MIN and MAX of a stored column are cheap enough to take in place of a sample's.
	FreeRange bool
	// CountWhere counts the rows for which a condition is true, more quickly than COUNT(CASE ...).
	CountWhere func(condition string) string
	// QuickColumns is the width past which a scan of a stored table is quicker as several. That holds where each column
	// is stored apart, and planning takes more than its share of a wide statement's time.
	QuickColumns int

	// BitWords counts dense integer keys as bits.
	BitWords *BitWords
	// CountInBitmap counts the distinct integers of a range in one array of bits, in place of BitWords. It is used if the
	// exact range is known. It may give NULL for none, and must fail for one out of the range.
	CountInBitmap func(integer, least, greatest string) string
	// CountDistinct takes a query of one integer column with the given name. The query that it returns gives the number
	// of rows, of values that are not NULL, and of distinct such values. The next two fields need it.
	CountDistinct func(integers Select, column string) Select
	// DistinctScreen counts the distinct values of a key that is one integer.
	DistinctScreen bool
	// HashScreen counts the distinct hashes of any other key.
	HashScreen bool
	// GroupBySorting makes the engine group by sorting. It returns the query as it is for a key that is slow to sort.
	GroupBySorting func(groups Select, key []Operand) Select
	// AdviseKey returns the statements that would speed a key's check up, if any, and what they gain. They are never run.
	// words is the grouping that the check runs, or nil if it does not count bit words.
	AdviseKey func(relation string, key []string, words *Select) (statements []string, gain string)

	// DenseJoin finds the orphans of an integer key by an inner join.
	DenseJoin *DenseJoin

	// MatchesShape tests a simple pattern faster than Matches does. It returns false if it cannot.
	MatchesShape func(text string, shape Shape) (string, bool)
	// RepeatsPerValue is how often the values of a Sample must repeat for a pattern to be matched once for each. With
	// zero, none is.
	RepeatsPerValue int64
}

// BitWords counts integer keys as bits in 64-bit words.
type BitWords struct {
	// RowsPerWord is how dense a key must be for that to beat a distinct count.
	RowsPerWord float64
	// ShiftRight drops the n low bits of an integer, rounding down.
	ShiftRight func(integer string, n int) string
	// OrBits is the aggregate that sets one bit of a word for each position, from 0 to 63.
	OrBits func(position string) string
	// CountBits counts the bits that are set in a word.
	CountBits func(word string) string
	// HideEstimates, if set, returns the same rows in a form that the planner has no statistics for.
	HideEstimates func(rows Select) string
}

// DenseJoin is for an engine whose inner join to a few integers is an array look-up, which its IN is not.
type DenseJoin struct {
	// MostKeys is how many integers that can be, and RowsPerKey how much larger the other table must be.
	MostKeys, RowsPerKey int64
}

// These have held on every engine that has been measured.
const (
	UsualRowsPerWord     = 6
	UsualRepeatsPerValue = 20
)

// ShiftRight is BitWords.ShiftRight for an engine with the operator >>.
func ShiftRight(integer string, n int) string { return fmt.Sprintf("(%s >> %d)", integer, n) }

// SamplePercent is the share of a table that is enough to see how its values spread, and takes milliseconds to read.
func SamplePercent(estimatedRows int64) float64 {
	const sampledRows = 10_000
	return min(100, 100*sampledRows/float64(max(estimatedRows, 1)))
}
