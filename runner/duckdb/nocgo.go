//go:build !cgo

package duckdb

import (
	"context"

	"github.com/assay-sql/assay/dialects"
	dialect "github.com/assay-sql/assay/dialects/duckdb"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

var errNotBuilt = &plan.Fault{Kind: plan.SignIn, Message: "this build of assay has no DuckDB, which reads files and duckdb: sources; build it with CGO_ENABLED=1"}

// Open fails, since DuckDB needs cgo.
func Open(string) (runner.Source, error) { return nil, errNotBuilt }

// Files returns a source on which every check is an error, since DuckDB needs cgo.
func Files() runner.Source { return missing{} }

type missing struct{}

func (missing) Dialect() dialects.Dialect  { return dialect.Dialect{} }
func (missing) Address() string            { return "duckdb:" }
func (missing) Redact(text string) string  { return text }
func (missing) Diagnose(error) *plan.Fault { return nil }

func (missing) Connect(context.Context, runner.Session) (runner.Conn, error) { return nil, errNotBuilt }
