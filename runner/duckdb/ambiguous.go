//go:build cgo

package duckdb

import (
	"context"
	"slices"

	"github.com/assay-sql/assay/schema"
)

const groupingDoubt = `its numbers can be read in two ways; if a point or a comma groups their digits, set csv: {thousands_separator: "."} or ",", and if it starts a fraction, csv: {decimal_separator: "."} or ","`

// markAmbiguous finds the columns of a CSV file in which 1.000 could be one or a thousand. A value such as 0.125 or
// 1.5 settles that for its column.
func (s survey) markAmbiguous(ctx context.Context, text *loadedText, columns []*textColumn) error {
	columns = slices.DeleteFunc(slices.Clone(columns), func(column *textColumn) bool {
		t := column.reading.Type
		scale, _ := t.Param(1)
		// Spelt as the engine spells them, only decimals with three places can look grouped.
		early := text.early[column.name]
		return column.declared && !t.Kind.IsNumber() || column.declared && early != nil && early.complete && early.readsAs(column) && scale != 3
	})
	marked, _, err := s.partition(ctx, columns, func(column *textColumn) string {
		value := text.written(column.name)
		if column.declared || text.commas {
			// There a comma fails to convert, whatever it means.
			return "contains(" + value + ", '.')"
		}
		return "contains(" + value + ", '.') OR contains(" + value + ", ',')"
	})
	if err != nil {
		return err
	}
	_, ambiguous, err := s.partition(ctx, marked, func(column *textColumn) string {
		return "NOT regexp_full_match(" + text.written(column.name) + `, '\s*[+-]?(\d+|[1-9]\d{0,2}[.,]\d{3})\s*')`
	})
	if err == nil && text.commas {
		ambiguous, err = s.ambiguousBetweenCommas(ctx, text, ambiguous)
	}
	for _, column := range ambiguous {
		column.reading.Ambiguous = true
		column.doubt = groupingDoubt
	}
	return err
}

// ambiguousBetweenCommas goes by the rule that whoever separates fields with commas writes a decimal point. That is
// in doubt only in a column of integers, or where 25.000 stands beside 999, which would then be 999.000.
func (s survey) ambiguousBetweenCommas(ctx context.Context, text *loadedText, columns []*textColumn) ([]*textColumn, error) {
	var integers, others []*textColumn
	for _, column := range columns {
		if isWhole(column.reading.Type) {
			integers = append(integers, column)
		} else {
			others = append(others, column)
		}
	}
	others, _, err := s.partition(ctx, others, func(column *textColumn) string { return "NOT contains(" + text.written(column.name) + ", '.')" })
	if err != nil {
		return nil, err
	}
	others, _, err = s.partition(ctx, others, func(column *textColumn) string { return "contains(" + text.written(column.name) + ", '.000')" })
	return append(integers, others...), err
}

func isWhole(t schema.Type) bool {
	grid, ok := t.Grid()
	return ok && grid.Step.IsInt()
}
