//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	dialect "github.com/assay-sql/assay/dialects/duckdb"
	"github.com/assay-sql/assay/schema"
)

// textColumn is a column of a text file whose reading is being settled.
type textColumn struct {
	name     string
	declared bool
	reading  dialect.Reading
	doubt    string
	early    *earlyColumn
	// anyJSON is true if it is read as text, but a contract could declare it only as json.
	anyJSON        bool
	hasNanoseconds bool
}

func (t *textColumn) isAmbiguous() bool { return t.reading.Ambiguous }

func (t *textColumn) misread(r dialect.Reading) string {
	converted, _ := r.Convert(quote(t.name))
	return quote(t.name) + " IS NOT NULL AND " + converted + " IS NULL"
}

// declaredAs returns the file's columns, each read as the contract declares it or else as text.
func (t *loadedText) declaredAs(use schema.FileUse) []*textColumn {
	columns := make([]*textColumn, len(t.columns))
	for i, name := range t.columns {
		columns[i] = &textColumn{name: name, reading: dialect.Reading{Type: schema.Portable("string"), Options: use.CSV, IsString: t.isString[name], Guessing: true}}
	}
	for name, declared := range use.Declared {
		if i := t.find(name); i >= 0 {
			columns[i].declared = true
			columns[i].reading.Guessing = false
			columns[i].reading.Type = dialect.TextFileType(declared)
		}
	}
	return columns
}

func (t *loadedText) find(name string) int {
	return schema.CaseBlind.Find(schema.Part{Text: name}, t.columns)
}

// typedView lays the contract's types, and those that the values turn out to have, over a loaded file.
func (c *conn) typedView(ctx context.Context, use schema.FileUse, text *loadedText) (*schema.Table, error) {
	columns := text.declaredAs(use)
	wanted := map[int]bool{}
	for _, name := range use.Inferred {
		wanted[text.find(name)] = true
	}
	var declared, inferred []*textColumn
	for i, column := range columns {
		if column.declared {
			declared = append(declared, column)
		} else if wanted[i] || use.InferAll {
			inferred = append(inferred, column)
		}
	}
	if use.Format == schema.CSV && use.CSV.DecimalSeparator == "" && use.CSV.ThousandsSeparator == "" {
		if err := (survey{c, text.table}).markAmbiguous(ctx, text, slices.Concat(declared, inferred)); err != nil {
			return nil, err
		}
	}
	from := text.reuseEarly(columns)
	s := survey{c, from}
	if err := s.settleDeclared(ctx, notFullyConverted(declared)); err != nil {
		return nil, err
	}
	if err := s.infer(ctx, slices.DeleteFunc(inferred, (*textColumn).isAmbiguous)); err != nil {
		return nil, err
	}
	if err := s.findNanoseconds(ctx, notFullyConverted(columns)); err != nil {
		return nil, err
	}

	table := &schema.Table{EstimatedRows: text.rows}
	var selected []string
	for _, column := range columns {
		written := &schema.Written{Column: column.name, Declared: column.declared, Doubt: column.doubt, Ambiguous: column.isAmbiguous()}
		converted, ok := column.reading.Convert(quote(column.name))
		if !ok {
			column.reading.Type.Kind = schema.Other
		}
		asWritten := "text." + quote(column.name)
		if early := column.early; early != nil {
			converted = "COALESCE(" + quote(early.name) + ", " + converted + ")"
			asWritten = early.written(asWritten)
		}
		switch {
		case converted == quote(column.name):
			selected = append(selected, converted)
		case column.isFullyConverted():
			selected = append(selected, quote(column.early.name)+" AS "+quote(column.name))
		default:
			written.Column = text.unusedName(column.name + ": as written")
			selected = append(selected, converted+" AS "+quote(column.name), asWritten+" AS "+quote(written.Column))
		}
		described := schema.Column{Name: column.name, Type: column.reading.Type, Holds: column.reading.Type, Written: written}
		if column.hasNanoseconds {
			reading := column.reading.InNanoseconds()
			exact, _ := reading.Convert(asWritten)
			written.Exact = text.unusedName(column.name + ": exact")
			described.Holds = reading.Type
			selected = append(selected, exact+" AS "+quote(written.Exact))
		}
		if column.anyJSON {
			described.Type = schema.Portable("json")
		}
		table.Columns = append(table.Columns, described)
	}
	if len(selected) == 0 {
		selected = []string{"*"}
	}
	view := c.freshName(use.Path)
	create := fmt.Sprintf("CREATE OR REPLACE VIEW %s AS\nSELECT\n  %s\nFROM %s AS text", view, strings.Join(selected, ",\n  "), from)
	if text.padded {
		create += "\nWHERE NOT (" + text.blank() + ")"
	}
	table.Staged = &schema.Staged{Relation: view, Setup: text.setup + ";\n" + create, Notes: slices.Clone(text.notes), HeaderDoubt: text.headerDoubt}
	if text.headerDoubt != "" {
		table.Staged.Notes = append(table.Staged.Notes, text.headerDoubt)
	}
	_, err := c.db.ExecContext(ctx, create)
	return table, err
}
