package postgres

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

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

// CountWhere implements dialects.ConditionCounter.
func (Dialect) CountWhere(condition string) string {
	return "COUNT(*) FILTER (WHERE " + condition + ")"
}

// Sample implements dialects.Sampler.
func (Dialect) Sample(rows dialects.Select, estimatedRows int64) dialects.Select {
	rows.From += fmt.Sprintf(" TABLESAMPLE SYSTEM (%.3g) REPEATABLE (1)", dialects.SamplePercent(estimatedRows))
	return rows
}

// HideEstimates implements dialects.EstimateHider. The planner takes id >> 6 to be as varied as id, and so
// aggregates in one process. For a UNION it has no statistics, and the empty branch costs nothing.
func (Dialect) HideEstimates(rows dialects.Select) string {
	return rows.SQL() + br + "UNION ALL" + br + rows.Filtered("FALSE").SQL()
}

// AdviseKey implements dialects.KeyAdviser.
func (Dialect) AdviseKey(relation string, key []string, _ *dialects.Select) (statements []string, gain string) {
	return []string{"CREATE UNIQUE INDEX ON " + relation + " (" + strings.Join(key, ", ") + ")"},
		"the catalog would then prove the key, with no scan"
}

// MatchesShape implements dialects.ShapeMatcher. Trimming is quick only on bytes, which textsend gives as UTF-8.
func (d Dialect) MatchesShape(text string, shape dialects.Shape) (string, bool) {
	if !d.matchesDirectly(shape.Regexp()) {
		return "", false
	}
	if condition, ok := dialects.MatchesByLike(d, text, shape); ok {
		return condition, true
	}
	p, ok := shape.Peel()
	bytes := func(ascii string) string { return "CAST(" + d.String(ascii) + " AS bytea)" }
	conditions := []string{"rtrim(textsend(" + text + "), " + bytes(p.Trim) + ") LIKE " + bytes(p.Rest)}
	for _, pattern := range p.NotLike {
		conditions = append(conditions, text+" NOT LIKE "+d.String(pattern))
	}
	if p.MinBytes > 0 {
		conditions = append(conditions, fmt.Sprintf("octet_length(%s) >= %d", text, p.MinBytes))
	}
	if p.MaxBytes >= 0 {
		conditions = append(conditions, fmt.Sprintf("octet_length(%s) <= %d", text, p.MaxBytes))
	}
	return "(" + strings.Join(conditions, " AND ") + ")", ok
}
