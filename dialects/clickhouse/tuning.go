package clickhouse

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/dialects"
)

// Tuning implements dialects.Dialect.
func (d Dialect) Tuning() dialects.Tuning {
	t := d.Standard.Tuning()
	t.Sample = sample
	t.FreeRowCount = true
	t.CountWhere = func(condition string) string { return "countIf(" + condition + ")" }
	t.QuickColumns = 128
	t.BitWords = &dialects.BitWords{
		RowsPerWord: dialects.UsualRowsPerWord,
		ShiftRight:  func(integer string, n int) string { return fmt.Sprintf("bitShiftRight(%s, %d)", integer, n) },
		OrBits:      func(position string) string { return "groupBitOr(bitShiftLeft(toUInt64(1), " + position + "))" },
		CountBits:   func(word string) string { return "bitCount(" + word + ")" },
	}
	t.CountDistinct = countDistinct
	t.DistinctScreen, t.HashScreen = true, true
	t.AdviseKey = adviseKey
	t.MatchesShape = d.matchesShape
	t.RepeatsPerValue = dialects.UsualRepeatsPerValue
	return t
}

// countDistinct deals the integers into buckets first, which keeps each hash table within
// the processor's cache.
func countDistinct(integers dialects.Select, column string) dialects.Select {
	buckets := dialects.Select{
		Columns: []string{"COUNT(*) AS all_rows", "COUNT(" + column + ") AS key_rows", "arrayUniq(groupArray(" + column + ")) AS keys"},
		From:    integers.As("integers"),
		GroupBy: []string{"toUInt8(intHash32(ifNull(" + column + ", 0)))"},
	}
	return dialects.Select{Columns: []string{"SUM(all_rows)", "SUM(key_rows)", "SUM(keys)"}, From: buckets.As("buckets")}
}

// adviseKey proposes a projection, from which the server then answers the grouping.
func adviseKey(relation string, _ []string, words *dialects.Select) (statements []string, gain string) {
	if words == nil || len(words.Where) > 0 {
		return nil, ""
	}
	projection := "SELECT " + strings.Join(words.Columns, ", ") + " GROUP BY " + strings.Join(words.GroupBy, ", ")
	return []string{
		"ALTER TABLE " + relation + " ADD PROJECTION assay_key (" + projection + ")",
		"ALTER TABLE " + relation + " MATERIALIZE PROJECTION assay_key",
	}, "each part would then keep its words, at some cost to inserts and merges"
}

// matchesShape may reverse the text. The server compiles a pattern to machine code if it never has to
// backtrack, and many that must, such as the usual ones for an e-mail address, need not when read from the end.
// Only ASCII is reversed, since a String may hold bytes that are no UTF-8, and that is slow to rule out.
func (d Dialect) matchesShape(text string, shape dialects.Shape) (string, bool) {
	if !d.CompilesPatterns || shape.NeverBacktracks() || !shape.Reversed().NeverBacktracks() {
		return "", false
	}
	backwards, backwardsErr := d.Matches("reverse("+text+")", shape.Reversed().Regexp())
	forwards, forwardsErr := d.Matches(text, shape.Regexp())
	return "if(isValidASCII(" + text + "), " + backwards + ", " + forwards + ")", backwardsErr == nil && forwardsErr == nil
}

// sample reads a few rows at offsets that double, so it reaches at least halfway
// into each part of the table, whatever the part's size.
func sample(rows dialects.Select, estimatedRows int64) dialects.Select {
	const rowsAtEach = 1024
	offsets := []string{fmt.Sprint("_part_offset < ", rowsAtEach)}
	for offset := estimatedRows - rowsAtEach; offset > 64*rowsAtEach; offset /= 2 {
		offsets = append(offsets, fmt.Sprintf("_part_offset BETWEEN %d AND %d", offset, offset+rowsAtEach))
	}
	return rows.Filtered("(" + strings.Join(offsets, " OR ") + ")")
}
