// Package clickhouse is the dialect of ClickHouse.
package clickhouse

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Dialect spells SQL for ClickHouse.
type Dialect struct {
	dialects.Standard
	// CompilesPatterns is true of a server that turns simple patterns into machine code.
	CompilesPatterns bool
	// AcceptsPolicies is true if only the rows that row policies show the login are to be checked.
	AcceptsPolicies bool
	// ReadsStaleParts and ReadsStaleShards are true of a login that cannot ask for the latest state of a shared table,
	// or for replicas with no lag behind a Distributed one.
	ReadsStaleParts, ReadsStaleShards bool
}

var _ dialects.Dialect = Dialect{}

// Name implements dialects.Dialect.
func (Dialect) Name() string { return "clickhouse" }

// Syntax implements dialects.Dialect. The limits keep within the default max_query_size and max_ast_elements,
// which a read-only login cannot raise.
func (Dialect) Syntax() dialects.Syntax {
	return dialects.Syntax{
		Strings: []dialects.Quotes{stringQuotes}, Names: []dialects.Quotes{dialects.DoubleQuotes.WithBackslash(), dialects.Backticks.WithBackslash()},
		DollarQuotes: true, DollarTags: true, NestedComments: true, LineComments: []string{"#", "//"},
		// The server lets a subquery's SETTINGS undo even readonly.
		Refused: []string{"settings"},
		// An alias holds for the whole query, and arrayJoin multiplies its rows.
		QueryWide:  []string{"as", "arrayjoin", "unnest"},
		MaxColumns: 1100, MaxBytes: 150_000,
	}
}

var (
	text      = schema.Meaning{Name: "string", DropsParams: true}
	timestamp = schema.Meaning{Name: "timestamp"}
	types     = schema.Vocabulary{
		"string": text, "text": text, "varchar": text, "character varying": text, "char": text,
		"binary": text, "blob": text, "bytea": text, "varbinary": text,
		"timestamptz": timestamp, "timestamp with time zone": timestamp,
		"float":                   {Name: "real"},
		"Date":                    {Name: "date", Variant: "Date"},
		"date32":                  {Name: "date", Variant: "Date32"},
		"datetime":                {Name: "timestamp", Params: []string{"0"}},
		"datetime64":              {Name: "timestamp", Variant: "DateTime64"},
		"time64":                  {Name: "time", Variant: "Time64"},
		"decimal32":               {Name: "decimal", Params: []string{"9"}},
		"decimal64":               {Name: "decimal", Params: []string{"18"}},
		"decimal128":              {Name: "decimal", Params: []string{"38"}},
		"decimal256":              {Name: "decimal", Params: []string{"76"}},
		"enum8":                   {Name: "enum", Variant: "Enum8"},
		"enum16":                  {Name: "enum", Variant: "Enum16"},
		"simpleaggregatefunction": {Wrapper: true},
	}
)

// Types implements dialects.Dialect.
func (Dialect) Types() schema.Vocabulary { return types }

// String implements dialects.Dialect.
func (Dialect) String(text string) string { return stringQuotes.Enclose(text) }

var stringQuotes = dialects.SingleQuotes.WithBackslash()

// Literal implements dialects.Dialect. A number with a point, or with more than 64 bits, would be read as a float.
func (d Dialect) Literal(value string, t schema.Type) string {
	precision, sized := t.Param(0)
	switch {
	case t.Kind == schema.Integer && t.Bits > 64 && t.Unsigned:
		return fmt.Sprintf("toUInt%d('%s')", t.Bits, value)
	case t.Kind == schema.Integer && t.Bits > 64:
		return fmt.Sprintf("toInt%d('%s')", t.Bits, value)
	case t.Kind == schema.Decimal && sized:
		return "CAST('" + value + "' AS Decimal(" + strings.Join(t.Params, ", ") + "))"
	case t.Kind == schema.Float:
		// Parsing from a string is not correctly rounded here, but a number in the query is.
		return fmt.Sprintf("toFloat%d(%s)", t.Bits, value)
	case t.Kind == schema.Date && value > "1900" && value < "2300":
		return "toDate32('" + value + "')"
	case t.Kind.IsInstant() && precision > 6:
		// Nanoseconds reach no further than this.
		return fmt.Sprintf("toDateTime64('%s', %d, 'UTC')", min(max(value, "1677-09-22"), "2262-04-11 23:47:16.854775"), precision)
	case t.Kind.IsInstant():
		return "toDateTime64('" + value + "', 6, 'UTC')"
	case t.Kind == schema.Time:
		return "toTime64('" + value + "', 6)"
	}
	return d.Standard.Literal(value, t)
}

// Text implements dialects.Dialect.
func (Dialect) Text(value dialects.Operand) string {
	if value.Type.Kind == schema.Text {
		return value.SQL
	}
	return "toString(" + value.SQL + ")"
}

