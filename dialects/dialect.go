// Package dialects describes how engines spell things. A dialect only returns strings: it holds no driver and no
// strategy. Each engine's package embeds Standard and states how it differs.
package dialects

import (
	"regexp/syntax"

	"github.com/assay-sql/assay/schema"
)

// Dialect is all that the compiler asks of an engine. Standard has a default for every method but Name, CatalogQuery,
// ExactText, Matches, IsNaN and Micros, where a guess could pass bad data.
type Dialect interface {
	// Name is the engine's name, as in --dialect.
	Name() string
	Syntax() Syntax
	// Types gives meaning to the spellings of types, in a contract and in the catalog alike.
	Types() schema.Vocabulary
	// Tuning turns shortcuts on.
	Tuning() Tuning

	// The catalog.

	// CatalogQuery is the first statement that looks tables up, and the one that is shown for review.
	CatalogQuery(Lookup) (string, error)
	// ReadCatalog looks the tables up, with that statement and any others that it takes.
	ReadCatalog(CatalogRequest, Ask) ([]*schema.Table, error)
	// Describe brings a table's columns up to date, where the catalog keeps a view's as they once were. It returns an
	// error if the view no longer fits its tables. It asks nothing about an ordinary table.
	Describe(ask Ask, table *schema.Table) error
	// ConfirmRows returns an error if a query would miss rows and say nothing, as under a row policy or on a replica
	// that lags. It is not needed where the engine's own answer tells.
	ConfirmRows(ask Ask, read Read) error
	// ProveAllColumns returns a statement that reads no row of a table, and that is denied to a login from which any
	// column is hidden. Its answer is discarded.
	ProveAllColumns(table string) string

	// Statements.

	// Limit keeps the first rows of a query, which has no columns yet.
	Limit(query Select, rows int) Select
	// With returns a user's query, in brackets, over some rows. query is given what names them in a FROM clause.
	With(rows Select, query func(relation string) (string, error)) (string, error)
	// Final reads a table that collapses rows as if it had merged them all.
	Final(relation string) string
	// Alias makes text legal as the name of an answer's column, which is then quoted. Digits must stay as they are.
	// The name must not hide a column of the table.
	Alias(text string) string
	// Comment writes text, whatever it holds, as one line of comment.
	Comment(text string) string
	// Meanings rewrites a user's SQL to mean what it does in standard SQL. If it may have been written for the engine's
	// own meaning, that follows, and a check must hold under both.
	Meanings([]Token) [][]Token

	// Values.

	// String quotes text as a literal.
	String(text string) string
	// Literal spells a value so that comparing it with a column of type t is exact. The value is a plain decimal
	// that t can hold, true or false, 2006-01-02, 15:04:05.999999, or those two with a space between, in UTC.
	Literal(value string, t schema.Type) string
	// Text reads a value of any type as text.
	Text(Operand) string
	// ExactText is Text that compares byte for byte, whatever the collation.
	ExactText(Operand) string
	// Collate gives two texts one collation, the second's, if the engine would refuse to choose between theirs.
	Collate(a, b Operand) (string, string)
	// Length counts the characters of an ExactText.
	Length(text string) string
	// Elements counts the elements of an array's outermost level, NULLs among them. It is NULL for a NULL array.
	// It returns "" if the engine has no arrays.
	Elements(array string) string
	// Micros gives a date or timestamp as microseconds since 1970 in UTC, and a time as those since midnight.
	// The number has a fraction if the type is finer. One without a zone counts as UTC.
	// With wallClock it must be read as the engine displays it.
	Micros(value Operand, wallClock bool) string
	// Truncate drops an exact number's decimals past the given count.
	Truncate(number string, decimals int) string
	// Cast gives a number as a double, or an exact one as an integer or decimal type that can hold it.
	Cast(number string, t schema.Type) string

	// Conditions.

	// IsNull and IsNotNull test the value as a whole, not its members.
	IsNull(Operand) string
	IsNotNull(Operand) string
	// IsNaN tests a number for NaN. It returns "" for a type that has none.
	IsNaN(Operand) string
	// NotTrue is true where a condition in brackets is false or NULL.
	NotTrue(condition string) string
	// Matches is true where Go's regexp would find re in an ExactText. What the engine cannot express is an error.
	Matches(text string, re *syntax.Regexp) (string, error)
	// NotAmong is true for a value that equals none of the listed ones, of which there may be thousands. For NULL it
	// may be anything. A text is an ExactText.
	NotAmong(value Operand, listed []Listed) string

	// Aggregates.

	// Count counts the values that are not NULL. The value may also be *, or start with DISTINCT.
	Count(value string) string
	// Sum adds numbers up without overflowing, and floats in double precision.
	Sum(Operand) string

	// Keys.

	// HideKey returns an expression that is equal exactly where the column is, but that no declared key speaks of. An
	// optimiser may trust such a key, though nothing enforces it.
	HideKey(Operand) string
	// InSet is true if key, which holds no NULL, is among the rows of set, which hold none either.
	InSet(key []string, set Select) string
	// NotInSet is the opposite, for a foreign key. aliases are free names, one for each column of the key.
	// isJoin is true if the condition is quick only in a WHERE clause. It must then also be true for a key with a NULL.
	NotInSet(key []string, set Select, aliases []string) (condition string, isJoin bool)
	// Hash gives a 64-bit integer, by which a key that does not fit into memory is split. It returns false unless keys
	// that GROUP BY finds equal are certain to hash alike.
	Hash(key []Operand) (string, bool)
	// LowBits keeps the n low bits of an integer, as a number that is never negative.
	LowBits(integer string, n int) string
}

// Operand is an SQL expression together with what is known of its values.
type Operand struct {
	SQL string
	// Type has the kind Unknown when there is no catalog at hand and the contract does not say.
	Type schema.Type
	// Collation is as in schema.Column.
	Collation string
	// DeclaredNotNull is true if IsNull has to read the value, though its column's type says that it cannot be NULL.
	DeclaredNotNull bool
}

// Listed is a value of a list.
type Listed struct {
	// Text is the value as Literal takes it, or the text itself. SQL is its literal.
	Text, SQL string
}
