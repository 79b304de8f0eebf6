// Package postgres is the dialect of PostgreSQL 14 and later.
package postgres

import (
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Dialect spells SQL for PostgreSQL.
type Dialect struct {
	dialects.Standard
	// Encoding is the database's server_encoding. The zero value stands for UTF8.
	Encoding string
}

var _ dialects.Dialect = Dialect{}

// Name implements dialects.Dialect.
func (Dialect) Name() string { return "postgres" }

// Syntax implements dialects.Dialect.
func (Dialect) Syntax() dialects.Syntax {
	return dialects.Syntax{
		Tables: schema.FoldsLower, Columns: schema.FoldsLower,
		Strings: []dialects.Quotes{dialects.SingleQuotes, dialects.EscapeString}, Names: []dialects.Quotes{dialects.DoubleQuotes},
		DollarQuotes: true, DollarTags: true, NestedComments: true,
		MaxColumns: 1600, MaxBytes: 16 << 20,
	}
}

// rowType is the Variant of a composite type.
const rowType = "standard row"

var (
	// text and varchar hold and compare alike. citext ignores case, and name cuts a long value short.
	plainText = schema.Meaning{Name: "string", Variant: "text"}
	micro     = []string{"6"}
	types     = schema.Vocabulary{
		"text": plainText, "varchar": plainText, "character varying": plainText,
		"citext":                      {Name: "string", Variant: "citext"},
		"name":                        {Name: "string", Variant: "name"},
		"record":                      {Name: "struct", Variant: rowType},
		"smallserial":                 {Name: "smallint"},
		"serial":                      {Name: "integer"},
		"bigserial":                   {Name: "bigint"},
		"time without time zone":      {Name: "time", Defaults: micro},
		"timestamp without time zone": {Name: "timestamp", Defaults: micro},
		"timestamp with time zone":    {Name: "timestamptz", Defaults: micro},
	}
)

// Types implements dialects.Dialect.
func (Dialect) Types() schema.Vocabulary { return types }

// String implements dialects.Dialect. E'...' means the same whatever standard_conforming_strings says.
func (d Dialect) String(text string) string {
	if strings.ContainsAny(text, "\\\r\n") {
		return dialects.EscapeString.Enclose(text)
	}
	return d.Standard.String(text)
}

// Text implements dialects.Dialect. It casts citext too, whose operators ignore case.
func (Dialect) Text(value dialects.Operand) string {
	if value.Type.Kind == schema.Text && value.Type.Variant != "citext" {
		return value.SQL
	}
	return "CAST(" + value.SQL + " AS text)"
}

// ExactText implements dialects.Dialect.
func (d Dialect) ExactText(value dialects.Operand) string { return d.Text(value) + ` COLLATE "C"` }

// Collate implements dialects.Dialect. Only the default collation gives way to another.
func (Dialect) Collate(a, b dialects.Operand) (string, string) {
	if a.Collation == "" || b.Collation == "" || a.Collation == b.Collation {
		return a.SQL, b.SQL
	}
	return a.SQL + " COLLATE " + b.Collation, b.SQL
}

// Length implements dialects.Dialect.
func (d Dialect) Length(text string) string {
	if !d.countsCharacters() {
		return "length(" + asUTF8(text) + ", 'UTF8')"
	}
	return d.Standard.Length(text)
}

// Elements implements dialects.Dialect. array_length is NULL for an empty array.
func (Dialect) Elements(array string) string {
	return "COALESCE(array_length(" + array + ", 1), cardinality(" + array + "))"
}

// IsNull implements dialects.Dialect. Of a row, IS NULL would ask about the members.
func (d Dialect) IsNull(value dialects.Operand) string {
	if value.Type.Variant == rowType {
		return value.SQL + " IS NOT DISTINCT FROM NULL"
	}
	return d.Standard.IsNull(value)
}

// IsNotNull implements dialects.Dialect.
func (d Dialect) IsNotNull(value dialects.Operand) string {
	if value.Type.Variant == rowType {
		return value.SQL + " IS DISTINCT FROM NULL"
	}
	return d.Standard.IsNotNull(value)
}

// IsNaN implements dialects.Dialect. Here a numeric can be NaN too.
func (d Dialect) IsNaN(value dialects.Operand) string {
	switch value.Type.Kind {
	case schema.Float, schema.Decimal:
		return value.SQL + " = 'NaN'"
	case schema.Unknown:
		return d.Text(value) + " = 'NaN'"
	default:
		return ""
	}
}

// Micros implements dialects.Dialect.
func (Dialect) Micros(value dialects.Operand, _ bool) string {
	return "EXTRACT(EPOCH FROM " + value.SQL + ") * 1000000"
}
