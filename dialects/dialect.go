// Package dialects describes how engines spell things. A dialect only returns strings: it holds no driver and no
// strategy. Each engine's package embeds Standard and states how it differs.
package dialects

import (
	"regexp/syntax"

	"github.com/assay-sql/assay/schema"
)

// Dialect is what every engine must be able to say. The optional interfaces add shortcuts and special abilities.
type Dialect interface {
	// Name is the engine's name, as in --dialect.
	Name() string
	Syntax() Syntax
	// Types gives meaning to the spellings of types, in a contract and in the catalog alike.
	Types() schema.Vocabulary
	// CatalogQuery lists the columns of the tables asked for, in the layout that ReadCatalog documents.
	CatalogQuery(Lookup) (string, error)
	Inspector

	// Standardize rewrites the tokens of a user's SQL, where the engine would put a value in place of a NULL.
	Standardize([]Token) []Token

	// String quotes text as a literal.
	String(text string) string
	// Literal spells a value so that comparing it with a column of type t is exact. The value is a plain decimal
	// that t can hold, true or false, 2006-01-02, 15:04:05.999999, or those two with a space between, in UTC.
	Literal(value string, t schema.Type) string
	// Text reads a value of any type as text.
	Text(Operand) string
	// ExactText is Text that compares byte for byte, whatever the collation.
	ExactText(Operand) string
	// ListTexts returns an ExactText, and literals of values, in forms that NotAmong can compare.
	ListTexts(text string, values []string, quote func(string) string) (compared string, literals []string)
	// Collate gives two texts one collation, the second's, if the engine would refuse to choose between theirs.
	Collate(a, b Operand) (string, string)
	// Length counts the characters of an ExactText.
	Length(text string) string
	// Matches is true where Go's regexp would find re in an ExactText. What the engine cannot express is an error.
	Matches(text string, re *syntax.Regexp) (string, error)
	// IsNaN tests a number for NaN. It returns "" for a type that has none.
	IsNaN(Operand) string
	// Micros gives a date or timestamp as microseconds since 1970 in UTC, and a time as those since midnight.
	// The number has a fraction if the type is finer. One without a zone counts as UTC.
	// With wallClock it must be read as the engine displays it.
	Micros(value Operand, wallClock bool) string
	// Truncate drops an exact number's decimals past the given count.
	Truncate(number string, decimals int) string
	// Cast gives a number as a double, or an exact one as an integer or decimal type that can hold it.
	Cast(number string, t schema.Type) string
	// NotAmong is true for a value that equals none of the literals, of which there may be thousands. For NULL it may be
	// anything.
	NotAmong(value Operand, literals []string) string
	// Sum adds numbers up without overflowing, and floats in double precision.
	Sum(Operand) string
}

// Operand is an SQL expression together with what is known of its values.
type Operand struct {
	SQL string
	// Type has the kind Unknown when there is no catalog at hand and the contract does not say.
	Type schema.Type
	// Collation is as in schema.Column.
	Collation string
}

// FinalReader is an engine whose tables may collapse rows.
type FinalReader interface {
	// Final reads a relation as if all its rows had been merged.
	Final(relation string) string
}

// SetTester is an engine that tests membership of a subquery by hashing it once, even inside an aggregate.
// Foreign keys then share the table's scan, where others need NOT EXISTS in a query of their own.
type SetTester interface {
	// InSet is true if key, which holds no NULL, is among the rows of set, which hold none either.
	InSet(key []string, set Select) string
}

// Transcoder is an engine that refuses a whole statement for one character that the database's encoding lacks.
type Transcoder interface {
	// Legible replaces such characters in a comment or an alias.
	Legible(text string) string
}

// KeyHider is an engine whose optimiser may trust a declared key that nothing enforces.
type KeyHider interface {
	// HideKey returns an expression that is equal exactly where the column is, but that no constraint speaks of.
	HideKey(Operand) string
}

// NullReader is an engine that answers IS NULL from a column's type without reading it, even where the type is only
// declared.
type NullReader interface {
	// ReadForNulls returns an expression that is NULL where the column is, and that has to be read.
	ReadForNulls(Operand) string
}

// ColumnProver is an engine on which SELECT * leaves some kinds of column out, and so needs no right to them.
type ColumnProver interface {
	// ProveAllColumns returns a whole statement that reads no row of the table, and that is denied to a login
	// from which any column is hidden. Its answer is discarded.
	ProveAllColumns(table string) string
}
