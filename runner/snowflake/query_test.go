package snowflake

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/standin"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

const (
	signInPath = "/session/v1/login-request"
	queryPath  = "/queries/v1/query-request"
	abortPath  = "/queries/v1/abort-request"
)

func TestSessionOverridesTheAccount(t *testing.T) {
	server := serve(t, standin.Config{})
	for _, c := range []struct {
		timeout               time.Duration
		options, seconds, tag string
	}{
		{1500 * time.Millisecond, "", "2", "assay"},
		{time.Millisecond, "&query_tag=team%3Ddata", "1", "team=data"},
		{1<<63 - 1, "", "604800", "assay"},
	} {
		conn := must(must(Open(workingURL(server)+c.options)).Connect(t.Context(), runner.Session{Timeout: c.timeout, Concurrency: 1}))
		if err := conn.Close(); err != nil {
			t.Fatal(err)
		}
		sessions := server.Sessions()
		for name, want := range map[string]string{
			"ROWS_PER_RESULTSET": "0", "QUOTED_IDENTIFIERS_IGNORE_CASE": "false", "MULTI_STATEMENT_COUNT": "1", "TIMEZONE": "UTC",
			"TIMESTAMP_TYPE_MAPPING": "TIMESTAMP_NTZ", "DATE_INPUT_FORMAT": "AUTO", "TIME_INPUT_FORMAT": "AUTO", "TIMESTAMP_INPUT_FORMAT": "AUTO",
			"CLIENT_TELEMETRY_ENABLED": "false", "ABORT_DETACHED_QUERY": "true", "STATEMENT_TIMEOUT_IN_SECONDS": c.seconds, "QUERY_TAG": c.tag,
		} {
			if got := sessions[len(sessions)-1].Parameters[name]; got != want {
				t.Errorf("%s: want %q, got %q", name, want, got)
			}
		}
	}
}

func TestValuesArriveWholeAndExact(t *testing.T) {
	null := plan.Value{Null: true}
	want := standin.Result{
		Columns: []standin.Column{{Type: standin.Fixed}, {Type: standin.Fixed, Scale: 10}, {Type: standin.Real}, {Type: standin.Text}},
		Rows: []plan.Row{
			{{Text: strings.Repeat("9", 38)}, {Text: "-1234567890123456789012345678.0000000001"}, {Text: "0.30000000000000004"}, {Text: "名\n"}},
			{{Text: "9007199254740993"}, {Text: "0.0000000001"}, {Text: "NaN"}, {Text: ""}},
			{null, null, null, null},
		},
	}
	const sql = "-- t: check\nSELECT '?', ':1'"
	server := serve(t, standin.Config{Execute: func(_ context.Context, _ standin.Session, received string) (standin.Result, error) {
		if received != sql {
			t.Errorf("the server received %q", received)
		}
		return want, nil
	}})
	if got, err := connect(t, workingURL(server)).Query(t.Context(), plan.Query{SQL: sql}); err != nil || !reflect.DeepEqual(got, want.Rows) {
		t.Errorf("want %v\ngot  %v, %v", want.Rows, got, err)
	}
}

func TestOnlyASelectIsSent(t *testing.T) {
	server := serve(t, standin.Config{})
	conn := connect(t, workingURL(server))
	for _, sql := range []string{"DELETE FROM t", "-- SELECT\nDROP TABLE t", "--\rDROP TABLE t --\nSELECT 1", "PUT file:///f @stage"} {
		if _, err := conn.Query(t.Context(), plan.Query{SQL: sql}); err == nil || slices.Contains(server.Paths(), queryPath) {
			t.Fatalf("%q was sent", sql)
		}
	}
}

