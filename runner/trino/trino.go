// Package trino opens Trino as a source.
package trino

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"strings"

	driver "github.com/trinodb/trino-go-client/trino"

	"github.com/assay-sql/assay/dialects"
	dialect "github.com/assay-sql/assay/dialects/trino"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

type source struct {
	runner.Endpoint
	config          driver.Config
	acceptsPolicies bool
}

func (*source) Dialect() dialects.Dialect { return dialect.Dialect{} }

func (s *source) Connect(ctx context.Context, session runner.Session) (runner.Conn, error) {
	c, err := s.signIn(ctx, session.Timeout)
	if err != nil {
		return nil, err
	}
	c.db.SetMaxIdleConns(session.Concurrency)
	return c, nil
}

type conn struct {
	db              *sql.DB
	transport       *transport
	acceptsPolicies bool
}

// Query refuses all but a SELECT, in which Trino's grammar has no place for a write. A read-only transaction would
// not get through a gateway, which may send each statement to another cluster.
func (c *conn) Query(ctx context.Context, query plan.Query) ([]plan.Row, error) {
	if !runner.IsSelect(query.SQL) {
		return nil, &plan.Fault{Message: "only a SELECT is sent to Trino"}
	}
	rows, sent, err := c.send(ctx, query.SQL)
	if err == nil && !c.acceptsPolicies {
		err = c.transport.confirmUnfiltered(ctx, sent)
	}
	if err != nil {
		return nil, err
	}
	return rows, nil
}

func (c *conn) send(ctx context.Context, query string) ([]plan.Row, *exchange, error) {
	ctx, tidy := withCutOff(ctx)
	defer tidy()
	sent := new(exchange)
	rows, err := runner.QueryDatabase(context.WithValue(ctx, exchangeKey{}, sent), c.db, query)
	// Unless the server itself ended the query, the driver may have left it running.
	if _, ended := errors.AsType[*driver.ErrTrino](err); err != nil && !ended && sent.lastPoll.Load() != nil {
		c.transport.abandon(sent.lastPoll.Load())
	}
	return rows, sent, err
}

func (c *conn) Close() error {
	defer c.transport.CloseIdleConnections()
	return c.db.Close()
}

func (*source) Diagnose(err error) *plan.Fault {
	if refusal, ok := errors.AsType[*driver.ErrTrino](err); ok {
		return diagnoseRefusal(refusal)
	}
	failure, ok := errors.AsType[*driver.ErrQueryFailed](err)
	if !ok || failure.StatusCode == 0 {
		return nil
	}
	fault := &plan.Fault{Kind: plan.Unreachable, Code: fmt.Sprintf("HTTP %d", failure.StatusCode)}
	if failure.StatusCode == http.StatusUnauthorized || failure.StatusCode == http.StatusForbidden {
		fault.Kind = plan.SignIn
	}
	return fault
}

func diagnoseRefusal(refusal *driver.ErrTrino) *plan.Fault {
	fault := &plan.Fault{Code: "Trino " + refusal.ErrorName}
	switch name := refusal.ErrorName; name {
	case "PERMISSION_DENIED":
		fault.Kind = plan.Denied
	case "EXCEEDED_TIME_LIMIT":
		fault.Kind = plan.TimedOut
	case "USER_CANCELED", "ADMINISTRATIVELY_KILLED", "ADMINISTRATIVELY_PREEMPTED":
		fault.Kind, fault.Message = plan.Cancelled, "the query was cancelled on the server"
	case "SERVER_STARTING_UP", "SERVER_SHUTTING_DOWN", "NO_NODES_AVAILABLE", "QUERY_QUEUE_FULL", "REMOTE_HOST_GONE":
		fault.Kind = plan.Unreachable
	case "CATALOG_NOT_FOUND":
		fault.Message = "there is no such catalog"
	case "MISSING_CATALOG_NAME", "MISSING_SCHEMA_NAME":
		fault.Message = "name the table as catalog.schema.table, or end the URL in /catalog/schema"
	default:
		if refusal.ErrorType == "INSUFFICIENT_RESOURCES" && strings.Contains(name, "MEMORY") {
			fault.Kind = plan.OutOfMemory
		}
	}
	return fault
}
