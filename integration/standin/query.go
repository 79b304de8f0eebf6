package standin

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// patience is how long a request waits for its query before the client is told to poll. Snowflake's is 45 seconds.
const patience = 100 * time.Millisecond

var (
	errAborted     = Failure{604, "57014", "The statement was aborted."}
	errTimedOut    = Failure{630, "57014", "The statement reached its time limit."}
	errNoWarehouse = Failure{606, "57P03", "The session has no warehouse."}
	errNoQuery     = Failure{605, "57014", "No such statement is running."}
)

// query runs on when its client goes away, as Snowflake's do.
type query struct {
	stop  context.CancelCauseFunc
	done  chan struct{}
	reply reply
}

func (s *Server) submit(r *http.Request, own *session) reply {
	var body struct{ SQLText string }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return malformed(err)
	}
	id := r.URL.Query().Get("requestId")
	s.mutex.Lock()
	if s.queries[id] == nil {
		ctx, stop := context.WithCancelCause(context.Background())
		q, session := &query{stop: stop, done: make(chan struct{})}, own.Session
		s.queries[id] = q
		go func() {
			defer close(q.done)
			q.reply = s.run(ctx, session, body.SQLText)
		}()
	}
	s.mutex.Unlock()
	return s.await(id)
}

func (s *Server) run(ctx context.Context, session Session, sql string) reply {
	if session.Warehouse == "" {
		return errNoWarehouse.reply()
	}
	seconds, err := strconv.Atoi(session.Parameters["STATEMENT_TIMEOUT_IN_SECONDS"])
	if err != nil {
		return malformed(err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, errTimedOut)
	defer cancel()
	result, err := s.config.Execute(ctx, session, sql)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if limit, _ := strconv.Atoi(session.Parameters["ROWS_PER_RESULTSET"]); limit > 0 {
		result.Rows = result.Rows[:min(limit, len(result.Rows))]
	}
	var data object
	if err == nil {
		data, err = result.encode()
	}
	if failure, ok := errors.AsType[Failure](err); ok {
		return failure.reply()
	} else if err != nil {
		return Failure{603, "XX000", "The stand-in failed: " + err.Error()}.reply()
	}
	return reply{Success: true, Data: data}
}

func (s *Server) find(id string) *query {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.queries[id]
}

func (s *Server) poll(r *http.Request, _ *session) reply { return s.await(r.PathValue("id")) }

func (s *Server) await(id string) reply {
	q := s.find(id)
	if q == nil {
		return errNoQuery.reply()
	}
	select {
	case <-q.done:
		return q.reply
	case <-time.After(patience):
		return reply{Success: true, Code: "333334", Data: object{"queryId": id, "getResultUrl": "/queries/" + id + "/result"}}
	}
}

func (s *Server) abort(r *http.Request, _ *session) reply {
	var body struct{ RequestID string }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return malformed(err)
	}
	q := s.find(body.RequestID)
	if q == nil {
		return errNoQuery.reply()
	}
	q.stop(errAborted)
	<-q.done
	return reply{Success: true}
}
