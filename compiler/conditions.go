package compiler

import (
	"slices"
	"strings"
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
func anyNull(columns []column) string { return anyOf(suffixed(columns, " IS NULL")...) }

// noneNull is true for a row with a value in each of the columns.
func noneNull(columns []column) string { return allOf(suffixed(columns, " IS NOT NULL")...) }

func suffixed(columns []column, suffix string) []string {
	conditions := sqlOf(columns)
	for i := range conditions {
		conditions[i] += suffix
	}
	return conditions
}
