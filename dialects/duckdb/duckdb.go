// Package duckdb is the dialect of DuckDB.
package duckdb

import (
	"regexp/syntax"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Dialect spells SQL for DuckDB.
type Dialect struct{ dialects.Standard }

var _ dialects.Dialect = Dialect{}

// Name implements dialects.Dialect.
func (Dialect) Name() string { return "duckdb" }

// Syntax implements dialects.Dialect.
func (Dialect) Syntax() dialects.Syntax {
	return dialects.Syntax{
		Tables: schema.CaseBlind, Columns: schema.CaseBlind,
		Strings: []dialects.Quotes{dialects.SingleQuotes, dialects.EscapeString}, Names: []dialects.Quotes{dialects.DoubleQuotes},
		DollarQuotes: true, DollarTags: true, NestedComments: true,
		MaxColumns: 4000, MaxBytes: 16 << 20,
	}
}

var (
	text  = schema.Meaning{Name: "string", DropsParams: true}
	micro = []string{"6"}
	types = schema.Vocabulary{
		"string": text, "text": text, "varchar": text, "character varying": text, "char": text, "character": text, "bpchar": text,
		"float":                    {Name: "real"},
		"timestamp":                {Name: "timestamp", Defaults: micro},
		"timestamp with time zone": {Name: "timestamptz", Defaults: micro},
		"timestamp_s":              {Name: "timestamp", Params: []string{"0"}},
		"timestamp_ms":             {Name: "timestamp", Params: []string{"3"}},
		"timestamp_us":             {Name: "timestamp", Params: micro},
		"timestamp_ns":             {Name: "timestamp", Params: []string{"9"}},
		"timestamptz_ns":           {Name: "timestamptz", Params: []string{"9"}},
		"time_ns":                  {Name: "time", Params: []string{"9"}},
	}
)

// Types implements dialects.Dialect.
func (Dialect) Types() schema.Vocabulary { return types }

// Literal implements dialects.Dialect.
func (d Dialect) Literal(value string, t schema.Type) string {
	precision, _ := t.Param(0)
	switch {
	case t.Kind == schema.Integer && t.Bits > 64:
		// A long number would be read as a double.
		return "CAST('" + value + "' AS " + strings.ToUpper(t.Name) + ")"
	case t.Kind == schema.Decimal && len(t.Params) > 0 && precision > 18:
		return "CAST('" + value + "' AS DECIMAL(" + strings.Join(t.Params, ",") + "))"
	case t.Kind == schema.Time && precision == 9:
		return "CAST('" + value + "' AS TIME_NS)"
	case t.Kind.IsInstant() && precision == 9 && value > "2262-04-11":
		return "'infinity'" // nanoseconds do not reach that far
	case t.Kind.IsInstant() && precision == 9 && value < "1677-09-22":
		return "'-infinity'"
	case t.Kind == schema.TimestampTZ && precision == 9:
		return "CAST('" + value + "+00:00' AS TIMESTAMPTZ_NS)"
	}
	return d.Standard.Literal(value, t)
}

// ExactText implements dialects.Dialect.
func (d Dialect) ExactText(value dialects.Operand) string {
	if value.Collation != "" {
		return d.Text(value) + ` COLLATE "binary"`
	}
	return d.Text(value)
}

// Elements implements dialects.Dialect.
func (Dialect) Elements(array string) string { return "len(" + array + ")" }

// Matches implements dialects.Dialect.
func (d Dialect) Matches(text string, re *syntax.Regexp) (string, error) {
	pattern, err := dialects.RE2().Print(re)
	return "regexp_matches(" + text + ", " + d.String(pattern) + ")", err
}

// IsNaN implements dialects.Dialect.
func (Dialect) IsNaN(value dialects.Operand) string {
	if value.Type.Kind != schema.Float && value.Type.Kind != schema.Unknown {
		return ""
	}
	return "isnan(" + value.SQL + ")"
}

// Micros implements dialects.Dialect.
func (Dialect) Micros(value dialects.Operand, _ bool) string {
	if value.Type.IsFinerThanMicros() {
		return "epoch_ns(" + value.SQL + ") * 0.001"
	}
	return "epoch_us(" + value.SQL + ")"
}

// NotInSet implements dialects.Dialect. The engine hashes the set once, even inside an aggregate.
func (d Dialect) NotInSet(key []string, set dialects.Select, _ []string) (condition string, isJoin bool) {
	return "NOT (" + d.InSet(key, set) + ")", false
}

// Hash implements dialects.Dialect. It is the function that GROUP BY itself uses, except under a collation.
func (Dialect) Hash(key []dialects.Operand) (string, bool) {
	return dialects.HashBy("hash", key, func(column dialects.Operand) bool {
		kind := column.Type.Kind
		if kind == schema.Text {
			return column.Collation == ""
		}
		return kind.IsNumber() || kind.IsInstant() || kind.IsText() || kind == schema.Boolean || kind == schema.Binary
	})
}
