package postgres

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// ShiftRight implements dialects.BitCounter.
func (Dialect) ShiftRight(integer string, n int) string { return fmt.Sprintf("(%s >> %d)", integer, n) }

// LowBits implements dialects.BitCounter.
func (Dialect) LowBits(integer string, n int) string {
	return fmt.Sprintf("(%s & %d)", integer, 1<<n-1)
}

// OrBits implements dialects.BitCounter.
func (Dialect) OrBits(position string) string {
	return "bit_or(CAST(1 AS bigint) << CAST(" + position + " AS integer))"
}

// CountBits implements dialects.BitCounter.
func (Dialect) CountBits(word string) string { return "bit_count(CAST(" + word + " AS bit(64)))" }

// Hash implements dialects.Hasher. It uses the functions behind the engine's own hash joins, so equal values hash
// alike under any collation. Each column's hash seeds the next one's.
func (Dialect) Hash(key []dialects.Operand) (string, bool) {
	hash := "0"
	add := func(function, value string) { hash = function + "(" + value + ", " + hash + ")" }
	for _, column := range key {
		switch value := column.SQL; column.Type.Kind {
		case schema.Integer:
			// The function folds its input to 32 bits, so large keys would collide without their high half.
			if add("hashint8extended", value); column.Type.Bits == 64 {
				add("hashint8extended", value+" >> 32")
			}
		case schema.Text:
			if column.Type.Variant == "citext" {
				return "", false
			}
			add("hashtextextended", value)
		case schema.FixedText:
			add("hashbpcharextended", value)
		case schema.UUID:
			add("uuid_hash_extended", value)
		case schema.Decimal:
			add("hash_numeric_extended", value)
		case schema.Float:
			add("hashfloat8extended", value)
		case schema.Date, schema.Timestamp, schema.TimestampTZ:
			add("hashfloat8extended", "date_part('epoch', "+value+")")
		default:
			return "", false
		}
	}
	return hash, true
}

// CountDistinct implements dialects.DistinctCounter. COUNT(DISTINCT) alone runs in one process; with the order
// asked for below it, the workers sort side by side.
func (Dialect) CountDistinct(integers dialects.Select, column string) dialects.Select {
	integers.OrderBy = []string{"1"}
	return dialects.Select{
		Columns: []string{"COUNT(*)", "COUNT(" + column + ")", "COUNT(DISTINCT " + column + ")"},
		From:    integers.As("integers"),
	}
}

// sampledRows is enough to see the range of a key, and takes a few milliseconds.
const sampledRows = 10_000

// Sample implements dialects.Sampler.
func (Dialect) Sample(relation string, estimatedRows int64) dialects.Select {
	percent := min(100, 100*float64(sampledRows)/float64(max(estimatedRows, 1)))
	return dialects.Select{From: fmt.Sprintf("%s TABLESAMPLE SYSTEM (%.3g) REPEATABLE (1)", relation, percent)}
}

// HideEstimates implements dialects.EstimateHider. The planner takes id >> 6 to be as varied as id, and so
// aggregates in one process. For a UNION it has no statistics, and the empty branch costs nothing.
func (Dialect) HideEstimates(rows dialects.Select) string {
	return rows.SQL() + br + "UNION ALL" + br + rows.Filtered("FALSE").SQL()
}

// AdviseKey implements dialects.KeyAdviser.
func (Dialect) AdviseKey(relation string, key []string) (statement, gain string) {
	return "CREATE UNIQUE INDEX ON " + relation + " (" + strings.Join(key, ", ") + ")",
		"the catalog would then prove the key, with no scan"
}

// MatchesShape implements dialects.ShapeMatcher.
func (d Dialect) MatchesShape(text string, shape dialects.Shape) (string, bool) {
	condition, ok := dialects.MatchesByLike(d, text, shape)
	return condition, ok && !d.Unencoded
}
