package postgres

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/dialects"
)

// Tuning implements dialects.Dialect.
func (d Dialect) Tuning() dialects.Tuning {
	t := d.Standard.Tuning()
	t.Sample = sample
	t.CountWhere = func(condition string) string { return "COUNT(*) FILTER (WHERE " + condition + ")" }
	t.BitWords = &dialects.BitWords{
		RowsPerWord:   dialects.UsualRowsPerWord,
		ShiftRight:    dialects.ShiftRight,
		OrBits:        func(position string) string { return "bit_or(CAST(1 AS bigint) << CAST(" + position + " AS integer))" },
		CountBits:     func(word string) string { return "bit_count(CAST(" + word + " AS bit(64)))" },
		HideEstimates: hideEstimates,
	}
	t.CountDistinct = countDistinct
	t.DistinctScreen, t.HashScreen = true, true
	t.AdviseKey = adviseKey
	t.MatchesShape = d.matchesShape
	t.RepeatsPerValue = dialects.UsualRepeatsPerValue
	return t
}

// countDistinct asks for an order, so that the workers sort side by side. COUNT(DISTINCT) alone runs in one process.
func countDistinct(integers dialects.Select, column string) dialects.Select {
	integers.OrderBy = []string{"1"}
	return dialects.Select{
		Columns: []string{"COUNT(*)", "COUNT(" + column + ")", "COUNT(DISTINCT " + column + ")"},
		From:    integers.As("integers"),
	}
}

func sample(rows dialects.Select, estimatedRows int64) dialects.Select {
	rows.From += fmt.Sprintf(" TABLESAMPLE SYSTEM (%.3g) REPEATABLE (1)", dialects.SamplePercent(estimatedRows))
	return rows
}

// hideEstimates keeps the planner from taking id >> 6 to be as varied as id, and so from aggregating in one process.
// For a UNION it has no statistics, and the empty branch costs nothing.
func hideEstimates(rows dialects.Select) string {
	return rows.SQL() + br + "UNION ALL" + br + rows.Filtered("FALSE").SQL()
}

func adviseKey(relation string, key []string, _ *dialects.Select) (statements []string, gain string) {
	return []string{"CREATE UNIQUE INDEX ON " + relation + " (" + strings.Join(key, ", ") + ")"},
		"the catalog would then prove the key, with no scan"
}

// matchesShape uses LIKE, or trims. Trimming is quick only on bytes, which textsend gives as UTF-8.
func (d Dialect) matchesShape(text string, shape dialects.Shape) (string, bool) {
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
