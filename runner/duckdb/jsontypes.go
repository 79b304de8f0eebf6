//go:build cgo

package duckdb

import (
	"context"
	"slices"
)

// ofJSON keeps the columns of JSON Lines, whose values have types of their own.
func ofJSON(columns []*textColumn) []*textColumn {
	return slices.DeleteFunc(slices.Clone(columns), func(column *textColumn) bool { return column.reading.IsString == "" })
}

// doubtJSONTypes notes the declared columns that fail because of the quotes around a value, or for want of them.
func (s survey) doubtJSONTypes(ctx context.Context, columns []*textColumn) error {
	columns = slices.DeleteFunc(ofJSON(columns), func(column *textColumn) bool { return column.reading.RightJSONType() == "" })
	wrong, _, err := s.partition(ctx, columns, func(column *textColumn) string {
		return quote(column.name) + " IS NOT NULL AND NOT (" + column.reading.RightJSONType() + ")"
	})
	for _, column := range wrong {
		column.doubt = "in JSON a value is a string if it is in quotes, and only then"
	}
	return err
}

// setQuotedIntegersAside keeps columns such as "1", "2" from being guessed to be decimals, which may be strings so that
// they keep the digits of their fractions.
func (s survey) setQuotedIntegersAside(ctx context.Context, columns []*textColumn) (quoted, rest []*textColumn, err error) {
	withStrings, _, err := s.partition(ctx, ofJSON(columns), func(column *textColumn) string { return column.reading.IsString })
	if err != nil {
		return nil, nil, err
	}
	_, quoted, err = s.partition(ctx, withStrings, func(column *textColumn) string {
		return column.reading.IsString + " AND NOT regexp_full_match(" + quote(column.name) + `, '\s*[+-]?\d+\s*')`
	})
	for _, column := range quoted {
		column.doubt = "its digits are in quotes, so they are strings; give it the type decimal to read them as numbers"
	}
	return quoted, slices.DeleteFunc(slices.Clone(columns), func(column *textColumn) bool { return slices.Contains(quoted, column) }), err
}

// markAnyJSON finds, among the columns that stay text, those with a value that is no string.
func (s survey) markAnyJSON(ctx context.Context, columns []*textColumn) error {
	mixed, _, err := s.partition(ctx, ofJSON(columns), func(column *textColumn) string {
		return quote(column.name) + " IS NOT NULL AND NOT " + column.reading.IsString
	})
	for _, column := range mixed {
		column.anyJSON = true
	}
	return err
}
