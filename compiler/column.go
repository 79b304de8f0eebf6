package compiler

import (
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// column is a column as a check reads it: SQL whose values all have one type.
type column struct {
	dialects.Operand
	// name is as the contract spells it.
	name string
	// stored is nil when compiling for review.
	stored *schema.Column
	origin
}

func (c column) isMachineInteger() bool { return c.Type.Kind == schema.Integer && c.Type.Bits <= 64 }

func (c column) neverNull() bool { return c.stored != nil && c.stored.Nullability == schema.NeverNull }

// wrongKind fails a check that needs the column to be something else, such as "a number".
func (c column) wrongKind(wanted string) error {
	if c.untyped {
		return mismatchf("not every value of column %q is %s%s", c.name, wanted, c.hint)
	}
	return mismatchf("column %q is %s, not %s", c.name, c.Type, wanted)
}

// origin says how a column's values came by their type. It is zero for a table, which holds typed values to begin with.
type origin struct {
	// text is the value as it is written, if that differs from the column's SQL. The SQL is NULL where the text is not
	// a value of the type.
	text string
	// untyped is true if nothing declares a type, so that the values have to show one.
	untyped bool
	// hint ends a reason with the likely cause of values that have no type, or is "".
	hint string
}

// original is the value as its source holds it.
func (c column) original() dialects.Operand {
	if c.text == "" {
		return c.Operand
	}
	return dialects.Operand{SQL: c.text, Type: textType}
}

// invalid is true where a value is not of the column's type. It is "" if there can be none.
func (c column) invalid() string {
	if c.text == "" || c.untyped {
		return ""
	}
	return c.text + " IS NOT NULL AND " + c.SQL + " IS NULL"
}

func spellEach(columns []column, spell func(dialects.Operand) string) []string {
	sql := make([]string, len(columns))
	for i, c := range columns {
		sql[i] = spell(c.Operand)
	}
	return sql
}

func sqlOf(columns []column) []string {
	return spellEach(columns, func(value dialects.Operand) string { return value.SQL })
}

// withKeysHidden returns the columns in a form that no declared key speaks of, in case the engine trusts one.
func (r *round) withKeysHidden(columns []column) []string {
	return spellEach(columns, r.Dialect.HideKey)
}

func operandsOf(columns []column) []dialects.Operand {
	operands := make([]dialects.Operand, len(columns))
	for i, c := range columns {
		operands[i] = c.Operand
	}
	return operands
}