// ExactText implements dialects.Dialect. Columns have no collation here.
func (d Dialect) ExactText(value dialects.Operand) string { return d.Text(value) }

// Length implements dialects.Dialect. Plain length counts bytes.
func (Dialect) Length(text string) string { return "lengthUTF8(" + text + ")" }

// Elements implements dialects.Dialect.
func (Dialect) Elements(array string) string { return "length(" + array + ")" }

// Matches implements dialects.Dialect.
func (d Dialect) Matches(text string, re *syntax.Regexp) (string, error) {
	flavour := dialects.RE2()
	flavour.AnyChar = "." // which matches a line break here
	pattern, err := flavour.Print(re)
	return "match(" + text + ", " + d.String(pattern) + ")", err
}

// IsNaN implements dialects.Dialect.
func (Dialect) IsNaN(value dialects.Operand) string {
	switch value.Type.Kind {
	case schema.Float:
		return "isNaN(" + value.SQL + ")"
	case schema.Unknown:
		return "isNaN(toFloat64(" + value.SQL + "))"
	default:
		return ""
	}
}

// Micros implements dialects.Dialect. A DateTime is always an instant, which the server displays in its own zone.
func (Dialect) Micros(value dialects.Operand, wallClock bool) string {
	instant := value.SQL
	switch {
	case value.Type.IsFinerThanMicros() && !wallClock:
		return "toDecimal128(" + instant + ", 9) * 1000000"
	case value.Type.Kind == schema.Time:
		instant = "concat('1970-01-01 ', toString(" + instant + "))"
	case wallClock:
		instant = "toString(" + instant + ")"
	}
	return "toUnixTimestamp64Micro(toDateTime64(" + instant + ", 6, 'UTC'))"
}

// Cast implements dialects.Dialect. A direct cast fails on what lies hidden under a NULL, and on a wide integer.
func (Dialect) Cast(number string, t schema.Type) string {
	switch {
	case t.Kind == schema.Float:
		return "(toFloat64(" + number + ") + 0)" // a set tells -0.0 from 0.0
	case t.Kind == schema.Decimal:
		return fmt.Sprintf("accurateCastOrNull(toString(%s), 'Decimal(%s)')", number, strings.Join(t.Params, ", "))
	case t.Unsigned:
		return fmt.Sprintf("accurateCastOrNull(toInt256(%s), 'UInt%d')", number, t.Bits)
	default:
		return fmt.Sprintf("accurateCastOrNull(toInt256(%s), 'Int%d')", number, t.Bits)
	}
}

// NotAmong implements dialects.Dialect. A list is cast to the type of what is looked up in it, so that must be as fine
// and reach as far as the literals do.
func (d Dialect) NotAmong(value dialects.Operand, listed []dialects.Listed) string {
	switch t := value.Type; {
	case t.Kind == schema.Float && slices.ContainsFunc(listed, func(l dialects.Listed) bool { return l.Text == "0" }):
		// A set tells the two zeros apart.
		listed = append(slices.Clip(listed), dialects.Listed{Text: "-0", SQL: d.Literal("-0.0", t)})
	case t.IsFinerThanMicros():
	case t.Kind == schema.Time:
		value.SQL = "toTime64(" + value.SQL + ", 6)"
	case t.Kind.IsInstant():
		value.SQL = "toDateTime64(" + value.SQL + ", 6, 'UTC')"
	}
	return d.Standard.NotAmong(value, listed)
}

// Sum implements dialects.Dialect. A sum wraps around silently here, so it is taken in a wider type.
func (Dialect) Sum(value dialects.Operand) string {
	scale, _ := value.Type.Param(1)
	precision, _ := value.Type.Param(0)
	switch {
	case value.Type.Kind == schema.Integer && value.Type.Bits <= 64:
		return "SUM(toInt128(" + value.SQL + "))"
	case value.Type.Kind == schema.Integer && value.Type.Bits == 128:
		return "SUM(toInt256(" + value.SQL + "))"
	case value.Type.Kind == schema.Decimal && precision > 18:
		return fmt.Sprintf("SUM(toDecimal256(%s, %d))", value.SQL, scale)
	}
	return "SUM(" + value.SQL + ")"
}

// IsNull implements dialects.Dialect. The server would answer by a type that is only declared, as a view's is. Arrays and
// their like cannot be Nullable in any table.
func (d Dialect) IsNull(value dialects.Operand) string {
	kind := value.Type.Kind
	if value.DeclaredNotNull && (kind.IsNumber() || kind.IsText() || kind.IsInstant() || kind == schema.Time || kind == schema.Boolean) {
		value.SQL = "toNullable(" + value.SQL + ")"
	}
	return d.Standard.IsNull(value)
}

// Final implements dialects.Dialect.
func (Dialect) Final(relation string) string { return relation + " FINAL" }
