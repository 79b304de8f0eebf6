// Package runner reads catalogs, runs the compiler's queries and collects the results.
//
// It holds no strategy and knows no engine. The packages below it each open a Source, and link only their own driver.
package runner

import (
	"context"
	"time"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// Tag marks assay's sessions and queries on a server.
const Tag = "assay"

// Source is an engine that tables can be checked on. It holds no connection between runs, and may serve several
// runs at once. Tasks share a connection if their sources are the same pointer.
type Source interface {
	Dialect() dialects.Dialect
	// Address names the source in messages and history. It holds no secret.
	Address() string
	// Redact removes the source's secrets from text.
	Redact(text string) string
	// Connect signs in, for reading only. ctx bounds the sign-in, not the life of the connection.
	Connect(ctx context.Context, session Session) (Conn, error)
	// Diagnose says what an error of the engine's means, or returns nil if it is not one. The Fault needs no Cause.
	Diagnose(err error) *plan.Fault
}

// Session is what a run needs of its connection.
type Session struct {
	// Timeout must be enforced by the server too, for each query.
	Timeout time.Duration
	// Concurrency is the most queries that will run at once.
	Concurrency int
	// Files lists all that will be staged. An engine that reads files may read no others.
	Files []schema.File
}

// Conn runs queries, several at once.
type Conn interface {
	// Query sends its SQL just as it is. When ctx ends it must stop the query on the server before it returns.
	Query(ctx context.Context, query plan.Query) ([]plan.Row, error)
	Close() error
}

// Refiner is a Conn that has learnt from its server something that the dialect depends on, such as how names fold.
type Refiner interface {
	// Dialect takes the place of the Source's.
	Dialect() dialects.Dialect
}

// Stager is a Conn that can read files.
type Stager interface {
	// Stage makes a file ready to query. It returns nil if there is no such file.
	Stage(ctx context.Context, use schema.FileUse) (*schema.Table, error)
}
