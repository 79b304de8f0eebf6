// Package snowflake is the dialect of Snowflake.
package snowflake

import (
	"cmp"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Dialect spells SQL for Snowflake. It offers none of the compiler's shortcuts, since none has been measured there.
type Dialect struct {
	dialects.Standard
	// AcceptsPolicies is true if only the rows that row access policies show the role are to be checked.
	AcceptsPolicies bool
}

var _ dialects.Dialect = Dialect{}

// Name implements dialects.Dialect.
func (Dialect) Name() string { return "snowflake" }

// Syntax implements dialects.Dialect. The limits keep a statement within the 1 MB that Snowflake can retry.
func (Dialect) Syntax() dialects.Syntax {
	return dialects.Syntax{
		Tables: schema.FoldsUpper, Columns: schema.FoldsUpper,
		Strings: []dialects.Quotes{stringQuotes}, Names: []dialects.Quotes{dialects.DoubleQuotes},
		DollarQuotes: true, LineComments: []string{"//"},
		MaxColumns: 2000, MaxBytes: 800_000,
	}
}

var stringQuotes = dialects.SingleQuotes.WithBackslash()

// Before two digits, \0 would be read as the start of an octal escape. An escaped backslash is passed over.
var nulInHex = strings.NewReplacer(`\\`, `\\`, `\0`, `\x00`)

// String implements dialects.Dialect.
func (Dialect) String(text string) string { return nulInHex.Replace(stringQuotes.Enclose(text)) }

// Literal implements dialects.Dialect. What a bare TIMESTAMP means is a setting, so the type is always named in full.
func (d Dialect) Literal(value string, t schema.Type) string {
	switch t.Kind {
	case schema.Float:
		return "CAST('" + value + "' AS DOUBLE)"
	case schema.Timestamp:
		return "CAST('" + value + "' AS TIMESTAMP_NTZ)"
	case schema.TimestampTZ:
		return "CAST('" + value + "+00:00' AS TIMESTAMP_TZ)"
	case schema.Decimal, schema.Unknown:
		// Only a type without a precision, or one that is not known, lets a bound be longer than a literal may be.
		if digits := strings.Replace(strings.TrimLeft(value, "-0"), ".", "", 1); len(digits) > maxDigits {
			return "CAST('" + value + "' AS " + cmp.Or(t.Variant, "DOUBLE") + ")"
		}
	}
	return d.Standard.Literal(value, t)
}

const maxDigits = 38

// ExactText implements dialects.Dialect. The empty collation removes any that a column has or inherits.
func (d Dialect) ExactText(value dialects.Operand) string {
	return "COLLATE(" + d.Text(value) + ", '')"
}

// Elements implements dialects.Dialect.
func (Dialect) Elements(array string) string { return "ARRAY_SIZE(" + array + ")" }

// IsNaN implements dialects.Dialect. NaN equals itself here.
func (Dialect) IsNaN(value dialects.Operand) string {
	const isNaN = " = CAST('NaN' AS DOUBLE)"
	switch value.Type.Kind {
	case schema.Float:
		return value.SQL + isNaN
	case schema.Unknown:
		return "CAST(" + value.SQL + " AS DOUBLE)" + isNaN
	default:
		return ""
	}
}

// Micros implements dialects.Dialect. Only a timestamp has microseconds since the epoch here.
func (Dialect) Micros(value dialects.Operand, _ bool) string {
	instant := value.SQL
	switch value.Type.Kind {
	case schema.Date:
		instant = "CAST(" + instant + " AS TIMESTAMP_NTZ)"
	case schema.Timestamp:
		// With no catalog at hand the type is assumed, and the column may be a date or have a zone.
		if _, known := value.Type.Param(0); !known {
			instant = "CAST(" + instant + " AS TIMESTAMP_TZ)"
		}
	case schema.Time:
		instant = "TIMESTAMP_NTZ_FROM_PARTS(DATE '1970-01-01', " + instant + ")"
	}
	if value.Type.IsFinerThanMicros() {
		return "DATE_PART(EPOCH_NANOSECOND, " + instant + ") * 0.001"
	}
	return "DATE_PART(EPOCH_MICROSECOND, " + instant + ")"
}

// HideKey implements dialects.Dialect. For a key declared RELY the optimiser drops joins, GROUP BY and DISTINCT,
// though nothing enforces the key. The condition is always true, but unlike x + 0 or COALESCE(x, x) it is no identity
// that a simplifier knows. IFF keeps the column's type and collation.
func (Dialect) HideKey(column dialects.Operand) string {
	return "IFF(HASH(" + column.SQL + ") % 2 < 2, " + column.SQL + ", NULL)"
}
