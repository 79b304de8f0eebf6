// Package scaffold drafts contracts for tables and files that exist. Each passes on what it was drafted from.
package scaffold

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// nowhere is the position of what comes from no file.
var nowhere contract.Position

// Table is a table or a file that was found, with its contract.
type Table struct {
	*draft.Contract
	source runner.Source
	stored *schema.Table
	hasKey bool
}

// New drafts the contract that the catalog supports: columns, types, nullability and enforced keys.
func New(source runner.Source, subject draft.Subject, found runner.Description, strict bool) *Table {
	stored := found.Table
	t := &Table{Contract: &draft.Contract{Subject: subject, Strict: strict && !stored.MayHideColumns}, source: source, stored: stored}
	for _, column := range stored.Columns {
		t.Columns = append(t.Columns, describeColumn(column, found.Types))
	}
	var written [][]string
	for _, key := range stored.Keys {
		if slices.ContainsFunc(written, func(other []string) bool { return slices.Equal(key, other) }) {
			continue
		}
		kind := "unique"
		if !t.hasKey && !slices.ContainsFunc(stored.Columns, func(c schema.Column) bool { return slices.Contains(key, c.Name) && c.Nullability != schema.NeverNull }) {
			kind = "primary_key"
			t.hasKey = true
		}
		t.Add(nowhere).Names(kind, key...)
		written = append(written, key)
	}
	if len(stored.Columns) == 0 {
		t.Add(nowhere).Nest("row_count", draft.Flow(nowhere).Word("min", "0"))
	}
	return t
}

func describeColumn(column schema.Column, vocabulary schema.Vocabulary) draft.Mapping {
	entry := draft.Flow(nowhere).Text("name", column.Name)
	spelling := column.Type.Raw
	if column.Written != nil {
		entry.Remark(column.Written.Doubt)
	} else {
		spelling = spell(column.Type, vocabulary)
		if spelling == "" {
			entry.Remark("a contract cannot spell the type " + column.Type.Raw)
		}
	}
	entry.Text("type", spelling)
	switch column.Nullability {
	case schema.Nullable:
		entry.Word("nullable", "true")
	case schema.NotNull, schema.NeverNull:
		entry.Word("nullable", "false")
	}
	return entry
}

// spell returns a spelling that matches the type, or "" if there is none. It is the portable one where that
// demands exactly as much as the engine's own.
func spell(actual schema.Type, vocabulary schema.Vocabulary) string {
	resolve := func(text string) (schema.Type, bool) {
		parsed, err := schema.ParseType(text)
		resolved := vocabulary.Resolve(parsed)
		return resolved, err == nil && parsed.Validate() == nil && schema.Compare(resolved, actual) == schema.Matches
	}
	own := unwrapped(actual.Raw, vocabulary)
	exact, ok := resolve(own)
	if !ok {
		return ""
	}
	if portable, ok := resolve(portableName(exact)); ok && schema.Compare(exact, portable) == schema.Matches && len(exact.Params) == len(portable.Params) {
		return portable.Raw
	}
	return own
}

// unwrapped leaves out Nullable(...) and its kin, which are no part of the type.
func unwrapped(text string, vocabulary schema.Vocabulary) string {
	parsed, err := schema.ParseType(text)
	if err != nil || len(parsed.Fields) == 0 {
		return text
	}
	// A wrapper is the one spelling that resolves to whatever it holds.
	probe := schema.Type{Name: parsed.Name, Fields: []schema.Field{{Type: schema.Type{Name: "boolean"}}}}
	if vocabulary.Resolve(probe).Kind != schema.Boolean {
		return text
	}
	return unwrapped(parsed.Fields[len(parsed.Fields)-1].Type.Raw, vocabulary)
}

func portableName(t schema.Type) string {
	const names = "boolean smallint integer bigint decimal real double string binary date time timestamp timestamptz uuid json"
	switch {
	case t.Kind == schema.Array && len(t.Fields) == 1 && len(t.Params) == 0:
		return "array<" + portableName(t.Fields[0].Type) + ">"
	case !slices.Contains(strings.Fields(names), t.Name) || len(t.Fields) > 0:
		return ""
	case len(t.Params) == 0:
		return t.Name
	case t.Kind == schema.Text:
		return "varchar(" + t.Params[0] + ")"
	case t.Kind == schema.Decimal:
		return "decimal(" + strings.Join(t.Params, ",") + ")"
	}
	return ""
}
