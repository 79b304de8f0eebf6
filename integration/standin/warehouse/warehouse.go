// Package warehouse executes SQL for the Snowflake STAND-IN, in tests only. Polyglot translates each statement, and
// DuckDB runs it on the data that the test has loaded. No result is written in advance.
//
// Names, declared types and INFORMATION_SCHEMA follow Snowflake's documentation. The optimiser, the arithmetic and the
// regular expressions are DuckDB's, and there are no privileges.
package warehouse

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/assay-sql/assay/integration/standin"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	_ "github.com/assay-sql/assay/runner/duckdb" // registers the driver, in a build that can have it
)

// Database is the name of the one database.
const Database = "STANDIN"

//go:embed setup.sql
var setup string

// Warehouse holds one database in memory.
type Warehouse struct {
	db       *sql.DB
	polyglot *Polyglot
	// answers holds a Result for each question since the last write, as Snowflake's result cache does. The tests
	// put every contract through several plans, which here all send the same queries.
	answers atomic.Pointer[sync.Map]
}

type question struct{ settings, sql string }

// Start needs node and polyglot: see StartPolyglot.
func Start(ctx context.Context) (*Warehouse, error) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&threads=1")
	if err != nil {
		return nil, err
	}
	w := &Warehouse{db: db}
	w.answers.Store(new(sync.Map))
	if _, err = db.ExecContext(ctx, setup); err == nil {
		w.polyglot, err = StartPolyglot()
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return w, nil
}

// Close discards the data.
func (w *Warehouse) Close() error { return errors.Join(w.polyglot.Close(), w.db.Close()) }

// Execute is a standin.Executor.
func (w *Warehouse) Execute(ctx context.Context, session standin.Session, text string) (standin.Result, error) {
	if session.Database != Database {
		return standin.Result{}, standin.Failure{Number: 90105, State: "22000", Message: "The session has no current database."}
	}
	text, explains := strings.CutPrefix(text, "EXPLAIN ")
	statements, err := w.translate(session, text)
	if err != nil {
		return standin.Result{}, err
	}
	place := Database + ".main"
	if session.Schema != "" {
		place = Database + "." + session.Schema
	}
	asked := question{
		settings: fmt.Sprintf("SET search_path = '%s,memory.main'; SET TimeZone = '%s'", place, session.Parameters["TIMEZONE"]),
		sql:      strings.Join(statements, ";\n"),
	}
	if explains {
		return w.explain(ctx, asked)
	}
	if len(statements) != 1 || !strings.HasPrefix(asked.sql, "SELECT") {
		defer w.answers.Store(new(sync.Map))
		return w.run(ctx, asked)
	}
	answers := w.answers.Load()
	if result, known := answers.Load(asked); known {
		return result.(standin.Result), nil
	}
	result, err := w.run(ctx, asked)
	if err == nil {
		answers.Store(asked, result)
	}
	return result, err
}

func (w *Warehouse) run(ctx context.Context, asked question) (standin.Result, error) {
	conn, err := w.db.Conn(ctx)
	if err != nil {
		return standin.Result{}, err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, asked.settings); err != nil {
		return standin.Result{}, asFailure(err)
	}
	typed := &typedQueryer{Conn: conn}
	rows, err := runner.QueryDatabase(ctx, typed, asked.sql)
	return typed.result(rows), asFailure(err)
}

// plainInsert reads the same in both dialects, but for a backslash.
// Sparing polyglot the large ones keeps the tests quick.
var plainInsert = regexp.MustCompile(`^INSERT INTO "[A-Z_]+" VALUES `)

func (w *Warehouse) translate(session standin.Session, text string) ([]string, error) {
	if plainInsert.MatchString(text) && !strings.Contains(text, `\`) {
		return []string{text}, nil
	}
	prepared, err := prepare(text, session.Parameters["QUOTED_IDENTIFIERS_IGNORE_CASE"] == "true")
	if err != nil {
		return nil, err
	}
	if match := createTable.FindStringSubmatch(prepared); match != nil {
		return defineTable(match[2], match[3], match[1] != "")
	}
	if statements := definePolicy(prepared); statements != nil {
		return statements, nil
	}
	statements, err := w.polyglot.transpile(text, prepared)
	if allowed := session.Parameters["MULTI_STATEMENT_COUNT"]; err == nil && allowed != "0" && allowed != strconv.Itoa(len(statements)) {
		return nil, standin.Failure{Number: 8, State: "0A000", Message: "The number of statements is not the one that the session allows."}
	}
	translated := make([]string, len(statements))
	for i, statement := range statements {
		translated[i] = strings.ReplaceAll(statement, "EPOCH_US(", "standin_epoch_us(")
	}
	return translated, err
}

// typedQueryer notes the types of the columns, which runner.QueryDatabase does not return.
type typedQueryer struct {
	*sql.Conn
	types []*sql.ColumnType
}

func (q *typedQueryer) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	rows, err := q.Conn.QueryContext(ctx, query, args...)
	if err == nil {
		q.types, err = rows.ColumnTypes()
	}
	return rows, err
}

var decimalType = regexp.MustCompile(`^DECIMAL\((\d+),(\d+)\)$`)

// otherTypes are named only in an answer with no rows, since the stand-in cannot send their values.
var otherTypes = map[string]standin.Type{
	"BOOLEAN": "boolean", "DATE": "date", "TIME": "time", "TIMESTAMP": "timestamp_ntz", "TIMESTAMPTZ": "timestamp_tz", "JSON": "variant", "BLOB": "binary",
}

func (q *typedQueryer) result(rows []plan.Row) standin.Result {
	result := standin.Result{Rows: rows}
	for _, t := range q.types {
		column := standin.Column{Name: decodeName(t.Name()), Type: standin.Text}
		switch name := t.DatabaseTypeName(); {
		case name == "DOUBLE":
			column.Type = standin.Real
		case name == "INTEGER", strings.HasSuffix(name, "INT"):
			column.Type = standin.Fixed
		case decimalType.MatchString(name):
			column.Type = standin.Fixed
			column.Precision, _ = strconv.Atoi(decimalType.FindStringSubmatch(name)[1])
			column.Scale, _ = strconv.Atoi(decimalType.FindStringSubmatch(name)[2])
		case len(rows) == 0 && otherTypes[name] != "":
			column.Type = otherTypes[name]
		}
		result.Columns = append(result.Columns, column)
	}
	return result
}

var missingObject = regexp.MustCompile(`(Table|Schema|Catalog) (with name )?\S+ does not exist|No catalog \+ schema`)

func asFailure(err error) error {
	if err == nil {
		return nil
	}
	switch message := err.Error(); {
	case missingObject.MatchString(message):
		return standin.Failure{Number: 2003, State: "42S02", Message: message}
	case strings.HasPrefix(message, "Binder Error"), strings.HasPrefix(message, "Catalog Error"):
		return standin.Failure{Number: 904, State: "42000", Message: message}
	default:
		return standin.Failure{Number: 100038, State: "22018", Message: message}
	}
}
