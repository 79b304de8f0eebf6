package clickhouse

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// ShiftRight implements dialects.BitCounter.
func (Dialect) ShiftRight(integer string, n int) string {
	return fmt.Sprintf("bitShiftRight(%s, %d)", integer, n)
}

// LowBits implements dialects.BitCounter.
func (Dialect) LowBits(integer string, n int) string {
	return fmt.Sprintf("bitAnd(%s, %d)", integer, 1<<n-1)
}

// OrBits implements dialects.BitCounter.
func (Dialect) OrBits(position string) string {
	return "groupBitOr(bitShiftLeft(toUInt64(1), " + position + "))"
}

// CountBits implements dialects.BitCounter.
func (Dialect) CountBits(word string) string { return "bitCount(" + word + ")" }

// Hash implements dialects.Hasher. GROUP BY compares bytes here, and so does the hash. Floats are left out, since
// versions differ on -0.0 and NaN.
func (Dialect) Hash(key []dialects.Operand) (string, bool) {
	var columns []string
	for _, column := range key {
		kind := column.Type.Kind
		if kind != schema.Integer && kind != schema.Decimal && kind != schema.Boolean && !kind.IsInstant() && !kind.IsText() {
			return "", false
		}
		columns = append(columns, column.SQL)
	}
	return "cityHash64(" + strings.Join(columns, ", ") + ")", true
}

// CountDistinct implements dialects.DistinctCounter. Dealing the integers into buckets first keeps each hash table
// within the processor's cache.
func (Dialect) CountDistinct(integers dialects.Select, column string) dialects.Select {
	buckets := dialects.Select{
		Columns: []string{"COUNT(*) AS all_rows", "COUNT(" + column + ") AS key_rows", "arrayUniq(groupArray(" + column + ")) AS keys"},
		From:    integers.As("integers"),
		GroupBy: []string{"toUInt8(intHash32(ifNull(" + column + ", 0)))"},
	}
	return dialects.Select{Columns: []string{"SUM(all_rows)", "SUM(key_rows)", "SUM(keys)"}, From: buckets.As("buckets")}
}

// CountWhere implements dialects.ConditionCounter.
func (Dialect) CountWhere(condition string) string { return "countIf(" + condition + ")" }

// AdviseKey implements dialects.KeyAdviser. The server answers the grouping from a projection that holds its result.
func (Dialect) AdviseKey(relation string, _ []string, words *dialects.Select) (statements []string, gain string) {
	if words == nil || len(words.Where) > 0 {
		return nil, ""
	}
	projection := "SELECT " + strings.Join(words.Columns, ", ") + " GROUP BY " + strings.Join(words.GroupBy, ", ")
	return []string{
		"ALTER TABLE " + relation + " ADD PROJECTION assay_key (" + projection + ")",
		"ALTER TABLE " + relation + " MATERIALIZE PROJECTION assay_key",
	}, "each part would then keep its words, at some cost to inserts and merges"
}

// CountsForFree implements dialects.FreeCounter.
func (Dialect) CountsForFree() {}

// MatchesShape implements dialects.ShapeMatcher. The server compiles a pattern to machine code if it never has to
// backtrack, and many that must, such as the usual ones for an e-mail address, need not when read from the end.
// Only ASCII is reversed, since a String may hold bytes that are no UTF-8, and that is slow to rule out.
func (d Dialect) MatchesShape(text string, shape dialects.Shape) (string, bool) {
	if !d.CompilesPatterns || shape.NeverBacktracks() || !shape.Reversed().NeverBacktracks() {
		return "", false
	}
	backwards, backwardsErr := d.Matches("reverse("+text+")", shape.Reversed().Regexp())
	forwards, forwardsErr := d.Matches(text, shape.Regexp())
	return "if(isValidASCII(" + text + "), " + backwards + ", " + forwards + ")", backwardsErr == nil && forwardsErr == nil
}

// Sample implements dialects.Sampler. It reads a few rows at offsets that double, so it reaches at least halfway
// into each part of the table, whatever the part's size.
func (Dialect) Sample(rows dialects.Select, estimatedRows int64) dialects.Select {
	const rowsAtEach = 1024
	offsets := []string{fmt.Sprint("_part_offset < ", rowsAtEach)}
	for offset := estimatedRows - rowsAtEach; offset > 64*rowsAtEach; offset /= 2 {
		offsets = append(offsets, fmt.Sprintf("_part_offset BETWEEN %d AND %d", offset, offset+rowsAtEach))
	}
	return rows.Filtered("(" + strings.Join(offsets, " OR ") + ")")
}
