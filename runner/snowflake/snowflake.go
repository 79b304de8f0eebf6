// Package snowflake opens Snowflake as a source.
//
// Opening one turns off the driver's log, its native library and its probing of cloud metadata addresses. Those
// switches hold for the whole process.
package snowflake

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/snowflakedb/gosnowflake/v2"

	"github.com/assay-sql/assay/dialects"
	dialect "github.com/assay-sql/assay/dialects/snowflake"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

type source struct {
	options options
	config  gosnowflake.Config
	dialect dialect.Dialect

	// mutex guards the endpoint's secrets, which grow as a token file is renewed, and the token last read.
	mutex    sync.Mutex
	endpoint runner.Endpoint
	token    string
}

// Open reads a URL such as snowflake://user@org-account/database/schema?warehouse=w&private_key_file=key.p8, or
// snowflake://?connection=name for an entry of connections.toml. Nothing connects until a run does.
func Open(url string) (runner.Source, error) {
	s, err := open(url)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Writable signs in with a handle that runs whatever the role may, with which the tests load their tables.
func (s *source) Writable() (*sql.DB, error) {
	return s.database(runner.DefaultTimeout, newTransport())
}

func (s *source) Dialect() dialects.Dialect { return s.dialect }

func (s *source) Address() string { return s.endpoint.Address() }

func (s *source) Redact(text string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.endpoint.Redact(text)
}

// sessionParameters go with the sign-in, so that every session has them in place of the account's and the user's.
func sessionParameters(timeout time.Duration, tag string) map[string]*string {
	const longest = 7 * 24 * time.Hour
	seconds := (min(max(timeout, time.Second), longest) + time.Second - 1) / time.Second
	return map[string]*string{
		// With other values an answer may be cut short, come from another table, or be hours off, with no error.
		"rows_per_resultset":             new("0"),
		"quoted_identifiers_ignore_case": new("false"),
		"multi_statement_count":          new("1"),
		"timezone":                       new("UTC"),
		"timestamp_type_mapping":         new("TIMESTAMP_NTZ"),
		"date_input_format":              new("AUTO"),
		"time_input_format":              new("AUTO"),
		"timestamp_input_format":         new("AUTO"),
		// These spell the values in samples.
		"date_output_format":          new("YYYY-MM-DD"),
		"time_output_format":          new("HH24:MI:SS.FF"),
		"timestamp_ntz_output_format": new("YYYY-MM-DD HH24:MI:SS.FF"),
		"timestamp_ltz_output_format": new("YYYY-MM-DD HH24:MI:SS.FFTZH:TZM"),
		"timestamp_tz_output_format":  new("YYYY-MM-DD HH24:MI:SS.FFTZH:TZM"),
		"binary_output_format":        new("HEX"),

		"statement_timeout_in_seconds": new(fmt.Sprint(int64(seconds))),
		"abort_detached_query":         new("true"),
		"query_tag":                    new(cmp.Or(tag, runner.Tag)),
		"client_telemetry_enabled":     new("false"),
		"client_session_keep_alive":    new("false"),
	}
}

func (s *source) database(timeout time.Duration, via transport) (*sql.DB, error) {
	config := s.config
	config.Params, config.Transporter = sessionParameters(timeout, s.options[queryTag]), via
	// The first two limit the pauses between retries. The server answers a running query at least every 45 seconds.
	//nolint:staticcheck,nolintlint // deprecated with nothing in their place, which staticcheck reports only on some runs
	config.LoginTimeout, config.RequestTimeout, config.ClientTimeout, config.MaxRetryCount = 5*time.Second, 10*time.Second, 2*time.Minute, 3
	var err error
	if config.Token, err = s.currentToken(); err != nil {
		return nil, &plan.Fault{Kind: plan.SignIn, Message: err.Error()}
	}
	return sql.OpenDB(gosnowflake.NewConnector(gosnowflake.SnowflakeDriver{}, config)), nil
}

func (s *source) Connect(ctx context.Context, session runner.Session) (runner.Conn, error) {
	c := &conn{transport: newTransport()}
	var err error
	if c.db, err = s.database(session.Timeout, c.transport); err != nil {
		return nil, err
	}
	c.db.SetMaxIdleConns(session.Concurrency)
	// Taking a connection signs in. A ping would also send a query.
	first, err := c.db.Conn(ctx)
	if err == nil {
		err = first.Close()
	}
	if err != nil {
		_ = c.Close() // the first error is the one that tells
		return nil, err
	}
	return c, nil
}

type conn struct {
	db        *sql.DB
	transport transport
}

// grace is how long the server may take to confirm that a query was stopped, or a session ended. The driver's own
// limit for these would send the abort in the background, where the end of the process cuts it off.
const grace = 5 * time.Second

// Query refuses all but a SELECT, since Snowflake has no read-only session.
func (c *conn) Query(ctx context.Context, query plan.Query) ([]plan.Row, error) {
	sql, describes := strings.CutPrefix(query.SQL, dialect.DescribeResult)
	if !runner.IsSelect(sql) {
		return nil, &plan.Fault{Message: "only a SELECT is sent to Snowflake"}
	}
	var rows []plan.Row
	var err error
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		if describes {
			rows, err = describeResult(ctx, c.db, sql)
		} else {
			rows, err = runner.QueryDatabase(ctx, c.db, sql)
		}
	}()
	select {
	case <-answered:
	case <-ctx.Done():
		if !withinGrace(answered) {
			return nil, ctx.Err()
		}
	}
	return rows, err
}

func (c *conn) Close() error {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = c.db.Close() // the driver reports no failure of this, and the server ends idle sessions by itself
		c.transport.CloseIdleConnections()
	}()
	withinGrace(closed)
	return nil
}

func withinGrace(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}
