// Package mysql opens MySQL or MariaDB as a source.
package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	driver "github.com/go-sql-driver/mysql"

	"github.com/assay-sql/assay/dialects"
	dialect "github.com/assay-sql/assay/dialects/mysql"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

type source struct {
	runner.Endpoint
	config *driver.Config
}

func (*source) Dialect() dialects.Dialect { return dialect.Dialect{} }

func (s *source) Connect(ctx context.Context, session runner.Session) (runner.Conn, error) {
	connector, err := driver.NewConnector(s.config)
	if err != nil {
		return nil, err
	}
	c := &conn{db: sql.OpenDB(connector)}
	c.db.SetMaxIdleConns(session.Concurrency)
	if c.server, err = describe(ctx, c.db); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	c.prelude = c.server.prelude(session.Timeout)
	return c, nil
}

type conn struct {
	db      *sql.DB
	server  server
	prelude string
}

// Dialect implements runner.Refiner.
func (c *conn) Dialect() dialects.Dialect { return c.server.Dialect }

func (c *conn) Query(ctx context.Context, query plan.Query) ([]plan.Row, error) {
	session, err := c.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if _, err := session.ExecContext(ctx, c.prelude); err != nil {
		return nil, err
	}
	thread, err := threadOf(ctx, session)
	if err != nil {
		return nil, err
	}
	rows, err := ask(ctx, session, query.SQL)
	askAgainWith := func(setting string) {
		if _, err = session.ExecContext(ctx, setting); err == nil {
			rows, err = ask(ctx, session, query.SQL)
		}
	}
	if isRefusal(err, notInGroupBy) && !c.server.hasUserGrouping(query) {
		askAgainWith(looseGrouping)
	}
	if isRefusal(err, outOfSortMemory) {
		askAgainWith(largeSortBuffer)
	}
	if ctx.Err() != nil || errors.Is(err, driver.ErrInvalidConn) {
		// Hanging up does not stop a query, and one that is stopped may still answer with a number.
		c.kill(context.WithoutCancel(ctx), thread)
		return nil, cmp.Or(ctx.Err(), err)
	}
	return rows, err
}

// ask prepares the query for the sake of the binary protocol: the text protocol rounds a FLOAT to six digits.
func ask(ctx context.Context, session *sql.Conn, query string) ([]plan.Row, error) {
	statement, err := session.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer statement.Close()
	// MySQL converts constants now, and does not warn of them again.
	if err := checkWarnings(ctx, session); err != nil {
		return nil, err
	}
	rows, err := runner.QueryDatabase(ctx, prepared{statement}, query)
	if err != nil {
		return nil, err
	}
	return rows, checkWarnings(ctx, session)
}

// prepared is a runner.Queryer that has its query already.
type prepared struct{ *sql.Stmt }

func (p prepared) QueryContext(ctx context.Context, _ string, _ ...any) (*sql.Rows, error) {
	return p.Stmt.QueryContext(ctx)
}

func (c *conn) Close() error { return c.db.Close() }
