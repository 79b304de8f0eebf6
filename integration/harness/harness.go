// Package harness starts real engines for the tests and the benchmark, and puts tables into them.
//
// Each engine is one file here and one line in engines.go. For an engine named x:
//
//	ASSAY_TEST_ENGINES  names the engines to use, or is "all" or "servers". The default is those that need no server.
//	ASSAY_TEST_X        is the URL of a server that is already running. Its login must be able to create schemas.
//	ASSAY_TEST_X_IMAGE  is the image to start otherwise, in place of the official one.
package harness

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// StatementTimeout limits every statement that the harness sends.
const StatementTimeout = 10 * time.Minute

// Engine is one engine under test.
type Engine struct {
	Name string
	// Embedded engines need no server, and are always tested.
	Embedded bool
	Dialect  dialects.Dialect
	Start    func(context.Context) (Server, error)
	Spelling Spelling
	// Skips gives, for each case that this engine cannot judge, the reason.
	Skips     map[string]string
	Generator *Generator
	// Running, if set, is a query for the text of the queries that the server is working on.
	Running string
	// LooseText is true if its default collation makes keys of different bytes equal.
	LooseText bool
	// BadNames lists the property test's column names that it cannot create.
	BadNames []string
	// Rounds, if set, limits the rounds of each property test, for an engine that is slow to answer.
	Rounds int
}

// Server is a running engine.
type Server interface {
	// CreateSchema makes an empty schema, and returns a login that has it as its default.
	CreateSchema(ctx context.Context, name string) (*Sandbox, error)
	Stop(ctx context.Context) error
}

// Sandbox is one test's own schema.
type Sandbox struct {
	// URL is the source as a user would give it.
	URL string
	// Exec runs one statement with the right to write.
	Exec func(ctx context.Context, statement string) error
	// Read lends a plain connection, with none of assay's settings, to a function.
	Read func(use func(*sql.DB) error) error
	// Drop removes the schema and all in it.
	Drop func(ctx context.Context) error

	// These are filled in by Engine.NewSandbox.
	Engine *Engine
	Schema string
	Source runner.Source
}

// Selected returns the engines that ASSAY_TEST_ENGINES asks for.
func Selected() ([]*Engine, error) {
	asked := os.Getenv("ASSAY_TEST_ENGINES")
	if asked == "" || asked == "all" || asked == "servers" {
		return slices.DeleteFunc(slices.Clone(All), func(e *Engine) bool { return asked != "all" && e.Embedded != (asked == "") }), nil
	}
	var selected []*Engine
	for name := range strings.SplitSeq(asked, ",") {
		i := slices.IndexFunc(All, func(e *Engine) bool { return e.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("ASSAY_TEST_ENGINES names the unknown engine %q", name)
		}
		selected = append(selected, All[i])
	}
	return selected, nil
}

// NewSandbox makes a schema with a name of its own.
func (e *Engine) NewSandbox(ctx context.Context, server Server) (*Sandbox, error) {
	name := "assay_" + strings.ToLower(rand.Text()[:10])
	box, err := server.CreateSchema(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("create a schema on %s: %w", e.Name, err)
	}
	box.Engine, box.Schema = e, name
	box.Source, err = engines.Open(box.URL)
	return box, err
}

// Run executes statements in turn.
func (s *Sandbox) Run(ctx context.Context, statements ...string) error {
	ctx, cancel := context.WithTimeout(ctx, StatementTimeout)
	defer cancel()
	for _, statement := range statements {
		if err := s.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s refused %.400s: %w", s.Engine.Name, statement, err)
		}
	}
	return nil
}

// Query sends queries just as assay does, and returns the last one's rows.
func (s *Sandbox) Query(ctx context.Context, queries ...string) (rows []plan.Row, err error) {
	ctx, cancel := context.WithTimeout(ctx, StatementTimeout)
	defer cancel()
	conn, err := s.Source.Connect(ctx, runner.Session{Timeout: StatementTimeout, Concurrency: 1})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	for _, query := range queries {
		if rows, err = conn.Query(ctx, plan.Query{SQL: query}); err != nil {
			return nil, fmt.Errorf("%s refused\n%s\n%w", s.Engine.Name, query, err)
		}
	}
	return rows, nil
}
