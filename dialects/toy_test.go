package dialects_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// toy is an engine as unlike PostgreSQL as SQLite, which runs its SQL, can be made. It has backticks for names, no LIMIT,
// no WITH, no COALESCE of conditions, aliases of letters and digits only, and a catalog of one statement a table.
// Nothing outside this file knows of it.
type toy struct{ dialects.Standard }

func (toy) Name() string { return "toy" }

func (d toy) Syntax() dialects.Syntax {
	s := d.Standard.Syntax()
	s.Names = []dialects.Quotes{dialects.Backticks, {Open: "[", Close: "]", Doubled: true}}
	return s
}

func (d toy) CatalogQuery(lookup dialects.Lookup) (string, error) {
	return dialects.Select{Columns: []string{"name"}, From: "sqlite_schema"}.Filtered(dialects.NameIn(d, "name", lookup.Tables...)).SQL(), nil
}

func (d toy) ReadCatalog(request dialects.CatalogRequest, ask dialects.Ask) ([]*schema.Table, error) {
	names, err := ask(request.SQL)
	var tables []*schema.Table
	for _, name := range names {
		columns, err := ask("SELECT name, type FROM pragma_table_info(" + d.String(name[0]) + ")")
		if err != nil {
			return nil, err
		}
		table := &schema.Table{Name: schema.Name{Table: name[0]}}
		for _, column := range columns {
			t := request.Types.Read(column[1])
			table.Columns = append(table.Columns, schema.Column{Name: column[0], Type: t, Holds: t})
		}
		tables = append(tables, table)
	}
	return tables, err
}

func (toy) Limit(query dialects.Select, rows int) dialects.Select {
	order := ""
	if len(query.OrderBy) > 0 {
		order = "ORDER BY " + strings.Join(query.OrderBy, ", ")
	}
	numbered := query.Selecting("*", "ROW_NUMBER() OVER ("+order+") AS place")
	return dialects.Select{From: numbered.As("numbered"), Where: []string{fmt.Sprint("place <= ", rows)}}
}

func (toy) With(rows dialects.Select, query func(string) (string, error)) (string, error) {
	return query(rows.Bracketed())
}

var notInAliases = regexp.MustCompile(`[^a-z0-9]+`)

func (toy) Alias(text string) string { return "r_" + notInAliases.ReplaceAllString(text, "_") }

func (toy) NotTrue(condition string) string { return condition + " IS NOT TRUE" }

func (d toy) ExactText(value dialects.Operand) string { return d.Text(value) }

func (toy) Matches(string, *syntax.Regexp) (string, error) {
	return "", errors.New("it has no patterns")
}

func (toy) IsNaN(dialects.Operand) string { return "" }

func (toy) Micros(value dialects.Operand, _ bool) string {
	return "unixepoch(" + value.SQL + ") * 1000000"
}

// toySource refuses what the toy engine lacks, and hands the rest to SQLite.
type toySource struct{ *sql.DB }

var (
	comments  = regexp.MustCompile(`(?m)^--.*`)
	forbidden = regexp.MustCompile(`"|\bLIMIT\b|\bWITH\b|NOT COALESCE| AS ` + "`[a-z0-9_]*[^a-z0-9_`]")
)

func (s *toySource) Query(ctx context.Context, query plan.Query) ([]plan.Row, error) {
	if found := forbidden.FindString(comments.ReplaceAllString(query.SQL, "")); found != "" {
		return nil, fmt.Errorf("the toy engine has no %s", found)
	}
	return runner.QueryDatabase(ctx, s.DB, query.SQL)
}

func (s *toySource) Connect(context.Context, runner.Session) (runner.Conn, error) { return s, nil }
func (*toySource) Dialect() dialects.Dialect                                      { return toy{} }
func (*toySource) Address() string                                                { return "toy" }
func (*toySource) Redact(text string) string                                      { return text }
func (*toySource) Diagnose(error) *plan.Fault                                     { return nil }

func TestAnEngineUnlikeTheOthers(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "toy.db"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.ExecContext(t.Context(), `
		CREATE TABLE orders (id bigint, customer bigint, "an odd one" text);
		INSERT INTO orders VALUES (1, 1, 'a'), (2, 7, 'b'), (2, 8, NULL), (9, 9, 'c');
		CREATE TABLE customers (id bigint);
		INSERT INTO customers VALUES (1)`)
	if err != nil {
		t.Fatal(err)
	}
	specs, err := assay.Parse(nil, "toy.yaml", []byte(`
table: orders
columns: [{name: id, type: bigint}]
incremental: {column: id}
expect:
  - primary_key: id
  - accepted_values: {column: "an odd one", values: [a]}
  - {expression: "[an odd one] <> 'a'", name: a b}
  - {expression: id > 1, name: a+b}
  - references: {column: customer, table: customers, to: id}
  - {sql: {query: "SELECT COUNT(*) FROM ${table}"}, where: id > 1}
`))
	if err != nil {
		t.Fatal(err)
	}
	table := assay.Check(t.Context(), &toySource{db}, specs, assay.Options{Options: compiler.Options{Samples: 2, TakeMark: true}}).Tables[0]

	var got strings.Builder
	for _, r := range table.Results {
		fmt.Fprintf(&got, "%s: %s {%s}, %d samples\n", r.Name, r.Status, r.Observed, len(r.Samples))
		if r.Fault != nil {
			t.Errorf("%s: %v\n%s", r.Name, r.Fault.Cause, r.SQL)
		}
	}
	const want = `table_exists: pass {exists: true}, 0 samples
columns_present: pass {missing: []}, 0 samples
types_match: pass {types: {id: bigint}}, 0 samples
primary_key: fail {null_rows: 0, duplicate_keys: 1, duplicate_rows: 1}, 2 samples
accepted_values(an odd one): fail {failing_rows: 2, rows: 4}, 2 samples
a b: fail {failing_rows: 2, rows: 4}, 2 samples
a+b: fail {failing_rows: 1, rows: 4}, 1 samples
references(customer): fail {failing_rows: 3, rows: 4}, 2 samples
sql: fail {value: 3}, 0 samples
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", got.String(), want)
	}
	if table.Window == nil || table.Window.Next == nil || *table.Window.Next != (plan.Mark{Value: "9", RowsBelow: 3}) {
		t.Errorf("want the mark 9 above 3 rows, got %+v", table.Window)
	}
}
