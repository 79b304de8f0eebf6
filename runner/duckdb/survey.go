//go:build cgo

package duckdb

import (
	"context"
	"slices"
	"strings"

	dialect "github.com/assay-sql/assay/dialects/duckdb"
	"github.com/assay-sql/assay/schema"
)

// survey works out how a loaded file spells its values. Every conclusion rests on all rows, never on a sample.
type survey struct {
	*conn
	table string
}

// firstRows is how many rows are tried before all are. Most wrong guesses fail there.
const firstRows = "512"

// partition returns the columns in which some row meets a condition, and those in which none does.
func (s survey) partition(ctx context.Context, columns []*textColumn, condition func(*textColumn) string) (some, none []*textColumn, err error) {
	none = columns
	for _, from := range []string{"(FROM " + s.table + " LIMIT " + firstRows + ")", s.table} {
		if len(none) == 0 {
			break
		}
		tests := make([]string, len(none))
		for i, column := range none {
			tests[i] = "bool_or(" + condition(column) + ")"
		}
		rows, err := s.rows(ctx, "SELECT "+strings.Join(tests, ", ")+" FROM "+from)
		if err != nil {
			return nil, nil, err
		}
		var rest []*textColumn
		for i, column := range none {
			if rows[0][i].Text == "true" {
				some = append(some, column)
			} else {
				rest = append(rest, column)
			}
		}
		none = rest
	}
	return some, none, nil
}

// try adopts a change of reading for the columns whose every value it converts, and returns the others.
func (s survey) try(ctx context.Context, columns []*textColumn, change func(*dialect.Reading)) ([]*textColumn, error) {
	changed := func(column *textColumn) dialect.Reading {
		reading := column.reading
		change(&reading)
		return reading
	}
	unfit, fit, err := s.partition(ctx, columns, func(column *textColumn) string { return column.misread(changed(column)) })
	for _, column := range fit {
		column.reading = changed(column)
	}
	return unfit, err
}

// doubt notes why the columns with a value that matches a pattern may have failed to convert.
func (s survey) doubt(ctx context.Context, columns []*textColumn, pattern, doubt string) error {
	columns = slices.DeleteFunc(slices.Clone(columns), func(column *textColumn) bool { return column.doubt != "" })
	matching, _, err := s.partition(ctx, columns, func(column *textColumn) string {
		matches := "regexp_matches(" + quote(column.name) + ", " + literal(pattern) + ")"
		if column.declared {
			matches += " AND " + column.misread(column.reading)
		}
		return matches
	})
	for _, column := range matching {
		column.doubt = doubt
	}
	return err
}

func ofKind(columns []*textColumn, is func(schema.Kind) bool) []*textColumn {
	return slices.DeleteFunc(slices.Clone(columns), func(column *textColumn) bool { return !is(column.reading.Type.Kind) })
}

// settleDeclared finds the spelling of dates that are not in ISO form, and the likely cause of numbers that will fail.
func (s survey) settleDeclared(ctx context.Context, columns []*textColumn) error {
	if err := s.doubtJSONTypes(ctx, columns); err != nil {
		return err
	}
	// A value that names its zone is an instant, which freshness must not move to another.
	zoned, _, err := s.partition(ctx, ofKind(columns, func(k schema.Kind) bool { return k == schema.Timestamp }), func(column *textColumn) string {
		name := quote(column.name)
		return "CASE WHEN " + name + " NOT LIKE '%:__:__' OR strlen(" + name + `) > 19 THEN regexp_matches(` + name + `, ':\d\d.*(Z|UTC|[+-]\d\d)') END`
	})
	if err != nil {
		return err
	}
	for _, column := range zoned {
		column.reading.Type.Kind = schema.TimestampTZ
	}
	// These tests are much cheaper than converting, and rule out nearly every column.
	odd, _, err := s.partition(ctx, ofKind(columns, schema.Kind.IsInstant), func(column *textColumn) string {
		return "NOT " + quote(column.name) + " LIKE '____-__-__%' OR " + quote(column.name) + " ILIKE '%M'"
	})
	if err != nil {
		return err
	}
	if odd, err = s.try(ctx, odd, func(*dialect.Reading) {}); err != nil {
		return err
	}
	if odd, err = s.settleDates(ctx, odd, func(*dialect.Reading) {}); err != nil {
		return err
	}
	grouped, _, err := s.partition(ctx, ofKind(columns, schema.Kind.IsNumber), func(column *textColumn) string {
		name := quote(column.name)
		if column.reading.Options.DecimalSeparator == "," {
			return "contains(" + name + ", '.')"
		}
		return "contains(" + name + ", ',') OR " + name + " LIKE '%.%.%'"
	})
	if err != nil {
		return err
	}
	return s.explainFailures(ctx, slices.Concat(odd, grouped))
}