func TestPollingOutlivesItsToken(t *testing.T) {
	var server *standin.Server
	var runs, polls atomic.Int32
	finish := make(chan struct{})
	server = serve(t, standin.Config{
		Execute: func(ctx context.Context, session standin.Session, sql string) (standin.Result, error) {
			runs.Add(1)
			<-finish
			return answerOne(ctx, session, sql)
		},
		Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				switch polls.Add(1) {
				case 2:
					server.ExpireTokens()
				case 4:
					close(finish)
				}
			}
			return false
		},
	})
	conn := connect(t, workingURL(server))
	server.ExpireTokens()
	wantOne(t, conn)
	renewals := strings.Count(strings.Join(server.Paths(), " "), "token-request")
	if renewals != 2 || runs.Load() != 1 || len(server.Sessions()) != 1 {
		t.Errorf("want 2 renewals, 1 run and 1 session, got %d runs from %v", runs.Load(), server.Paths())
	}
}

func TestSessionsAreReusedAndEnded(t *testing.T) {
	const together = 4
	var arrived sync.WaitGroup
	server := serve(t, standin.Config{Execute: func(ctx context.Context, session standin.Session, sql string) (standin.Result, error) {
		arrived.Done()
		arrived.Wait()
		return answerOne(ctx, session, sql)
	}})
	conn := connect(t, workingURL(server))
	for range 2 {
		arrived.Add(together)
		var queries sync.WaitGroup
		for range together {
			queries.Go(func() { wantOne(t, conn) })
		}
		queries.Wait()
	}
	err, sessions := conn.Close(), server.Sessions()
	unfit := func(s standin.Session) bool { return !s.Closed || s.Parameters["TIMEZONE"] != "UTC" }
	if err != nil || len(sessions) != together || slices.ContainsFunc(sessions, unfit) {
		t.Errorf("got %v and the sessions %+v", err, sessions)
	}
}

// endless calls started, and then runs until the server stops it.
func endless(started func(), stopped *atomic.Bool) standin.Executor {
	return func(ctx context.Context, _ standin.Session, _ string) (standin.Result, error) {
		started()
		<-ctx.Done()
		stopped.Store(true)
		return standin.Result{}, nil
	}
}

func TestCancellingStopsTheServerFirst(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var stopped atomic.Bool
	server := serve(t, standin.Config{Execute: endless(cancel, &stopped), Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == abortPath {
			time.Sleep(200 * time.Millisecond) // an abort that is sent in the background would now be too late
		}
		return false
	}})
	wantFault(t, faultOf(ctx, t, workingURL(server), assay.Options{}), plan.Cancelled, "cancelled")
	if !stopped.Load() || !server.Sessions()[0].Closed {
		t.Errorf("the query or its session outlived the run: %v", server.Paths())
	}
}

func TestTimeLimitStopsTheServer(t *testing.T) {
	t.Parallel()
	var stopped atomic.Bool
	server := serve(t, standin.Config{Execute: endless(func() {}, &stopped)})
	wantFault(t, faultOf(t.Context(), t, workingURL(server), assay.Options{Timeout: time.Second}), plan.TimedOut, "--timeout")
	if !stopped.Load() {
		t.Errorf("the query outlived the run: %v", server.Paths())
	}
}

