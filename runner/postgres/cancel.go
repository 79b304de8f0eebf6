package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// cancelGrace is how long a cancelled query may take to end before its connection is cut.
	cancelGrace = 3 * time.Second
	// cancelTimeout is how long the server may take to acknowledge the request.
	cancelTimeout = 10 * time.Second
)

// canceller stops a connection's query when its context ends. Like psql, it keeps the request's own connection open
// until the server closes it. pgx's handler hangs up as soon as the query ends, and PgBouncer 1.18 exits if that
// happens while it is still passing the request on.
type canceller struct{ conn *pgconn.PgConn }

// HandleCancel implements ctxwatch.Handler. The query does not return before this has.
func (c canceller) HandleCancel(ended context.Context) {
	// Should either step fail, the connection is broken, and the server's own time limit stops the query.
	_ = c.conn.Conn().SetDeadline(time.Now().Add(cancelGrace))
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ended), cancelTimeout)
	defer cancel()
	_ = c.conn.CancelRequest(ctx)
}

// HandleUnwatchAfterCancel implements ctxwatch.Handler.
func (c canceller) HandleUnwatchAfterCancel() { _ = c.conn.Conn().SetDeadline(time.Time{}) }
