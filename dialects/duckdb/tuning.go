package duckdb

import (
	"strconv"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// OrBits implements dialects.BitCounter.
func (Dialect) OrBits(position string) string {
	return "bit_or(CAST(1 AS UBIGINT) << CAST(" + position + " AS UBIGINT))"
}

// CountBits implements dialects.BitCounter.
func (Dialect) CountBits(word string) string { return "bit_count(" + word + ")" }

// CountInBitmap implements dialects.Bitmapper.
func (Dialect) CountInBitmap(integer, least, greatest string) string {
	return "bit_count(bitstring_agg(" + integer + ", " + least + ", " + greatest + "))"
}

// MostDenseKeys implements dialects.DenseJoiner.
func (Dialect) MostDenseKeys() int64 { return 1 << 20 }

// Sample implements dialects.Sampler. The engine takes or leaves 2,048 rows at a time, so it is asked for more.
func (Dialect) Sample(rows dialects.Select, estimatedRows int64) dialects.Select {
	percent := strconv.FormatFloat(dialects.SamplePercent(estimatedRows/2), 'f', 6, 64)
	relation := rows.From
	if len(rows.Where) > 0 {
		relation = rows.Selecting("*").As("narrowed") // a condition would not reach a scan that samples
	}
	return dialects.Select{From: relation + " TABLESAMPLE SYSTEM (" + percent + " PERCENT) REPEATABLE (1)"}
}

// Hash implements dialects.Hasher. It is the function that GROUP BY itself uses, except under a collation.
func (Dialect) Hash(key []dialects.Operand) (string, bool) {
	var columns []string
	for _, column := range key {
		kind := column.Type.Kind
		if !kind.IsNumber() && !kind.IsInstant() && !kind.IsText() && kind != schema.Boolean && kind != schema.Binary ||
			kind == schema.Text && column.Collation != "" {
			return "", false
		}
		columns = append(columns, column.SQL)
	}
	return "hash(" + strings.Join(columns, ", ") + ")", true
}

// CountDistinct implements dialects.DistinctCounter. Sorting integers beats hashing them once the table outgrows
// the processor's cache.
func (Dialect) CountDistinct(integers dialects.Select, column string) dialects.Select {
	neighbours := dialects.Select{
		Columns: []string{column, "LAG(" + column + ") OVER (ORDER BY " + column + ") AS previous"},
		From:    integers.As("integers"),
	}
	return dialects.Select{
		Columns: []string{"COUNT(*)", "COUNT(" + column + ")", "COUNT(" + column + ") - COUNT(CASE WHEN " + column + " = previous THEN 1 END)"},
		From:    neighbours.As("neighbours"),
	}
}

// CountsForFree implements dialects.FreeCounter.
func (Dialect) CountsForFree() {}

// MatchesShape implements dialects.ShapeMatcher.
func (d Dialect) MatchesShape(text string, shape dialects.Shape) (string, bool) {
	return dialects.MatchesByLike(d, text, shape)
}
