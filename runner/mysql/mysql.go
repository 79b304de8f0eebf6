// Package mysql opens MySQL or MariaDB as a source.
package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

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

func (c *conn) Query(ctx context.Context, query string) ([]plan.Row, error) {
	session, err := c.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if _, err := session.ExecContext(ctx, c.prelude); err != nil {
		return nil, err
	}
	var thread uint64
	var host string
	if err := session.QueryRowContext(ctx, "SELECT CONNECTION_ID(), "+hostName).Scan(&thread, &host); err != nil {
		return nil, err
	}
	rows, err := ask(ctx, session, query)
	if refusal, ok := errors.AsType[*driver.MySQLError](err); ok && refusal.Number == outOfSortMemory {
		if _, err = session.ExecContext(ctx, largeSortBuffer); err == nil {
			rows, err = ask(ctx, session, query)
		}
	}
	if ctx.Err() != nil {
		// Hanging up does not stop a query, and one that is stopped may still answer with a number.
		c.kill(context.WithoutCancel(ctx), thread, host)
		return nil, ctx.Err()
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

const (
	// hostName tells apart the servers behind one address, on which a thread's number means another thread.
	hostName = "CONCAT(@@hostname, ':', @@port)"
	// killTimeout bounds the attempt to stop a query. The session's own time limit is the backstop.
	killTimeout = 3 * time.Second
)

// kill ends one of this login's threads, and waits until it is gone.
func (c *conn) kill(ctx context.Context, thread uint64, host string) {
	ctx, cancel := context.WithTimeout(ctx, killTimeout)
	defer cancel()
	session, err := c.db.Conn(ctx)
	if err != nil {
		return
	}
	defer session.Close()
	var reached string
	if err := session.QueryRowContext(ctx, "SELECT "+hostName+" LIMIT 1").Scan(&reached); err != nil || reached != host {
		return
	}
	// KILL fails once there is no such thread.
	for ; err == nil; time.Sleep(5 * time.Millisecond) {
		_, err = session.ExecContext(ctx, fmt.Sprintf("KILL CONNECTION %d", thread))
	}
}

func (c *conn) Close() error { return c.db.Close() }
