package duckdb

import (
	"strconv"

	"github.com/assay-sql/assay/dialects"
)

// Tuning implements dialects.Dialect.
func (d Dialect) Tuning() dialects.Tuning {
	t := d.Standard.Tuning()
	t.Sample = sample
	t.FreeRowCount, t.FreeRange = true, true
	t.QuickColumns = 128
	t.BitWords = &dialects.BitWords{
		RowsPerWord: dialects.UsualRowsPerWord,
		ShiftRight:  dialects.ShiftRight,
		OrBits:      func(position string) string { return "bit_or(CAST(1 AS UBIGINT) << CAST(" + position + " AS UBIGINT))" },
		CountBits:   func(word string) string { return "bit_count(" + word + ")" },
	}
	t.CountInBitmap = func(integer, least, greatest string) string {
		return "bit_count(bitstring_agg(" + integer + ", " + least + ", " + greatest + "))"
	}
	t.CountDistinct = countDistinct
	t.DistinctScreen, t.HashScreen = true, true
	t.DenseJoin = &dialects.DenseJoin{MostKeys: 1 << 20, RowsPerKey: 10}
	t.MatchesShape = func(text string, shape dialects.Shape) (string, bool) { return dialects.MatchesByLike(d, text, shape) }
	t.RepeatsPerValue = dialects.UsualRepeatsPerValue
	return t
}

// sample asks for more than it needs, since the engine takes or leaves 2,048 rows at a time.
func sample(rows dialects.Select, estimatedRows int64) dialects.Select {
	percent := strconv.FormatFloat(dialects.SamplePercent(estimatedRows/2), 'f', 6, 64)
	relation := rows.From
	if len(rows.Where) > 0 {
		relation = rows.Selecting("*").As("narrowed") // a condition would not reach a scan that samples
	}
	return dialects.Select{From: relation + " TABLESAMPLE SYSTEM (" + percent + " PERCENT) REPEATABLE (1)"}
}

// countDistinct sorts the integers, which beats hashing them once the table outgrows the processor's cache.
func countDistinct(integers dialects.Select, column string) dialects.Select {
	neighbours := dialects.Select{
		Columns: []string{column, "LAG(" + column + ") OVER (ORDER BY " + column + ") AS previous"},
		From:    integers.As("integers"),
	}
	return dialects.Select{
		Columns: []string{"COUNT(*)", "COUNT(" + column + ")", "COUNT(" + column + ") - COUNT(CASE WHEN " + column + " = previous THEN 1 END)"},
		From:    neighbours.As("neighbours"),
	}
}
