package integration

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"syscall"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// behindPgBouncer returns a new sandbox as reached through a pooler of its own, which must outlive the test.
func behindPgBouncer(t *testing.T, settings string) (*harness.Sandbox, *harness.PgBouncer) {
	t.Helper()
	ownServer(t, harness.Postgres)
	box := newSandbox(t, harness.Postgres)
	pooler, err := serverOf(t, harness.Postgres).(*harness.PostgresServer).StartPgBouncer(t.Context(), settings)
	must(t, err)
	t.Cleanup(func() { must(t, pooler.Stop(context.Background())) })
	return through(t, box, func(u *url.URL) { u.Host = pooler.Host }), pooler
}

func TestPgBouncerFaults(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]func(*testing.T, *harness.Sandbox){
		"time-out":       testTimeOut,
		"SIGINT":         func(t *testing.T, box *harness.Sandbox) { testSignal(t, box, syscall.SIGINT) },
		"SIGTERM":        func(t *testing.T, box *harness.Sandbox) { testSignal(t, box, syscall.SIGTERM) },
		"connection cut": testConnectionCut,
		"many cancels":   testManyCancels,
	} {
		t.Run(name, func(t *testing.T) {
			box, pooler := behindPgBouncer(t, "")
			fault(t, box)
			if _, err := box.Query(t.Context(), "SELECT 1"); err != nil || !pooler.IsRunning(t.Context()) {
				t.Errorf("the pooler has exited: %v", err)
			}
		})
	}
}

// testManyCancels is for a race between the end of a query and that of the request to cancel it.
func testManyCancels(t *testing.T, box *harness.Sandbox) {
	conn, err := box.Source.Connect(t.Context(), runner.Session{Timeout: time.Hour, Concurrency: 1})
	must(t, err)
	defer conn.Close()
	for range 20 {
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		go func() {
			_, err := conn.Query(ctx, plan.Query{SQL: "SELECT pg_sleep(3600) AS endless_" + box.Schema})
			ended <- err
		}()
		awaitEndless(t, box, true)
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Fatalf("the query ended with %v", err)
		}
		awaitEndless(t, box, false)
	}
}

func TestPgBouncerStopped(t *testing.T) {
	t.Parallel()
	box, pooler := behindPgBouncer(t, "")
	wantFault(t, interrupt(t, box, box, func() { must(t, pooler.Halt(t.Context())) }), plan.Unreachable)
	awaitEndless(t, box, false)
}

// A pooler refuses a start-up parameter that it does not know, or drops it if it is told to ignore it.
func TestPgBouncerSettings(t *testing.T) {
	for name, settings := range map[string]string{"refusing": "", "dropping": "ignore_startup_parameters = options,search_path,role"} {
		t.Run(name, func(t *testing.T) {
			box, _ := behindPgBouncer(t, settings)
			// The default search path finds a table of the same name that would pass.
			table, role := box.Schema, box.Schema
			must(t, box.Run(t.Context(), "CREATE TABLE "+table+" AS SELECT NULL::int AS id", "CREATE TABLE public."+table+" AS SELECT 1 AS id",
				"CREATE ROLE "+role, "GRANT USAGE ON SCHEMA "+box.Schema+" TO "+role))
			t.Cleanup(func() {
				must(t, box.Run(context.Background(), "DROP TABLE public."+table, "DROP OWNED BY "+role, "DROP ROLE "+role))
			})
			wants := func(options, want string) {
				t.Helper()
				report := check(t, through(t, box, withOptions(options)), "{table: "+table+", expect: [not_null: id]}", assay.Options{})
				conformanceCase{Want: map[string]string{"not_null(id)": want}}.compare(t, options, report)
			}
			const fails = "fail failing_rows=1"
			wants("search_path="+box.Schema, fails)
			wants("", "pass")
			wants("options=-c%20search_path%3D"+box.Schema, fails)
			wants("options=--search-path%3Dabsent,%5C%20"+box.Schema, fails)
			wants("options=-csearch_path%3Dpublic&Search_Path="+box.Schema, fails)
			// Only a superuser may set temp_file_limit.
			wants("role="+role+"&temp_file_limit=1GB&search_path="+box.Schema, "error: may not read")
			t.Setenv("PGOPTIONS", "-c search_path="+box.Schema)
			wants("", fails)
		})
	}
}

func TestPgBouncerNextClient(t *testing.T) {
	t.Parallel()
	box, _ := behindPgBouncer(t, "default_pool_size = 1")
	// state is what a new client finds on the pool's only connection.
	state := func() (text string) {
		t.Helper()
		db, err := sql.Open("pgx", through(t, box, withOptions("")).URL+"?default_query_exec_mode=exec")
		must(t, err)
		defer db.Close()
		must(t, db.QueryRowContext(t.Context(), `SELECT concat_ws(' ', pg_backend_pid(), current_user, nullif(current_setting('app.tenant', true), ''),
			(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()),
			(SELECT string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings))`).Scan(&text))
		return text
	}
	before := state()
	tuned := through(t, box, withOptions("search_path=shop&role=pg_monitor&app.tenant=7&DateStyle=SQL,DMY&client_encoding=LATIN1"+
		"&options=-c%20enable_seqscan%3Doff&default_transaction_isolation=serializable"))
	rows, err := tuned.Query(t.Context(), `SELECT concat_ws(' ', current_setting('search_path'), current_user, current_setting('app.tenant'),
		DATE '02/01/2026', length('é'), current_setting('enable_seqscan'), current_setting('transaction_isolation'), pg_try_advisory_lock(1))`)
	must(t, err)
	if got, want := rows[0][0].Text, "shop pg_monitor 7 2026-01-02 1 off serializable t"; got != want {
		t.Errorf("assay's query found %q, want %q", got, want)
	}
	if _, err := tuned.Query(t.Context(), "SELECT length(set_config('search_path', 'other', false)) / 0"); err == nil {
		t.Error("the query should fail")
	}
	if after := state(); after != before {
		t.Errorf("the next client found\n%s\nin place of\n%s", after, before)
	}
}
