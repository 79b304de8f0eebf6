package runner

import (
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/assay-sql/assay/plan"
)

// signInTimeout keeps a host that drops packets from holding a run up for a whole query's time limit.
const signInTimeout = 30 * time.Second

// connection is one source's part in a run.
type connection struct {
	source  Source
	session Session
	conn    Conn
	// fault is why there is no conn.
	fault *plan.Fault
	slots chan struct{}
	// asked holds the answer to each question of a dialect.
	asked sync.Map
}

func connect(ctx context.Context, source Source, session Session) *connection {
	c := &connection{source: source, session: session, slots: make(chan struct{}, session.Concurrency)}
	signIn, cancel := context.WithTimeout(ctx, signInTimeout)
	defer cancel()
	conn, err := source.Connect(signIn, session)
	if err == nil {
		c.conn = conn
		return c
	}
	c.fault = c.diagnose(ctx, err)
	if c.fault.Message == "" && c.fault.Kind != plan.Cancelled {
		if c.fault.Kind == plan.TimedOut || c.fault.Kind == plan.Rejected && c.fault.Code == "" {
			c.fault.Kind = plan.Unreachable
		}
		if c.fault.Kind != plan.Unreachable {
			c.fault.Kind = plan.SignIn
		}
		c.fault.Message = c.fault.Kind.String()
	}
	if c.fault.Kind != plan.Cancelled {
		c.fault.Message = "cannot connect to " + source.Address() + ": " + c.fault.Message
	}
	return c
}

func (c *connection) close() {
	if c.conn != nil {
		_ = c.conn.Close() // every answer is in, so nothing hangs on it
	}
}

// limited runs work in one of the connection's slots, within the time limit.
func (c *connection) limited(ctx context.Context, work func(context.Context) error) *plan.Fault {
	if c.fault != nil {
		return c.fault
	}
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	ctx, cancel := context.WithTimeout(ctx, c.session.Timeout)
	defer cancel()
	err := ctx.Err()
	if err == nil {
		err = work(ctx)
	}
	if err == nil {
		return nil
	}
	fault := c.diagnose(ctx, err)
	if fault.Kind == plan.Unreachable && fault.Message == "" {
		fault.Message = fmt.Sprintf("the connection to %s was lost", c.source.Address())
	}
	return fault
}

func (c *connection) query(ctx context.Context, query plan.Query) (rows []plan.Row, fault *plan.Fault) {
	fault = c.limited(ctx, func(ctx context.Context) (err error) {
		rows, err = c.conn.Query(ctx, query)
		return err
	})
	return rows, fault
}

func (c *connection) diagnose(ctx context.Context, err error) *plan.Fault {
	var fault plan.Fault
	own, isOwn := errors.AsType[*plan.Fault](err)
	_, isNetwork := errors.AsType[net.Error](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch engines := c.source.Diagnose(err); {
	case errors.Is(ctx.Err(), context.Canceled):
		return &plan.Fault{Kind: plan.Cancelled}
	case ctx.Err() != nil:
		return &plan.Fault{Kind: plan.TimedOut}
	case isOwn:
		fault, err = *own, own.Cause
	case engines != nil:
		fault = *engines
	case isUntrusted:
		fault.Kind, fault.Message = plan.SignIn, "its TLS certificate is not trusted"
	case isNetwork, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, driver.ErrBadConn):
		fault.Kind = plan.Unreachable
	}
	if err != nil {
		fault.Cause = errors.New(c.source.Redact(err.Error()))
	}
	return &fault
}
