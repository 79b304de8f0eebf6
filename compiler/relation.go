package compiler

import (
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
	rel := &relation{dialect: r.Dialect, syntax: r.syntax, declared: declared, places: map[string]int{}}
	if found != nil && found.Table != nil {
		rel.table = found.Table
		rel.names = rel.table.ColumnNames()
	}
	for i, name := range slices.Backward(rel.names) {
		rel.places[name] = i
	}
	switch ref, fold := subject.Table, r.syntax.Tables.Fold; {
	case subject.File != nil:
		rel.name = rel.fileRelation(*subject.File)
	case rel.table != nil:
		rel.name = r.syntax.QuoteName(rel.table.Name)
	default:
		rel.name = r.syntax.QuoteName(schema.Name{Catalog: fold(ref.Catalog), Schema: fold(ref.Schema), Table: fold(ref.Table)})
	}
	rel.sql = rel.name
	// The engine refuses FINAL on a stored table that collapses nothing.
	if r.Spec.Final && (rel.table == nil || rel.table.Kind != schema.Stored) {
		rel.sql = r.Dialect.Final(rel.name)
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

// column finds a column. One that nothing gives a type is text.
func (r *relation) column(name string) (column, error) {
	c, err := r.typedColumn(name, schema.Type{})
	if c.untyped {
		c.Operand = dialects.Operand{SQL: c.original().SQL, Type: textType}
		c.text = ""
	}
	return c, err
}

// typedColumn finds a column. One that nothing gives a type has that of its values, or else the assumed one.
func (r *relation) typedColumn(name string, assumed schema.Type) (column, error) {
	if r.table == nil {
		return r.declaredColumn(name), nil
	}
	stored := r.find(name)
	if stored == nil {
		return column{}, mismatchf("there is no column %q%s", name, suggest.Hint(name, r.names))
	}
	value := dialects.Operand{SQL: r.syntax.Quote(stored.Name), Type: stored.Holds, Collation: stored.Collation}
	return r.withOrigin(column{Operand: value, name: name, stored: stored}, assumed), nil
}

func (r *relation) declaredColumn(name string) column {
	quoted := r.syntax.Quote(r.syntax.Columns.Fold(schema.Part{Text: name}))
	c := column{Operand: dialects.Operand{SQL: quoted, Collation: schema.UnknownCollation}, name: name}
	for _, declared := range r.declared {
		if declared.Name == name && declared.Type != nil {
			if t := r.dialect.Types().Resolve(*declared.Type); t.Kind != schema.Other {
				c.Type = t
			}
		}
	}
	return c
}

// quotedName is how a user's SQL names a column.
func (r *relation) quotedName(name string) (string, error) {
	c, err := r.column(name)
	if c.stored == nil {
		return c.SQL, err
	}
	return r.syntax.Quote(c.stored.Name), nil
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

// orderedColumn finds a column whose values lie on the scale. Its type is the assumed one if nothing is known.
func (r *relation) orderedColumn(name string, sc scale) (column, error) {
	c, err := r.typedColumn(name, sc.assumedType())
	if err != nil {
		return c, err
	}
	if c.Type.Kind == schema.Unknown && sc != numbers {
		c.Type = sc.assumedType()
	}
	if actual, ordered := scaleOf(c.Type.Kind); c.Type.Kind != schema.Unknown && (!ordered || actual != sc) {
		return c, c.wrongKind(sc.String())
	}
	return c, nil
}

// comparableWith reads a column again for comparison with another. One that nothing gives a type stays text, unless the
// other is something else.
func (r *relation) comparableWith(c, other column) column {
	if c.untyped && !other.Type.Kind.IsText() {
		c, _ = r.typedColumn(c.name, other.Type) // it has been found before
	}
	return c
}

// asVariable is what ${table} stands for in a user's SQL: the rows, with the table's own columns and no others.
// isSubquery is false if the table's name will do.
func (r *relation) asVariable(rows dialects.Select) (query dialects.Select, isSubquery bool) {
	if own := r.fileColumns(); len(own) > 0 {
		return rows.Selecting(own...), true
	}
	return rows.Selecting("*"), len(rows.Where) > 0 || r.sql != r.name
}
