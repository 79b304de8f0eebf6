package integration

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// behindHTTPProxy lets a test stand between assay and the server. ask passes the query on, and returns the answer.
func behindHTTPProxy(t *testing.T, box *harness.Sandbox, answer func(sql string, ask func() []byte) []byte) *harness.Sandbox {
	t.Helper()
	ownServer(t, harness.ClickHouse)
	return through(t, overHTTP(t, box), func(u *url.URL) {
		target := "http://" + u.Host
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			sql, _ := io.ReadAll(r.Body) // here and below, a failure shows as a wrong answer
			_, _ = w.Write(answer(string(sql), func() []byte {
				request, _ := http.NewRequestWithContext(t.Context(), r.Method, target+r.RequestURI, bytes.NewReader(sql))
				request.Header = r.Header
				response, err := http.DefaultClient.Do(request)
				if err != nil {
					return nil
				}
				defer response.Body.Close()
				body, _ := io.ReadAll(response.Body)
				return body
			}))
		}))
		t.Cleanup(proxy.Close)
		u.Host = proxy.Listener.Addr().String()
	})
}

func TestClickHouseCatalogCutShort(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	must(t, box.Run(t.Context(), "CREATE TABLE t1 (id Int64) ENGINE = Memory", "CREATE TABLE t2 (other Int64) ENGINE = Memory"))
	cutting := behindHTTPProxy(t, box, func(sql string, ask func() []byte) []byte {
		body := ask()
		if !strings.Contains(sql, "information_schema.columns") {
			return body
		}
		// Every block of one row starts alike, up to the name of its first column.
		start := body[:bytes.Index(body, []byte("table_catalog"))+len("table_catalog")]
		return body[:bytes.LastIndex(body, start)]
	})
	report := check(t, through(t, cutting, withOptions("max_block_size=1")), "{table: t*, columns: [id]}", assay.Options{})
	conformanceCase{Want: map[string]string{"table_exists": "error: 1 of its 2 rows", "columns_present": "skip"}}.compare(t, "cut", report)
}

func TestClickHouseQueryIsSentOnceAndKilled(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	// Should the test fail, the query would keep the schema from being dropped.
	t.Cleanup(func() {
		must(t, box.Run(context.Background(), "KILL QUERY WHERE user = 'reader' AND current_database = '"+box.Schema+"' SYNC"))
	})
	var sent atomic.Int32
	hangUp := make(chan struct{})
	dropping := behindHTTPProxy(t, box, func(sql string, ask func() []byte) []byte {
		if !strings.Contains(sql, "endless_") || strings.HasPrefix(sql, "EXPLAIN") {
			return ask()
		}
		sent.Add(1)
		go ask() // the server never learns that the client has gone
		<-hangUp
		panic(http.ErrAbortHandler)
	})
	// This login may set no time limit, so only a KILL ends the query.
	wantFault(t, interrupt(t, box, through(t, dropping, asUser("reader")), func() { close(hangUp) }), plan.Unreachable)
	awaitEndless(t, box, false)
	if sent.Load() != 1 {
		t.Errorf("the query was sent %d times", sent.Load())
	}
}

func connectToClickHouse(t *testing.T, concurrency int) (*harness.Sandbox, runner.Conn) {
	t.Helper()
	box := through(t, newSandbox(t, harness.ClickHouse), addOption("max_block_size", "1"))
	conn, err := box.Source.Connect(t.Context(), runner.Session{Timeout: time.Minute, Concurrency: concurrency})
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close()) })
	return box, conn
}

func TestClickHouseUndecodableAnswerHarmsNoOther(t *testing.T) {
	t.Parallel()
	_, conn := connectToClickHouse(t, 1)
	for range 5 {
		if _, err := conn.Query(t.Context(), plan.Query{SQL: "SELECT sumState(number) FROM numbers(3)"}); err == nil {
			t.Fatal("the driver should not be able to read an aggregate's state")
		}
		rows, err := conn.Query(t.Context(), plan.Query{SQL: "SELECT 7"})
		if must(t, err); len(rows) != 1 || rows[0][0].Text != "7" {
			t.Fatalf("the next answer is %v", rows)
		}
	}
}

func TestClickHouseRunsAsManyQueriesAsAsked(t *testing.T) {
	t.Parallel()
	const concurrency = 16
	box, conn := connectToClickHouse(t, concurrency)
	var group sync.WaitGroup
	defer group.Wait()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for range concurrency {
		group.Go(func() { _, _ = conn.Query(ctx, plan.Query{SQL: "SELECT sleep(0.1) FROM numbers(300)"}) })
	}
	for running := 0; running < concurrency; time.Sleep(50 * time.Millisecond) {
		rows, err := box.Query(ctx, "SELECT 1 FROM system.processes WHERE current_database = currentDatabase() AND query LIKE 'SELECT sleep%'")
		if err != nil {
			t.Fatalf("%d queries ran at once: %v", running, err)
		}
		running = len(rows)
	}
}

func TestClickHouseSignalDuringSignIn(t *testing.T) {
	t.Parallel()
	silent := listen(t)
	defer silent.Close()
	cmd := newCommand(t, "check", writeContract(t, "{table: t, columns: [id]}"), "--source", "clickhouse://"+silent.Addr().String()+"?dial_timeout=1h")
	must(t, cmd.Start())
	client, err := silent.Accept()
	must(t, err)
	defer client.Close()
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	if code := cmd.exitCode(); code != 3 || !strings.Contains(cmd.stdout.String(), "the run was cancelled") {
		t.Errorf("exit code %d\n%s%s", code, &cmd.stdout, &cmd.stderr)
	}
}

// No older server can be had, so a proxy has this one give another version.
func TestClickHouseOldServerIsRefusedByName(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	rows, err := box.Query(t.Context(), "SELECT version()")
	must(t, err)
	own := rows[0][0].Text
	for version, want := range map[string]string{"21.8.": "error: assay needs ClickHouse 21.9 or later", "21.9.": "fail: no table"} {
		older := behindHTTPProxy(t, box, func(sql string, ask func() []byte) []byte {
			if !strings.Contains(sql, "system.settings") {
				return ask()
			}
			return bytes.ReplaceAll(ask(), []byte(own), []byte(version+own[len(version):]))
		})
		wantResult(t, older, "table: absent", want)
	}
}

func TestClickHouseWithoutAGrantOnInformationSchema(t *testing.T) {
	t.Parallel()
	ownServer(t, harness.ClickHouse)
	box := newSandbox(t, harness.ClickHouse)
	must(t, box.Run(t.Context(), "CREATE TABLE t (id Int64) ENGINE = Memory"))
	login := through(t, box, asUser("narrow"))
	if _, err := login.Query(t.Context(), "SELECT 1 FROM information_schema.columns"); err == nil {
		t.Fatal("the server should demand a grant")
	}
	conformanceCase{Want: map[string]string{"types_match": "pass"}}.
		compare(t, "planned", check(t, login, "{table: t, strict: true, columns: [{name: id, type: bigint}]}", assay.Options{}))
}
