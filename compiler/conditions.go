package compiler

import (
	"strings"

	"github.com/assay-sql/assay/schema"
)

// allOf joins conditions with AND, leaving out empty ones.
func allOf(conditions ...string) string {
	return strings.Join(nonEmpty(conditions), " AND ")
}

// anyOf joins conditions with OR, leaving out empty ones. The result is safe to join with AND.
func anyOf(conditions ...string) string {
	conditions = nonEmpty(conditions)
	if len(conditions) > 1 {
		return "(" + strings.Join(conditions, " OR ") + ")"
	}
	return strings.Join(conditions, "")
}

// anyNull is true for a row with a NULL in one of the columns.
func (r *round) anyNull(columns ...column) string {
	return anyOf(spellEach(columns, r.Dialect.IsNull)...)
}

// noneNull is true for a row with a value in each of the columns.
func (r *round) noneNull(columns ...column) string {
	return allOf(spellEach(columns, r.Dialect.IsNotNull)...)
}

// isAbsent is true where a column has no value, not even an invalid one.
func (r *round) isAbsent(c column) string {
	value := c.original()
	value.DeclaredNotNull = c.stored != nil && c.stored.Nullability == schema.NotNull
	return r.Dialect.IsNull(value)
}
