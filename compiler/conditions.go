package compiler

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/schema"
)

const never = "1 = 0"

// allOf joins conditions with AND, leaving out empty ones.
func allOf(conditions ...string) string {
	return strings.Join(nonEmpty(conditions), " AND ")
}

// anyOf joins conditions with OR, leaving out empty ones. The result is safe to join with AND.
func anyOf(conditions ...string) string {
	if conditions = nonEmpty(conditions); len(conditions) > 1 {
		return "(" + strings.Join(conditions, " OR ") + ")"
	}
	return strings.Join(conditions, "")
}

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
}

// anyNull is true for a row with a NULL in one of the columns.
func anyNull(columns []column) string { return anyOf(testEach(columns, column.isNull)...) }

// noneNull is true for a row with a value in each of the columns.
func noneNull(columns []column) string { return allOf(testEach(columns, column.isNotNull)...) }

func testEach(columns []column, test func(column, string) string) []string {
	conditions := make([]string, len(columns))
	for i, c := range columns {
		conditions[i] = test(c, c.SQL)
	}
	return conditions
}

// isNull tests an expression that reads the column. Of a standard row type, IS NULL would ask about the members.
func (c column) isNull(sql string) string {
	if c.Type.Variant == schema.StandardRow {
		return sql + " IS NOT DISTINCT FROM NULL"
	}
	return sql + " IS NULL"
}

func (c column) isNotNull(sql string) string {
	if c.Type.Variant == schema.StandardRow {
		return sql + " IS DISTINCT FROM NULL"
	}
	return sql + " IS NOT NULL"
}
