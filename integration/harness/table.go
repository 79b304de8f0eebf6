package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/schema"
)

// Table is a table that any engine can be given.
type Table struct {
	// Name, like a column's, is created as the engine would fold it, unless it is in double quotes.
	Name    string
	Columns []Column
	// Rows hold each value as text, or nil for NULL.
	Rows [][]*string
}

// Column has a portable type.
type Column struct {
	Name, Type string
	NotNull    bool
}

// Spelling is how an engine's DDL and INSERTs are written. What is left empty is standard.
type Spelling struct {
	// Types replaces portable names. A replacement without parameters keeps those given.
	Types map[string]string
	// Lacks gives the reason for each portable type that the engine has nothing for.
	Lacks map[string]string
	// Declare completes a column's type with its nullability.
	Declare func(sqlType string, notNull bool) string
	// TableSuffix follows the list of columns.
	TableSuffix string
	// Value writes a value for an INSERT, if a string literal will not do. quoted is that literal.
	// It returns an Unsupported error for a value that the engine cannot hold.
	Value func(text, quoted string, t schema.Type) (string, error)
	// Select writes a query that gives the rows, for an engine that is slow to read a long VALUES list.
	Select func(rows [][]*string, columns []Column) (string, error)
}

// Unsupported is the reason why an engine cannot hold a table.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// TypeName spells a portable type for the engine.
func (s Spelling) TypeName(portable string) (string, error) {
	t := schema.Portable(portable)
	name, params, _ := strings.Cut(portable, "(")
	if t.Kind == schema.Array {
		name = "array"
	}
	if reason, lacks := s.Lacks[name]; lacks {
		return "", Unsupported(reason)
	}
	replacement, replaced := s.Types[name]
	switch {
	case t.Kind == schema.Array:
		element, err := s.TypeName(t.Fields[0].Type.Raw)
		if !replaced {
			replacement = "%s[]"
		}
		return fmt.Sprintf(replacement, element), err
	case !replaced:
		return portable, nil
	case params != "" && !strings.Contains(replacement, "("):
		return replacement + "(" + params, nil
	default:
		return replacement, nil
	}
}

func part(name string) schema.Part {
	if len(name) > 2 && name[0] == '"' {
		return schema.Part{Text: name[1 : len(name)-1], Quoted: true}
	}
	return schema.Part{Text: name}
}

// TableName quotes a table's name as Create stores it.
func (s *Sandbox) TableName(name string) string {
	syntax := s.Engine.Dialect.Syntax()
	return syntax.Quote(syntax.Tables.Fold(part(name)))
}

// Create makes a table, in place of any with its name, and fills it.
func (s *Sandbox) Create(ctx context.Context, table Table) error {
	spelling, syntax := s.Engine.Spelling, s.Engine.Dialect.Syntax()
	var columns []string
	for _, column := range table.Columns {
		declared, err := spelling.TypeName(column.Type)
		switch {
		case err != nil:
			return err
		case spelling.Declare != nil:
			declared = spelling.Declare(declared, column.NotNull)
		case column.NotNull:
			declared += " NOT NULL"
		}
		columns = append(columns, syntax.Quote(syntax.Columns.Fold(part(column.Name)))+" "+declared)
	}
	name := s.TableName(table.Name)
	inserts, err := s.inserts(table)
	if err != nil {
		return err
	}
	create := "CREATE TABLE " + name + " (" + strings.Join(columns, ", ") + ") " + spelling.TableSuffix
	return s.Run(ctx, append([]string{"DROP TABLE IF EXISTS " + name, create}, inserts...)...)
}

// Insert adds rows to a table that exists.
func (s *Sandbox) Insert(ctx context.Context, table Table) error {
	inserts, err := s.inserts(table)
	if err != nil {
		return err
	}
	return s.Run(ctx, inserts...)
}

// rowsPerInsert keeps a statement within every engine's limit.
const rowsPerInsert = 2000

func (s *Sandbox) inserts(table Table) ([]string, error) {
	types := make([]schema.Type, len(table.Columns))
	for i, column := range table.Columns {
		types[i] = schema.Portable(column.Type)
	}
	var inserts []string
	for rows := range slices.Chunk(table.Rows, rowsPerInsert) {
		if selectRows := s.Engine.Spelling.Select; selectRows != nil {
			query, err := selectRows(rows, table.Columns)
			if err != nil {
				return nil, err
			}
			inserts = append(inserts, "INSERT INTO "+s.TableName(table.Name)+" "+query)
			continue
		}
		tuples := make([]string, len(rows))
		for i, row := range rows {
			values := make([]string, len(row))
			for j, text := range row {
				var err error
				if values[j], err = s.value(text, types[j]); err != nil {
					return nil, err
				}
			}
			tuples[i] = "(" + strings.Join(values, ", ") + ")"
		}
		inserts = append(inserts, "INSERT INTO "+s.TableName(table.Name)+" VALUES "+strings.Join(tuples, ", "))
	}
	return inserts, nil
}

func (s *Sandbox) value(text *string, t schema.Type) (string, error) {
	if text == nil {
		return "NULL", nil
	}
	quoted := s.Engine.Dialect.String(*text)
	if s.Engine.Spelling.Value == nil {
		return quoted, nil
	}
	return s.Engine.Spelling.Value(*text, quoted, t)
}
