package dialects

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/schema"
)

// Lookup asks for some tables of one schema. An empty Catalog or Schema means the connection's own.
type Lookup struct {
	Catalog, Schema schema.Part
	// Tables is empty to ask for all of them.
	Tables []schema.Part
}

// CatalogRequest is a Lookup, with what Standard cannot ask of the dialect that embeds it.
type CatalogRequest struct {
	Lookup
	// SQL is the dialect's CatalogQuery.
	SQL string
	// Types are the dialect's.
	Types schema.Vocabulary
}

// NameIn is the condition that a catalog's column holds a name which one of the parts could stand for.
// It is "" if there are no parts.
func NameIn(d Dialect, column string, parts ...schema.Part) string {
	folding := d.Syntax().Tables
	var spellings []string
	for _, part := range parts {
		if folding == schema.CaseBlind {
			spellings = append(spellings, "LOWER("+d.String(part.Text)+")")
		} else {
			spellings = append(spellings, d.String(part.Text), d.String(folding.Fold(part)))
		}
	}
	if folding == schema.CaseBlind {
		column = "LOWER(" + column + ")"
	}
	slices.Sort(spellings)
	spellings = slices.Compact(spellings)
	switch len(spellings) {
	case 0:
		return ""
	case 1:
		return column + " = " + spellings[0]
	default:
		return column + " IN (" + strings.Join(spellings, ", ") + ")"
	}
}

// The columns of a catalog query.
const (
	catalogName = iota
	schemaName
	tableName
	tableKind
	estimatedRows
	columnName
	columnType
	heldType
	nullability
	collated
	keyIDs
	columnGrants
	catalogWidth
	// answerRows is optional.
	answerRows = catalogWidth
)

var (
	tableKinds    = map[string]schema.TableKind{"stored": schema.Stored, "computed": schema.Computed, "collapsing": schema.Collapsing}
	nullabilities = map[string]schema.Nullability{
		"undeclarable": schema.Undeclarable, "nullable": schema.Nullable, "not null": schema.NotNull, "never null": schema.NeverNull,
	}
)

// ReadCatalog sends the one query. Its answer has one row for each column, a table's columns in their order:
//
//  1. the catalog's name, or "" if queries do not name it
//  2. the schema's name
//  3. the table's name
//  4. 'stored', 'computed' or 'collapsing' (see schema.TableKind), then any schema.Table.Engine and
//     'derived' if schema.Table.Derived, each after a space
//  5. an estimate of the number of rows, or ""
//  6. the column's name, or "" for a table with no columns
//  7. its type, as a contract would spell it
//  8. the type of its values, if that is another
//  9. 'undeclarable', 'nullable', 'not null' or 'never null' (see schema.Nullability)
//  10. the collation's name as SQL spells it, 'collated' if that is not known, or "" for none
//  11. the enforced unique keys that the column is part of, as any ids joined by commas
//  12. 'partial' if the login is granted only some columns and the catalog leaves out the others, 'unknown' if the
//     catalog cannot tell whether it does, else ""
//  13. the number of rows in the answer, only where a driver may take an answer that was cut short for a whole one
func (Standard) ReadCatalog(request CatalogRequest, ask Ask) ([]*schema.Table, error) {
	rows, err := ask(request.SQL)
	if err != nil {
		return nil, err
	}
	return readColumns(request.Types, rows)
}

func readColumns(types schema.Vocabulary, rows [][]string) ([]*schema.Table, error) {
	type keyID struct {
		table *schema.Table
		id    string
	}
	var tables []*schema.Table
	byName, keyIndex := map[schema.Name]*schema.Table{}, map[keyID]int{}
	readType := memoized(types.Read)
	for _, row := range rows {
		switch counted := len(row) == answerRows+1; {
		case counted && row[answerRows] != strconv.Itoa(len(rows)):
			return nil, fmt.Errorf("the catalog's answer was cut short: %d of its %s rows arrived", len(rows), row[answerRows])
		case !counted && len(row) != catalogWidth:
			return nil, fmt.Errorf("the catalog query gave %d columns, not %d", len(row), catalogWidth)
		}
		name := schema.Name{Catalog: row[catalogName], Schema: row[schemaName], Table: row[tableName]}
		table := byName[name]
		if table == nil {
			estimate, _ := strconv.ParseFloat(row[estimatedRows], 64)
			kind, derived := strings.CutSuffix(row[tableKind], " derived")
			kind, engine, _ := strings.Cut(kind, " ")
			table = &schema.Table{Name: name, Kind: tableKinds[kind], Engine: engine, Derived: derived, EstimatedRows: int64(max(estimate, 0))}
			table.MayHideColumns, table.GrantsUnknown = row[columnGrants] == "partial", row[columnGrants] == "unknown"
			byName[name] = table
			tables = append(tables, table)
		}
		if row[columnName] == "" {
			continue
		}
		column := schema.Column{
			Name: row[columnName], Type: readType(row[columnType]),
			Nullability: nullabilities[row[nullability]], Collation: row[collated],
		}
		column.Holds = column.Type
		if row[heldType] != "" {
			column.Holds = readType(row[heldType])
		}
		table.Columns = append(table.Columns, column)
		for id := range strings.FieldsFuncSeq(row[keyIDs], func(r rune) bool { return r == ',' }) {
			i, known := keyIndex[keyID{table, id}]
			if !known {
				i = len(table.Keys)
				keyIndex[keyID{table, id}] = i
				table.Keys = append(table.Keys, nil)
			}
			table.Keys[i] = append(table.Keys[i], column.Name)
		}
	}
	return tables, nil
}

// memoized pays because a schema has thousands of columns and a handful of types.
func memoized(read func(string) schema.Type) func(string) schema.Type {
	known := map[string]schema.Type{}
	return func(text string) schema.Type {
		if _, ok := known[text]; !ok {
			known[text] = read(text)
		}
		return known[text]
	}
}