// settleDates tries the other spellings of dates, and returns the columns that fit none, or two that disagree.
func (s survey) settleDates(ctx context.Context, columns []*textColumn, change func(*dialect.Reading)) ([]*textColumn, error) {
	spelt := func(spelling dialect.DateSpelling) func(*dialect.Reading) {
		return func(r *dialect.Reading) {
			change(r)
			r.Dates = spelling
		}
	}
	if len(columns) == 0 || columns[0].reading.Options.DateFormat != "" {
		return columns, nil
	}
	original := map[*textColumn]dialect.Reading{}
	for _, column := range columns {
		original[column] = column.reading
	}
	rest := columns
	for _, spelling := range []dialect.DateSpelling{dialect.Unmistakable, dialect.DayFirst, dialect.MonthFirst} {
		var err error
		if rest, err = s.try(ctx, rest, spelt(spelling)); err != nil {
			return nil, err
		}
	}
	dayFirst := slices.DeleteFunc(slices.Clone(columns), func(column *textColumn) bool { return column.reading.Dates != dialect.DayFirst })
	swapped := func(column *textColumn) dialect.Reading {
		reading := column.reading
		reading.Dates = dialect.MonthFirst
		return reading
	}
	_, either, err := s.partition(ctx, dayFirst, func(column *textColumn) string { return column.misread(swapped(column)) })
	if err != nil {
		return nil, err
	}
	ambiguous, _, err := s.partition(ctx, either, func(column *textColumn) string {
		one, _ := column.reading.Convert(quote(column.name))
		other, _ := swapped(column).Convert(quote(column.name))
		return one + " <> " + other
	})
	for _, column := range ambiguous {
		column.reading = original[column]
		column.doubt = `its dates could be day first or month first; set csv: {date_format: "%d/%m/%Y"} or "%m/%d/%Y", as the file spells them`
	}
	return append(rest, ambiguous...), err
}

// findNanoseconds marks the columns that have to be read to the nanosecond. Those reach only from 1677 to 2262, so a
// column that goes beyond keeps microseconds.
func (s survey) findNanoseconds(ctx context.Context, columns []*textColumn) error {
	columns = slices.DeleteFunc(columns, func(column *textColumn) bool {
		t := column.reading.Type
		return len(t.Params) > 0 || t.Kind != schema.Timestamp && t.Kind != schema.TimestampTZ && t.Kind != schema.Time
	})
	fine, _, err := s.partition(ctx, columns, func(column *textColumn) string { return dialect.HasNanoseconds(quote(column.name)) })
	if err != nil {
		return err
	}
	_, fit, err := s.partition(ctx, fine, func(column *textColumn) string {
		text := quote(column.name)
		if column.early != nil {
			text = column.early.written(text)
		}
		before, _ := column.reading.Convert(text)
		after, _ := column.reading.InNanoseconds().Convert(text)
		return before + " IS NOT NULL AND " + after + " IS NULL"
	})
	for _, column := range fit {
		column.hasNanoseconds = true
	}
	return err
}

func (s survey) explainFailures(ctx context.Context, columns []*textColumn) error {
	for _, cause := range []struct{ pattern, advice string }{
		{`^\s*\d{1,4}[-/. ](\d{1,2}|\pL{3,})[-/. ]\d{2,4}(\s|T|$)`, `if its dates are spelt in another way, set csv: {date_format: ...}, as in "%d/%m/%y"`},
		{`^\s*[+-]?([\d.' ]*\d,\d[\d,.]*|\d{1,3}([.'’\pZ]\d{3})+(\.\d+)?)\s*$`, `if it has decimal commas or groups its digits, set csv: {decimal_separator: ","} or csv: {thousands_separator: ...}`},
		{`(?i)^\s*(null|none|n/?a|\\N|#N/A|-)\s*$`, `if a word in it stands for NULL, list that under csv: {null_values: [...]}`},
	} {
		if err := s.doubt(ctx, columns, cause.pattern, cause.advice); err != nil {
			return err
		}
	}
	return nil
}

// inferredTypes are tried in turn. Exact types come before double, and narrow ones leave room for arithmetic.
var inferredTypes = []string{
	"bigint", "decimal(18,2)", "decimal(18,6)", "decimal(38,0)", "decimal(38,12)", "double", "decimal(38,28)",
	"boolean", "date", "timestamp", "timestamptz", "time",
}

// infer gives each column the first type that all its values have. One with no values gets none.
func (s survey) infer(ctx context.Context, columns []*textColumn) error {
	rest, empty, err := s.partition(ctx, columns, func(column *textColumn) string { return quote(column.name) + " IS NOT NULL" })
	if err != nil {
		return err
	}
	for _, column := range empty {
		column.reading.Type = schema.Type{}
	}
	as := func(name string) func(*dialect.Reading) {
		return func(r *dialect.Reading) { r.Type = schema.Portable(name) }
	}
	quoted, rest, err := s.setQuotedIntegersAside(ctx, rest)
	if err != nil {
		return err
	}
	for _, name := range inferredTypes {
		if rest, err = s.try(ctx, rest, as(name)); err != nil {
			return err
		}
	}
	for _, name := range []string{"date", "timestamp"} {
		if rest, err = s.settleDates(ctx, rest, as(name)); err != nil {
			return err
		}
	}
	if err := s.markAnyJSON(ctx, slices.Concat(quoted, rest)); err != nil {
		return err
	}
	if err := s.explainFailures(ctx, rest); err != nil {
		return err
	}
	return s.doubt(ctx, rest, `^0\d+$`, "a leading zero keeps it text; give it a type under columns to read it as a number")
}
