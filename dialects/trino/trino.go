// Package trino is the dialect of Trino.
package trino

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Dialect spells SQL for Trino.
type Dialect struct{ dialects.Standard }

var _ dialects.Dialect = Dialect{}

// Name implements dialects.Dialect.
func (Dialect) Name() string { return "trino" }

// Syntax implements dialects.Dialect. Even a quoted name is read without its case. The limits keep within the
// default query.max-length, and within the size of the Java methods that a query is compiled to.
func (Dialect) Syntax() dialects.Syntax {
	return dialects.Syntax{
		Tables: schema.CaseBlind, Columns: schema.CaseBlind,
		Strings: []dialects.Quotes{dialects.SingleQuotes}, Names: []dialects.Quotes{dialects.DoubleQuotes},
		MaxColumns: 250, MaxBytes: 900_000,
	}
}

var types = schema.Vocabulary{"float": {Name: "real"}}

// Types implements dialects.Dialect.
func (Dialect) Types() schema.Vocabulary { return types }

// String implements dialects.Dialect. Control characters are written as Unicode escapes.
func (d Dialect) String(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return d.Standard.String(text)
	}
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || r == '\\' {
			fmt.Fprintf(&escaped, `\%04X`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return "U&" + d.Standard.String(escaped.String())
}

// Literal implements dialects.Dialect.
func (d Dialect) Literal(value string, t schema.Type) string {
	const bigintDigits = 18
	switch {
	case t.Kind == schema.TimestampTZ:
		return "TIMESTAMP '" + value + " UTC'"
	case t.Kind == schema.Float && t.Bits == 32:
		return "REAL '" + value + "'"
	case t.Kind == schema.Float:
		return "DOUBLE '" + value + "'"
	case (t.Kind == schema.Decimal || t.Kind == schema.Unknown) && (len(value) > bigintDigits || strings.Contains(value, ".")):
		// A bare number may be read as a double, or be too long for a bigint.
		return "DECIMAL '" + value + "'"
	default:
		return d.Standard.Literal(value, t)
	}
}

// Text implements dialects.Dialect.
func (d Dialect) Text(value dialects.Operand) string {
	switch value.Type.Kind {
	case schema.FixedText:
		return "trim(TRAILING ' ' FROM " + d.Standard.Text(value) + ")"
	case schema.Binary:
		return "to_hex(" + value.SQL + ")"
	case schema.JSON, schema.Array, schema.Map, schema.Struct:
		return "json_format(TRY_CAST(" + value.SQL + " AS JSON))"
	default:
		return d.Standard.Text(value)
	}
}

// ExactText implements dialects.Dialect. There are no collations here.
func (d Dialect) ExactText(value dialects.Operand) string { return d.Text(value) }

// Matches implements dialects.Dialect.
func (d Dialect) Matches(text string, re *syntax.Regexp) (string, error) {
	pattern, err := dialects.Perl().Print(re)
	return "regexp_like(" + text + ", " + d.String(pattern) + ")", err
}

// IsNaN implements dialects.Dialect.
func (Dialect) IsNaN(value dialects.Operand) string {
	if value.Type.Kind != schema.Float && value.Type.Kind != schema.Unknown {
		return ""
	}
	return "is_nan(" + value.SQL + ")"
}

// Micros implements dialects.Dialect. date_diff stops at milliseconds, so the fraction is read from the text.
func (Dialect) Micros(value dialects.Operand, _ bool) string {
	epoch, instant := "TIMESTAMP '1970-01-01 00:00:00'", value.SQL
	switch value.Type.Kind {
	case schema.Date:
		return "date_diff('day', DATE '1970-01-01', " + instant + ") * 86400000000"
	case schema.Time:
		epoch = "TIME '00:00:00'"
	case schema.TimestampTZ:
		epoch, instant = "TIMESTAMP '1970-01-01 00:00:00 UTC'", "at_timezone("+instant+", 'UTC')"
	default:
		instant = "CAST(" + instant + " AS timestamp(12))" // with no catalog at hand it may be a date
	}
	seconds := "date_diff('second', " + epoch + ", date_trunc('second', " + instant + "))"
	fraction := "CAST(COALESCE(regexp_extract(CAST(" + value.SQL + " AS VARCHAR), '[.][0-9]+'), '0') AS DECIMAL(12, 12))"
	return "(" + seconds + " + " + fraction + ") * 1000000"
}

// Truncate implements dialects.Dialect.
func (Dialect) Truncate(number string, decimals int) string {
	return fmt.Sprintf("truncate(%s, %d)", number, decimals)
}

// Sum implements dialects.Dialect. A sum of integers is a bigint here, and fails when it overflows. Adding a decimal
// widens an integer, and leaves a float as it is.
func (d Dialect) Sum(value dialects.Operand) string {
	if value.Type.Kind == schema.Integer || value.Type.Kind == schema.Unknown {
		return "SUM(" + value.SQL + " + DECIMAL '0')"
	}
	return d.Standard.Sum(value)
}
