package compiler

import (
	"cmp"
	"slices"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/suggest"
	"github.com/assay-sql/assay/schema"
)

var textType = schema.Portable("string")

// relation is a table as SQL names it.
type relation struct {
	// sql follows FROM. It is name with whatever says how to read the table.
	sql, name string
	// table is nil when compiling for review, or when the table is missing.
	table *schema.Table
	names []string
	// places finds a column by its exact name, since a search for each rule would take a wide table quadratic time.
	places  map[string]int
	dialect dialects.Dialect
	syntax  dialects.Syntax
	// declared stands in for the catalog when compiling for review.
	declared []contract.Column
}

func (r *round) newRelation(subject contract.Subject, found *Found, declared []contract.Column) *relation {
	rel := &relation{dialect: r.Dialect, syntax: r.syntax, declared: declared}
	if found != nil {
		rel.table = found.Table
	}
	switch ref, fold := subject.Table, r.syntax.Tables.Fold; {
	case rel.table != nil && rel.table.Staged != nil:
		rel.name = rel.table.Staged.Relation
	case rel.table != nil:
		rel.name = r.syntax.QuoteName(rel.table.Name)
	case subject.File != nil:
		rel.name = r.Dialect.String(subject.File.Path)
	default:
		rel.name = r.syntax.QuoteName(schema.Name{Catalog: fold(ref.Catalog), Schema: fold(ref.Schema), Table: fold(ref.Table)})
	}
	if rel.sql = rel.name; rel.table != nil {
		rel.names, rel.places = rel.table.ColumnNames(), map[string]int{}
		for i, name := range slices.Backward(rel.names) {
			rel.places[name] = i
		}
	}
	// The engine refuses FINAL on a stored table that collapses nothing.
	if reader, ok := r.Dialect.(dialects.FinalReader); ok && r.Spec.Final && (rel.table == nil || rel.table.Kind != schema.Stored) {
		rel.sql = reader.Final(rel.name)
	}
	return rel
}

func (r *relation) find(name string) *schema.Column {
	if i, ok := r.places[name]; ok {
		return &r.table.Columns[i]
	}
	if i := r.syntax.Columns.Find(schema.Part{Text: name}, r.names); i >= 0 {
		return &r.table.Columns[i]
	}
	return nil
}

// column finds a column. A text file's column is the text as written, unless the contract gives it a type.
func (r *relation) column(name string) (column, error) {
	c, err := r.typedColumn(name, schema.Type{})
	if err == nil && c.isInferred() {
		c.Operand = dialects.Operand{SQL: c.present, Type: textType}
	}
	return c, err
}

// typedColumn finds a column, with the type that a text file's values were seen to have.
// A file's column with no value at all takes the assumed type.
func (r *relation) typedColumn(name string, assumed schema.Type) (column, error) {
	if r.table == nil {
		return r.declaredColumn(name), nil
	}
	stored := r.find(name)
	if stored == nil {
		return column{}, mismatchf("there is no column %q%s", name, suggest.Hint(name, r.names))
	}
	quoted := r.syntax.Quote(stored.Name)
	c := column{dialects.Operand{SQL: quoted, Type: stored.Holds, Collation: stored.Collation}, name, quoted, stored}
	if stored.Written != nil {
		c.present = r.syntax.Quote(stored.Written.Column)
		c.SQL = r.syntax.Quote(cmp.Or(stored.Written.Exact, stored.Name))
		if c.Type.Kind == schema.Unknown && assumed.Kind != schema.Unknown {
			c.SQL, c.Type = "CAST("+c.SQL+" AS "+assumed.Raw+")", assumed
		}
	}
	return c, nil
}

func (r *relation) declaredColumn(name string) column {
	quoted := r.syntax.Quote(r.syntax.Columns.Fold(schema.Part{Text: name}))
	c := column{Operand: dialects.Operand{SQL: quoted, Collation: schema.UnknownCollation}, name: name, present: quoted}
	for _, declared := range r.declared {
		if declared.Name == name && declared.Type != nil {
			if t := r.dialect.Types().Resolve(*declared.Type); t.Kind != schema.Other {
				c.Type = t
			}
		}
	}
	return c
}

func (r *relation) columns(names []string) ([]column, error) {
	columns := make([]column, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = r.column(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// textColumn finds a column that a rule reads as characters.
func (r *relation) textColumn(name string) (column, error) {
	c, err := r.column(name)
	if err == nil && !c.Type.Kind.IsText() && c.Type.Kind != schema.Unknown {
		err = c.wrongKind("text")
	}
	return c, err
}

// asVariable is what ${table} stands for in a user's SQL: the rows, with the table's own columns and no others.
func (r *relation) asVariable(rows dialects.Select) (query dialects.Select, needed bool) {
	query, needed = rows.Selecting("*"), len(rows.Where) > 0 || r.sql != r.name
	if r.table != nil && r.table.Staged != nil && r.table.Staged.Setup != "" && len(r.names) > 0 {
		query.Columns, needed = nil, true
		for _, name := range r.names {
			query.Columns = append(query.Columns, r.syntax.Quote(name))
		}
	}
	return query, needed
}
