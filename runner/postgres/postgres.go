// Package postgres opens PostgreSQL as a source.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/assay-sql/assay/dialects"
	dialect "github.com/assay-sql/assay/dialects/postgres"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

type source struct {
	runner.Endpoint
	config *pgxpool.Config
}

// Open reads a URL such as postgres://user:password@host:5432/database?sslmode=verify-full. What it leaves out
// comes from PGPASSWORD, ~/.pgpass and the like, as with psql. Nothing connects until a run does.
func Open(url string) (runner.Source, error) {
	endpoint, err := runner.ParseEndpoint(url)
	if err != nil {
		return nil, err
	}
	config, err := parseConfig(&endpoint)
	if err != nil {
		return nil, err
	}
	endpoint.AddSecret(config.ConnConfig.Password)
	if endpoint.URL.Host == "" {
		endpoint.URL.Host = config.ConnConfig.Host
	}
	return &source{endpoint, config}, nil
}

func (*source) Dialect() dialects.Dialect { return dialect.Dialect{} }

// oldestVersion is the first with bit_count, client_connection_check_interval and an EXTRACT that is exact.
const oldestVersion = "14"

func (s *source) Connect(ctx context.Context, session runner.Session) (runner.Conn, error) {
	config := s.config.Copy()
	config.MaxConns = int32(min(session.Concurrency, 1000))
	config.ConnConfig.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler { return canceller{conn} }
	settings, startup := splitSettings(config.ConnConfig.RuntimeParams)
	startup["client_encoding"] = "UTF8"
	config.ConnConfig.RuntimeParams = startup
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	c := &conn{pool: pool, prelude: newPrelude(session.Timeout, settings)}
	err = c.signIn(ctx)
	if err == nil && len(settings) > 0 {
		err = c.trySettings(ctx)
	}
	if err != nil {
		pool.Close()
		return nil, err
	}
	return c, nil
}

// signIn opens the first connection, and learns what kind of server this is.
func (c *conn) signIn(ctx context.Context) error {
	return c.pool.AcquireFunc(ctx, func(first *pgxpool.Conn) error {
		pg := first.Conn().PgConn()
		c.dialect.Encoding = pg.ParameterStatus("server_encoding")
		return runner.RequireVersion("PostgreSQL", pg.ParameterStatus("server_version"), oldestVersion)
	})
}

// trySettings makes a mistake in the URL one fault at sign-in, and not one in each query.
func (c *conn) trySettings(ctx context.Context) error {
	_, err := c.Query(ctx, plan.Query{SQL: "SELECT 1"})
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == "42704" {
		const unknown = "the URL has an option that is neither a server setting nor one of psql's that assay takes"
		return &plan.Fault{Kind: plan.SignIn, Code: "SQLSTATE 42704", Message: unknown, Cause: err}
	}
	return err
}

type conn struct {
	pool    *pgxpool.Pool
	prelude prelude
	dialect dialect.Dialect
}

// Dialect implements runner.Refiner.
func (c *conn) Dialect() dialects.Dialect { return c.dialect }

// unlock frees the advisory locks that a contract's SQL may have taken, which would outlive the transaction.
const unlock = "SELECT pg_catalog.pg_advisory_unlock_all()"

// nameSession keeps application_name between queries, unless the session is a pooler's, whose next client would
// inherit it. A pooler makes up the process id that it gives at sign-in.
const nameSession = "SELECT pg_catalog.set_config('application_name', $1, false) WHERE pg_catalog.pg_backend_pid() = $2::bigint"

// Query sends the whole read-only transaction in one round trip. This protocol takes one statement at a time.
func (c *conn) Query(ctx context.Context, query plan.Query) ([]plan.Row, error) {
	pooled, err := c.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer pooled.Release()
	var batch pgconn.Batch
	batch.ExecParams(c.prelude.begin, nil, nil, nil, nil)
	batch.ExecParams(c.prelude.sql, c.prelude.values, nil, nil, nil)
	statements := []string{query.SQL, unlock, "ROLLBACK"}
	for _, statement := range statements {
		batch.ExecParams(statement, nil, nil, nil, nil)
	}
	pg := pooled.Conn().PgConn()
	batch.ExecParams(nameSession, [][]byte{[]byte(c.prelude.application), fmt.Append(nil, pg.PID())}, nil, nil, nil)
	results, err := pg.ExecBatch(ctx, &batch).ReadAll()
	if ctx.Err() != nil {
		// The request to cancel may still be on its way, and would stop the next query.
		_ = pg.Close(context.WithoutCancel(ctx))
		return nil, ctx.Err()
	}
	if err != nil {
		if _, refused := errors.AsType[*pgconn.PgError](err); pg.IsClosed() && !refused {
			return nil, &plan.Fault{Kind: plan.Unreachable, Cause: err}
		}
		_ = pg.Exec(ctx, "ROLLBACK; "+unlock).Close() // if this fails too, the pool drops the connection
		return nil, err
	}
	if sent := 3 + len(statements); len(results) != sent {
		return nil, fmt.Errorf("the server answered %d of %d statements", len(results), sent)
	}
	var rows []plan.Row
	for _, cells := range results[2].Rows {
		row := make(plan.Row, len(cells))
		for i, cell := range cells {
			row[i] = plan.Value{Text: string(cell), Null: cell == nil}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (c *conn) Close() error {
	c.pool.Close()
	return nil
}

func (*source) Diagnose(err error) *plan.Fault {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return nil
	}
	fault := &plan.Fault{Code: "SQLSTATE " + pgErr.Code}
	switch code := pgErr.Code; {
	case code == "42501" && strings.Contains(pgErr.Message, "row-level security"):
		fault.Kind = plan.Denied
		fault.Message = "a row policy hides rows from this login: give it BYPASSRLS, or add row_security=on to the URL to check only what it sees"
	case code == "42501":
		fault.Kind = plan.Denied
	case code == "57014":
		fault.Kind = plan.TimedOut
	case code == "53200", code == "53100", code == "53400":
		fault.Kind = plan.OutOfMemory
	case code == "3D000":
		fault.Kind, fault.Message = plan.SignIn, "there is no such database"
	case code == "25006":
		fault.Message = "the SQL tries to write"
	case strings.HasPrefix(code, "28"):
		fault.Kind = plan.SignIn
	case strings.HasPrefix(code, "08"), strings.HasPrefix(code, "57P"), code == "53300":
		fault.Kind = plan.Unreachable
	}
	return fault
}