func TestAnAbortThatHangsIsGivenUp(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	server := serve(t, standin.Config{Execute: endless(cancel, new(atomic.Bool)), Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == abortPath {
			<-t.Context().Done()
		}
		return false
	}})
	// The driver's error would mention the abort; only giving up returns the context's own.
	if _, err := connect(t, workingURL(server)).Query(ctx, plan.Query{SQL: "SELECT 1"}); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "cancel query") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		path, state string
		number      int
		kind        plan.FaultKind
		words       string
	}{
		{queryPath, "42S02", 2003, plan.Denied, "missing or not granted"},
		{queryPath, "42501", 3001, plan.Denied, "may not read it (Snowflake 003001)"},
		{queryPath, "22000", 90105, plan.SignIn, "no database or schema is in use"},
		{queryPath, "22000", 90030, plan.Rejected, "name its tables"},
		{queryPath, "57014", 630, plan.TimedOut, "the warehouse's STATEMENT_TIMEOUT_IN_SECONDS"},
		{queryPath, "57014", 604, plan.Cancelled, "cancelled on the server"},
		{queryPath, "08001", 390114, plan.Unreachable, "the session has expired"},
		{queryPath, "22018", 100038, plan.Rejected, "the engine rejected the query (Snowflake 100038)"},
		{signInPath, "", 390318, plan.SignIn, "the OAuth token has expired"},
		{signInPath, "", 390189, plan.SignIn, "the role is missing"},
		{signInPath, "", 390201, plan.SignIn, "no USAGE"},
		{signInPath, "", 390102, plan.SignIn, "refused the sign-in (Snowflake 390102)"},
	} {
		const value = "a value from the data"
		server := serve(t, standin.Config{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == c.path {
				standin.Failure{Number: c.number, State: c.state, Message: value}.Respond(w)
			}
			return r.URL.Path == c.path
		}})
		fault := faultOf(t.Context(), t, workingURL(server), assay.Options{})
		if wantFault(t, fault, c.kind, c.words); strings.Contains(fault.Error(), value) || !strings.Contains(fault.Cause.Error(), value) {
			t.Errorf("the engine's words belong in the cause alone: %v: %v", fault, fault.Cause)
		}
	}
	withoutWarehouse := urlOf(serve(t, standin.Config{}), "checker", "token="+secret+"-access")
	wantFault(t, faultOf(t.Context(), t, withoutWarehouse, assay.Options{}), plan.SignIn, "add warehouse=NAME")
}

// answering replies in place of the stand-in to the first requests for a path.
func answering(t *testing.T, path string, times int32, status int) *standin.Server {
	t.Helper()
	var seen atomic.Int32
	return serve(t, standin.Config{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != path || seen.Add(1) > times {
			return false
		}
		http.Error(w, "<html>", status)
		return true
	}})
}

// TestTrouble is slow because of the driver's pauses, so its cases all wait together.
func TestTrouble(t *testing.T) {
	t.Parallel()
	const always = 1000
	gone := serve(t, standin.Config{})
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	cutOff := serve(t, standin.Config{Execute: endless(func() {}, new(atomic.Bool)), Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet {
			panic(http.ErrAbortHandler)
		}
		return false
	}})
	cases := []struct {
		url   string
		kind  plan.FaultKind
		words string
	}{
		{workingURL(answering(t, signInPath, always, http.StatusServiceUnavailable)), plan.Unreachable, "through every retry"},
		{workingURL(answering(t, queryPath, always, http.StatusServiceUnavailable)), plan.Unreachable, "through every retry"},
		{workingURL(answering(t, signInPath, always, http.StatusNotFound)), plan.SignIn, "check the account identifier"},
		{workingURL(answering(t, signInPath, always, http.StatusForbidden)), plan.SignIn, "check the account identifier"},
		{workingURL(answering(t, queryPath, always, http.StatusOK)), plan.Unreachable, "something other than Snowflake"},
		{workingURL(cutOff), plan.Unreachable, "was lost"},
		{"snowflake://u:" + secret + "@" + strings.Replace(untrusted.Listener.Addr().String(), "127.0.0.1", "localhost", 1) + "?account=a", plan.SignIn, "for another name"},
		{workingURL(gone), plan.Unreachable, "the connection failed"},
		{"snowflake://u:" + secret + "@" + untrusted.Listener.Addr().String() + "?account=a", plan.SignIn, "certificate is not trusted"},
	}
	passing := answering(t, queryPath, 1, http.StatusServiceUnavailable)
	gone.Close()
	var group sync.WaitGroup
	for _, c := range cases {
		group.Go(func() {
			t.Run(c.words, func(t *testing.T) { wantFault(t, faultOf(t.Context(), t, c.url, assay.Options{}), c.kind, c.words) })
		})
	}
	wantOne(t, connect(t, workingURL(passing)))
	group.Wait()
}
