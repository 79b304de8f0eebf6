// Package mysql is the dialect of MySQL 8 and later, and of MariaDB.
//
// One text serves both. Where they differ it holds a comment that only one of them runs: /*!80000 ... */ is MySQL's,
// and /*M! ... */ is MariaDB's.
package mysql

import (
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Dialect spells SQL for MySQL and MariaDB.
type Dialect struct {
	dialects.Standard
	// Tables is how the server's lower_case_table_names has it resolve names. The zero value is Linux's default.
	Tables schema.Folding
	// MariaDB changes what the type json means, and none of the SQL.
	MariaDB bool
}

var _ dialects.Dialect = Dialect{}

// Name implements dialects.Dialect.
func (Dialect) Name() string { return "mysql" }

// Syntax implements dialects.Dialect. MaxBytes keeps within the smallest default of max_allowed_packet.
func (d Dialect) Syntax() dialects.Syntax {
	return dialects.Syntax{
		Tables: d.Tables, Columns: schema.CaseBlind,
		Strings: []dialects.Quotes{stringQuotes},
		// Read as a string, "id" IS NOT NULL would pass every row. It is a name, as on every other engine.
		Names:        []dialects.Quotes{dialects.Backticks, {Open: `"`, Close: `"`, Doubled: true, Rewritten: true}},
		LineComments: []string{"#"},
		MaxColumns:   1000, MaxBytes: 8 << 20,
	}
}

// Types implements dialects.Dialect.
func (d Dialect) Types() schema.Vocabulary {
	if d.MariaDB {
		return mariaDBTypes()
	}
	return types()
}

// String implements dialects.Dialect. assay's sessions turn NO_BACKSLASH_ESCAPES off. A quote is doubled all the
// same, so that text stays within its quotes wherever it is pasted.
func (Dialect) String(text string) string { return stringQuotes.Enclose(text) }

var stringQuotes = dialects.SingleQuotes.WithBackslash()

// Literal implements dialects.Dialect.
func (d Dialect) Literal(value string, t schema.Type) string {
	switch t.Kind {
	case schema.Float:
		// A FLOAT is compared as a double, and only a number with an exponent is read as one.
		number, _ := strconv.ParseFloat(value, t.Bits)
		return strconv.FormatFloat(number, 'e', -1, 64)
	case schema.TimestampTZ:
		return "CONVERT_TZ(TIMESTAMP '" + value + "', '+00:00', @@time_zone)"
	default:
		return d.Standard.Literal(value, t)
	}
}

// Text implements dialects.Dialect.
func (Dialect) Text(value dialects.Operand) string {
	switch {
	case value.Type.Kind == schema.Binary:
		return "HEX(" + value.SQL + ")"
	case value.Type.Name == "bit":
		return "CONVERT(" + value.SQL + " + 0 USING utf8mb4)"
	case value.Type.Kind == schema.Text, value.Type.Kind == schema.FixedText:
		return value.SQL
	case value.Type.Kind.IsText():
		// CONVERT would impose a collation, where an enum has its own and a UUID takes that of what it is compared with.
		return "CONCAT(" + value.SQL + ")"
	default:
		return "CONVERT(" + value.SQL + " USING utf8mb4)"
	}
}

// ExactText implements dialects.Dialect. The utf8mb4_bin that both servers have ignores trailing spaces.
func (d Dialect) ExactText(value dialects.Operand) string {
	text := d.Text(value)
	if value.Type.Kind.IsText() {
		text = "CONVERT(" + value.SQL + " USING utf8mb4)"
	}
	return text + " COLLATE /*!80000 utf8mb4_0900_bin */ /*M! utf8mb4_nopad_bin */"
}

// Collate implements dialects.Dialect. The server itself prefers a binary collation, and UTF-8 to a smaller character
// set. Two other character sets share no collation, so they are compared exactly.
func (d Dialect) Collate(a, b dialects.Operand) (string, string) {
	aSet, _, _ := strings.Cut(a.Collation, "_")
	bSet, _, _ := strings.Cut(b.Collation, "_")
	isBinary := func(text dialects.Operand) bool { return strings.HasSuffix(text.Collation, "_bin") }
	switch {
	case a.Collation == b.Collation, aSet == "", bSet == "":
	case aSet == bSet && isBinary(a) == isBinary(b):
		return a.SQL + " COLLATE " + b.Collation, b.SQL
	case aSet != bSet && !holdsAllOf(aSet, bSet) && !holdsAllOf(bSet, aSet):
		return d.ExactText(a), d.ExactText(b)
	}
	return a.SQL, b.SQL
}

// holdsAllOf reports whether the server converts the other character set to this one unasked.
func holdsAllOf(set, other string) bool {
	isUnicode := strings.HasPrefix(other, "utf") || other == "ucs2"
	return strings.HasPrefix(set, "utf8") && !isUnicode || set == "utf8mb4" && strings.HasPrefix(other, "utf8")
}

// Length implements dialects.Dialect. Plain LENGTH counts bytes.
func (Dialect) Length(text string) string { return "CHAR_LENGTH(" + text + ")" }

// Elements implements dialects.Dialect.
func (Dialect) Elements(string) string { return "" }

// Matches implements dialects.Dialect, in what MySQL's ICU and MariaDB's PCRE read alike.
func (d Dialect) Matches(text string, re *syntax.Regexp) (string, error) {
	pattern, err := dialects.Perl().Print(re)
	return "(" + text + " REGEXP " + d.String(pattern) + ")", err
}

// IsNaN implements dialects.Dialect. No number can be NaN here, but the zero date is its like on the calendar:
// it is not NULL, and lies within no range.
func (Dialect) IsNaN(value dialects.Operand) string {
	if !value.Type.Kind.IsInstant() {
		return ""
	}
	return value.SQL + " < DATE '0001-01-01'"
}

// Micros implements dialects.Dialect.
func (Dialect) Micros(value dialects.Operand, _ bool) string {
	instant := value.SQL
	switch value.Type.Kind {
	case schema.Time:
		instant = "TIMESTAMP(DATE '1970-01-01', " + instant + ")"
	case schema.TimestampTZ:
		instant = "CONVERT_TZ(" + instant + ", @@time_zone, '+00:00')"
	}
	return "TIMESTAMPDIFF(MICROSECOND, DATE '1970-01-01', " + instant + ")"
}

// Truncate implements dialects.Dialect.
func (Dialect) Truncate(number string, decimals int) string {
	return fmt.Sprintf("TRUNCATE(%s, %d)", number, decimals)
}

// Cast implements dialects.Dialect. CAST has names of its own for types.
func (Dialect) Cast(number string, t schema.Type) string {
	name := "SIGNED"
	switch {
	case t.Kind == schema.Float:
		name = "DOUBLE"
	case t.Kind == schema.Decimal:
		name = "DECIMAL(" + strings.Join(t.Params, ",") + ")"
	case t.Unsigned:
		name = "UNSIGNED"
	}
	return "CAST(" + number + " AS " + name + ")"
}

// NotAmong implements dialects.Dialect. MySQL misses times in a list whose decimals differ.
func (d Dialect) NotAmong(value dialects.Operand, listed []dialects.Listed) string {
	if value.Type.Kind == schema.Time {
		return value.SQL + " <> " + dialects.JoinListed(listed, " AND "+value.SQL+" <> ")
	}
	return d.Standard.NotAmong(value, listed)
}

// Sum implements dialects.Dialect. Integers are added up as decimals, and floats as doubles. Adding 0e0 keeps the
// sum of a FLOAT(7,2) from being rounded to two decimals.
func (Dialect) Sum(value dialects.Operand) string {
	if value.Type.Kind == schema.Float {
		return "SUM(" + value.SQL + " + 0e0)"
	}
	return "SUM(" + value.SQL + ")"
}
