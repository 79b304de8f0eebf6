package dialects

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/schema"
)

// Standard spells things as most engines do. A dialect embeds it and overrides what differs. No method here calls
// another, since it would not reach the dialect's own.
type Standard struct{}

// Syntax has 'strings', "names", and limits that every engine so far meets.
func (Standard) Syntax() Syntax {
	return Syntax{Strings: []Quotes{SingleQuotes}, Names: []Quotes{DoubleQuotes}, MaxColumns: 250, MaxBytes: 100_000}
}

// Types knows the spellings that engines share.
func (Standard) Types() schema.Vocabulary { return nil }

// Tuning takes the catalog's word for what the engine enforces, and no other shortcut.
func (Standard) Tuning() Tuning {
	return Tuning{ProveKeys: true, ProveNotNull: true, LargeTable: 50_000}
}

// Describe trusts the catalog, which works a view's columns out anew, and shows none if it cannot.
func (Standard) Describe(_ Ask, table *schema.Table) error {
	if table.Kind == schema.Computed && len(table.Columns) == 0 {
		return errors.New("the catalog shows none of its columns: a table that it reads may have changed or be gone")
	}
	return nil
}

// ConfirmRows has nothing to ask.
func (Standard) ConfirmRows(Ask, Read) error { return nil }

// ProveAllColumns selects them all.
func (Standard) ProveAllColumns(table string) string {
	return Select{Columns: []string{"*"}, From: table, Where: []string{Never}}.SQL()
}

// Limit is LIMIT.
func (Standard) Limit(query Select, rows int) Select {
	query.Suffix = "LIMIT " + strconv.Itoa(rows)
	return query
}

// With names the rows in a WITH clause, so that the query may use that name as it would a table's.
func (Standard) With(rows Select, query func(relation string) (string, error)) (string, error) {
	const name = "assay_rows"
	value, err := query(name)
	return Bracket("WITH " + name + " AS " + rows.Bracketed() + Break + "SELECT " + value), err
}

// Final has nothing to merge.
func (Standard) Final(relation string) string { return relation }

// Alias replaces only what some engine refuses even in quotes. The compiler's aliases hold a colon, and so hide no column.
func (Standard) Alias(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > 0xFFFF {
			return ' '
		}
		return r
	}, text)
}

// Comment starts with two dashes.
func (Standard) Comment(text string) string { return Comment(text) }

// Meanings changes nothing.
func (Standard) Meanings(tokens []Token) [][]Token { return [][]Token{tokens} }

// String doubles single quotes.
func (Standard) String(text string) string { return SingleQuotes.Enclose(text) }

// Literal gives times their type's keyword, and casts floats from text so that they round as the column's did.
func (Standard) Literal(value string, t schema.Type) string {
	switch t.Kind {
	case schema.Boolean:
		return strings.ToUpper(value)
	case schema.Float:
		if t.Bits == 32 {
			return "CAST('" + value + "' AS REAL)"
		}
		return "CAST('" + value + "' AS DOUBLE PRECISION)"
	case schema.Date:
		return "DATE '" + value + "'"
	case schema.Time:
		return "TIME '" + value + "'"
	case schema.Timestamp:
		return "TIMESTAMP '" + value + "'"
	case schema.TimestampTZ:
		return "TIMESTAMP WITH TIME ZONE '" + value + "+00:00'"
	default:
		return value
	}
}

// Text casts what is not text already.
func (Standard) Text(value Operand) string {
	if value.Type.Kind == schema.Text && value.Type.Name == "string" {
		return value.SQL
	}
	return "CAST(" + value.SQL + " AS VARCHAR)"
}

// Collate leaves the choice to the engine.
func (Standard) Collate(a, b Operand) (string, string) { return a.SQL, b.SQL }

// Length is LENGTH.
func (Standard) Length(text string) string { return "LENGTH(" + text + ")" }

// Elements is CARDINALITY.
func (Standard) Elements(array string) string { return "cardinality(" + array + ")" }

// Truncate is TRUNC.
func (Standard) Truncate(number string, decimals int) string {
	return fmt.Sprintf("TRUNC(%s, %d)", number, decimals)
}

// Cast takes the type as the catalog spells it.
func (Standard) Cast(number string, t schema.Type) string {
	return "CAST(" + number + " AS " + t.Raw + ")"
}

// IsNull is IS NULL.
func (Standard) IsNull(value Operand) string { return value.SQL + " IS NULL" }

// IsNotNull is IS NOT NULL.
func (Standard) IsNotNull(value Operand) string { return value.SQL + " IS NOT NULL" }

// NotTrue does without IS NOT TRUE, which several engines lack.
func (Standard) NotTrue(condition string) string { return "NOT COALESCE(" + condition + ", FALSE)" }

// NotAmong is NOT IN.
func (Standard) NotAmong(value Operand, listed []Listed) string {
	return value.SQL + " NOT IN (" + JoinListed(listed, ", ") + ")"
}

// JoinListed joins the literals of a list.
func JoinListed(listed []Listed, separator string) string {
	literals := make([]string, len(listed))
	for i, value := range listed {
		literals[i] = value.SQL
	}
	return strings.Join(literals, separator)
}

// Count is COUNT.
func (Standard) Count(value string) string { return "COUNT(" + value + ")" }

// Sum is for engines that widen integers and decimals by themselves.
func (Standard) Sum(value Operand) string {
	if value.Type.Kind == schema.Float {
		return "SUM(CAST(" + value.SQL + " AS DOUBLE PRECISION))"
	}
	return "SUM(" + value.SQL + ")"
}

// HideKey hides nothing.
func (Standard) HideKey(column Operand) string { return column.SQL }

// InSet is IN.
func (Standard) InSet(key []string, set Select) string { return Tuple(key) + " IN " + set.Bracketed() }

// NotInSet is NOT EXISTS. It renames the set's columns, so that the key's need no alias on their table. That keeps a
// self-reference right, and lets a user's where go on naming the table.
func (Standard) NotInSet(key []string, set Select, aliases []string) (condition string, isJoin bool) {
	var renamed, equal []string
	for i, alias := range aliases {
		renamed = append(renamed, set.Columns[i]+" AS "+alias)
		equal = append(equal, alias+" = "+key[i])
	}
	matching := Select{Columns: []string{"1"}, From: set.Selecting(renamed...).As("assay_parent"), Where: equal}
	return "NOT EXISTS " + matching.Bracketed(), true
}

// Hash has none to offer.
func (Standard) Hash([]Operand) (string, bool) { return "", false }

// LowBits uses the operator &.
func (Standard) LowBits(integer string, n int) string {
	return fmt.Sprintf("(%s & %d)", integer, 1<<n-1)
}

// HashBy is Dialect.Hash for an engine with one function that takes all of a key's columns.
func HashBy(function string, key []Operand, hashesAlike func(Operand) bool) (string, bool) {
	columns := make([]string, len(key))
	for i, column := range key {
		if !hashesAlike(column) {
			return "", false
		}
		columns[i] = column.SQL
	}
	return function + "(" + strings.Join(columns, ", ") + ")", true
}
