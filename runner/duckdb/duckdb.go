//go:build cgo

// Package duckdb opens the embedded DuckDB as a source: for a database file, and for CSV, Parquet and JSON Lines files.
package duckdb

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	duckdb "github.com/duckdb/duckdb-go/v2"

	"github.com/assay-sql/assay/dialects"
	dialect "github.com/assay-sql/assay/dialects/duckdb"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

var (
	literal = dialect.Dialect{}.String
	quote   = dialect.Dialect{}.Syntax().Quote
)

type source struct {
	// path is "" if there is no database, only files.
	path    string
	options url.Values
}

// Open reads duckdb:PATH. The options memory_limit and threads are DuckDB's own; allow=DIR, which may be repeated,
// lets the database's views read the files in a folder. Nothing is opened until a run starts.
func Open(address string) (runner.Source, error) {
	path, query, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(address, "duckdb:"), "//"), "?")
	options, err := url.ParseQuery(query)
	if err != nil {
		return nil, errors.New("the options of a duckdb: source are malformed")
	}
	for name := range options {
		if name != "allow" && name != "memory_limit" && name != "threads" {
			return nil, fmt.Errorf("a duckdb: source takes the options allow, memory_limit and threads, not %q", name)
		}
	}
	return &source{strings.TrimPrefix(path, ":memory:"), options}, nil
}

// Files returns a source for contracts on files alone.
func Files() runner.Source { return &source{} }

func (*source) Dialect() dialects.Dialect { return dialect.Dialect{} }
func (s *source) Address() string         { return "duckdb:" + s.path }
func (*source) Redact(text string) string { return text }

// Connect starts an engine of its own in memory and attaches the database to it, read-only. Files are then loaded
// beside the database and not into it, and runs share no settings.
func (s *source) Connect(ctx context.Context, session runner.Session) (runner.Conn, error) {
	if info, err := os.Stat(s.path); s.path != "" && (err != nil || info.IsDir()) {
		return nil, &plan.Fault{Kind: plan.SignIn, Message: "there is no such database file", Cause: err}
	}
	c := &conn{
		spill:   filepath.Join(os.TempDir(), runner.Tag+"-"+rand.Text()),
		paths:   map[string][]string{},
		loaded:  map[string]*loadedText{},
		copies:  map[tidying]string{},
		refused: map[string]bool{},
	}
	config := url.Values{
		"autoinstall_known_extensions": {"false"}, "autoload_known_extensions": {"false"}, "allow_persistent_secrets": {"false"},
		"temp_directory": {c.spill}, "custom_user_agent": {runner.Tag},
	}
	for _, name := range []string{"memory_limit", "threads"} {
		if s.options.Has(name) {
			config.Set(name, s.options.Get(name))
		}
	}
	var attached atomic.Bool
	use := "USE " + quote(s.database())
	connector, err := duckdb.NewConnector("?"+config.Encode(), func(execer driver.ExecerContext) (err error) {
		if attached.Load() {
			_, err = execer.ExecContext(context.Background(), use, nil)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.db = sql.OpenDB(connector)
	c.db.SetMaxIdleConns(session.Concurrency)

	var statements, allowed []string
	if s.path != "" {
		c.scratch = "memory."
		statements = append(statements, "ATTACH "+literal(s.path)+" AS "+quote(s.database())+" (TYPE duckdb, READ_ONLY)", use)
	}
	for _, file := range session.Files {
		c.paths[file.Path] = expand(file.Path)
		allowed = append(allowed, c.paths[file.Path]...)
	}
	statements = append(statements,
		"SET GLOBAL TimeZone = 'UTC'",
		// Views and macros that DuckDB 1 stored write their lambdas as x -> x + 1.
		"SET GLOBAL lambda_syntax = 'ENABLE_SINGLE_ARROW'",
		"SET allowed_paths = "+list(allowed), "SET allowed_directories = "+list(s.options["allow"]),
		"SET enable_external_access = false", "SET lock_configuration = true")
	if _, err := c.db.ExecContext(ctx, strings.Join(statements, "; ")); err != nil {
		return nil, errors.Join(openingFault(err), c.Close())
	}
	attached.Store(s.path != "")
	return c, nil
}

// database is the name that DuckDB itself would give the file, which its views may use.
func (s *source) database() string {
	name, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(s.path), "."), ".")
	if name == "memory" || name == "main" || name == "temp" || name == "system" {
		return name + "_db"
	}
	return name
}

func openingFault(err error) error {
	if strings.Contains(err.Error(), "Could not set lock") {
		return &plan.Fault{Kind: plan.Unreachable, Message: "another process has the database open for writing", Cause: err}
	}
	return &plan.Fault{Kind: plan.SignIn, Message: "it could not be opened as a DuckDB database", Cause: err}
}

func list(texts []string) string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = literal(text)
	}
	return "[" + strings.Join(literals, ", ") + "]"
}

type conn struct {
	db *sql.DB
	// spill is where the engine puts what does not fit into memory.
	spill string
	// scratch qualifies the tables that files are loaded into.
	scratch string
	// paths holds the files that each of the session's globs stands for.
	paths map[string][]string

	// staging lets one file be staged at a time, which already keeps every core busy. It guards the rest.
	staging sync.Mutex
	loaded  map[string]*loadedText
	names   map[string]bool
	// copies holds the paths of the tidy copies in spill, and refused the globs that the engine could read only as those.
	copies  map[tidying]string
	refused map[string]bool
}

// Query prepares the statement first, since the driver would otherwise run as many as the text holds.
func (c *conn) Query(ctx context.Context, query plan.Query) ([]plan.Row, error) {
	pooled, err := c.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer pooled.Close()
	if strings.Contains(query.SQL, ";") {
		err := pooled.Raw(func(raw any) error {
			statement, err := raw.(driver.Conn).Prepare(query.SQL)
			if err != nil {
				return err
			}
			return statement.Close()
		})
		if err != nil {
			return nil, err
		}
	}
	return runner.QueryDatabase(ctx, pooled, query.SQL)
}

func (c *conn) Close() error { return errors.Join(c.db.Close(), os.RemoveAll(c.spill)) }

var errorClass = regexp.MustCompile(`^[A-Za-z ]+ Error`)

func (*source) Diagnose(err error) *plan.Fault {
	engineErr, ok := errors.AsType[*duckdb.Error](err)
	if !ok {
		return nil
	}
	fault := &plan.Fault{Code: errorClass.FindString(engineErr.Msg)}
	switch engineErr.Type {
	case duckdb.ErrorTypeOutOfMemory:
		fault.Kind = plan.OutOfMemory
	case duckdb.ErrorTypePermission:
		fault.Kind = plan.Denied
		fault.Message = "only files that a contract names may be read; for a view over others, add ?allow=DIR to the source"
	case duckdb.ErrorTypeIO:
		fault.Message = "a file could not be read"
	}
	return fault
}
