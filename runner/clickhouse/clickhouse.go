// Package clickhouse opens ClickHouse as a source, over its native protocol or HTTP.
package clickhouse

import (
	"context"
	"crypto/rand"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"net/http"
	"time"

	driver "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/assay-sql/assay/dialects"
	dialect "github.com/assay-sql/assay/dialects/clickhouse"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

type source struct {
	runner.Endpoint
	options         driver.Options
	acceptsPolicies bool
}

// Open reads a URL such as clickhouse://user:password@host:9440/database?secure=true. The schemes clickhouse+http
// and clickhouse+https, or the option protocol=http, choose HTTP. ca_file names the authority that signed the
// server's certificate, and row_security=on accepts row policies. Other options are the driver's, or server settings. Nothing connects until a run does.
func Open(url string) (runner.Source, error) {
	endpoint, err := runner.ParseEndpoint(url)
	if err != nil {
		return nil, err
	}
	options, err := parseOptions(&endpoint)
	if err != nil {
		return nil, err
	}
	options.ClientInfo.Products = append(options.ClientInfo.Products, struct{ Name, Version string }{runner.Tag, "1"})
	acceptsPolicies, err := runner.AcceptsPolicies(endpoint.URL.Query()[runner.RowSecurity]...)
	if err != nil {
		return nil, err
	}
	return &source{endpoint, *options, acceptsPolicies}, nil
}

func (*source) Dialect() dialects.Dialect { return dialect.Dialect{} }

// oldestVersion is the first with window functions, which the catalog query needs, and with Date32.
const oldestVersion = "21.9"

// killTimeout bounds the attempt to stop a query on the server.
const killTimeout = 3 * time.Second

func (s *source) Connect(ctx context.Context, session runner.Session) (runner.Conn, error) {
	options := s.options
	// The driver would give up on a quiet connection after five minutes, whatever the query's own limit.
	options.ReadTimeout = session.Timeout + time.Minute
	c := &conn{db: driver.OpenDB(&options)}
	c.db.SetMaxOpenConns(0) // the run limits its queries, and a KILL must not wait behind them
	c.db.SetMaxIdleConns(session.Concurrency)
	rows, err := c.Query(ctx, plan.Query{SQL: settingsQuery()})
	if err == nil && len(rows) > 0 {
		err = runner.RequireVersion("ClickHouse", rows[0][6].Text, oldestVersion)
	}
	if err == nil {
		c.dialect = dialect.Dialect{
			CompilesPatterns: isOn(rows, compilesPatterns), AcceptsPolicies: s.acceptsPolicies,
			ReadsStaleParts: isStale(rows, sequential), ReadsStaleShards: isStale(rows, replicaDelay) || isStale(rows, staleFallback),
		}
		c.settings, err = chooseSettings(rows, session.Timeout)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

type conn struct {
	db       *sql.DB
	settings driver.Settings
	dialect  dialect.Dialect
}

// Dialect implements runner.Refiner.
func (c *conn) Dialect() dialects.Dialect { return c.dialect }

func (c *conn) Query(ctx context.Context, query plan.Query) ([]plan.Row, error) {
	id := runner.Tag + "-" + rand.Text()
	rows, sent, err := c.send(ctx, query.SQL, driver.WithSettings(c.settings), driver.WithQueryID(id))
	if _, ended := errors.AsType[*driver.Exception](err); err != nil && sent && !ended && c.settings != nil {
		// Hanging up does not stop a query that came over HTTP, or through a proxy.
		killing, cancel := context.WithTimeout(context.WithoutCancel(ctx), killTimeout)
		defer cancel()
		_, _, _ = c.send(killing, "KILL QUERY WHERE query_id = '"+id+"' SYNC") // max_execution_time is the backstop
	}
	return rows, err
}

// send holds one connection for the query, because the pool would send it again if the connection broke.
func (c *conn) send(ctx context.Context, sql string, options ...driver.QueryOption) (rows []plan.Row, sent bool, err error) {
	// The driver would turn a deadline into a setting that a read-only login may not make.
	undated, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	session, err := c.acquire(undated)
	if err != nil {
		return nil, false, err
	}
	defer session.Close()
	if rows, err = runner.QueryDatabase(driver.Context(undated, options...), session, sql); err != nil {
		// The next query would read what is left of this one's answer. This error makes the pool drop the connection.
		_ = session.Raw(func(any) error { return sqldriver.ErrBadConn })
	}
	return rows, true, err
}

// acquire returns as soon as ctx ends, which the driver's native sign-in does not.
func (c *conn) acquire(ctx context.Context) (*sql.Conn, error) {
	type outcome struct {
		session *sql.Conn
		err     error
	}
	done := make(chan outcome)
	go func() {
		session, err := c.db.Conn(ctx)
		select {
		case done <- outcome{session, err}:
		case <-ctx.Done():
			if err == nil {
				_ = session.Close() // nobody is left to tell
			}
		}
	}()
	select {
	case o := <-done:
		return o.session, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *conn) Close() error { return c.db.Close() }

var faultKinds = map[int32]plan.FaultKind{
	159: plan.TimedOut, 160: plan.TimedOut, 394: plan.Cancelled,
	241: plan.OutOfMemory, 173: plan.OutOfMemory,
	497: plan.Denied, 291: plan.Denied,
	192: plan.SignIn, 193: plan.SignIn, 194: plan.SignIn, 195: plan.SignIn, 516: plan.SignIn,
	202: plan.Unreachable, 209: plan.Unreachable, 210: plan.Unreachable, 279: plan.Unreachable,
	289: plan.Unreachable, 369: plan.Unreachable,
}

func (*source) Diagnose(err error) *plan.Fault {
	if exception, ok := errors.AsType[*driver.Exception](err); ok {
		fault := &plan.Fault{Kind: faultKinds[exception.Code], Code: fmt.Sprintf("ClickHouse code %d", exception.Code)}
		fault.Message = map[int32]string{
			81:  "there is no such database",
			164: "the SQL needs more than a read-only session allows",
			289: "this replica lacks the latest writes",
			369: "every replica of a shard lacks the latest writes",
			394: "the query was cancelled on the server",
		}[exception.Code]
		return fault
	}
	if httpErr, ok := errors.AsType[*driver.HTTPError](err); ok {
		fault := &plan.Fault{Kind: plan.Unreachable, Code: fmt.Sprintf("HTTP %d", httpErr.StatusCode)}
		if httpErr.StatusCode == http.StatusUnauthorized || httpErr.StatusCode == http.StatusForbidden {
			fault.Kind = plan.SignIn
		}
		return fault
	}
	return nil
}
