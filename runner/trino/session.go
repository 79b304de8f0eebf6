package trino

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

const (
	// oldestVersion is the oldest that the driver supports.
	oldestVersion = "372"

	timeLimit = "query_max_run_time"
	// With this the server takes MAX and DISTINCT from the list of partitions, empty ones too, and says nothing.
	fromMetadata = "optimize_metadata_queries"
)

// signIn opens a session in which answers are exact and time is limited. Access control may forbid a session
// property, and then refuses every query that has it, so each refusal costs one.
func (s *source) signIn(ctx context.Context, timeout time.Duration) (*conn, error) {
	ctx, tidy := withCutOff(ctx)
	defer tidy()
	limit := fmt.Sprintf("%dms", max(timeout.Milliseconds(), 1))
	var c *conn
	var err error
	for _, wanted := range []map[string]string{{timeLimit: limit, fromMetadata: "false"}, {fromMetadata: "false"}, {timeLimit: limit}, {}} {
		if c, err = s.open(ctx, wanted); isRefusal(err, "PERMISSION_DENIED") {
			continue
		}
		if err == nil && wanted[fromMetadata] == "" {
			if err = requireExact(ctx, c.db); err != nil {
				return nil, errors.Join(err, c.Close())
			}
		}
		break
	}
	return c, err
}

// open tries the URL's session properties together with some more.
func (s *source) open(ctx context.Context, more map[string]string) (*conn, error) {
	config := s.config
	transport, err := takeOverHTTP(&config)
	if err != nil {
		return nil, err
	}
	config.SessionProperties = map[string]string{}
	maps.Copy(config.SessionProperties, s.config.SessionProperties)
	maps.Copy(config.SessionProperties, more)
	connector, err := driver.NewConnector(&config)
	if err != nil {
		return nil, err
	}
	c := &conn{sql.OpenDB(connector), transport, s.acceptsPolicies}
	rows, _, err := c.send(ctx, "SELECT version()")
	if err == nil && len(rows) == 1 {
		err = runner.RequireVersion("Trino", rows[0][0].Text, oldestVersion)
	}
	if err != nil && !isRefusal(err, "EXCEEDED_TIME_LIMIT") {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func requireExact(ctx context.Context, db *sql.DB) error {
	rows, err := runner.QueryDatabase(ctx, db, "SHOW SESSION LIKE '"+fromMetadata+"'")
	if len(rows) > 0 && strings.EqualFold(rows[0][1].Text, "true") {
		return &plan.Fault{Kind: plan.SignIn, Message: "this login may not turn off " + fromMetadata + ", under which answers may be wrong"}
	}
	return err
}

func isRefusal(err error, name string) bool {
	refusal, ok := errors.AsType[*driver.ErrTrino](err)
	return ok && refusal.ErrorName == name
}
