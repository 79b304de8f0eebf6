package integration

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// withEndlessCheck makes a sandbox and a contract whose first table takes hours to check, and whose second does not.
// The slow query names the sandbox's schema, which tells it from others on the server.
func withEndlessCheck(t *testing.T, box *harness.Sandbox) string {
	t.Helper()
	digits := harness.Table{Name: "d", Columns: []harness.Column{{Name: "n", Type: "integer"}}}
	for i := range 1000 {
		digits.Rows = append(digits.Rows, []*string{new(fmt.Sprint(i))})
	}
	must(t, box.Create(t.Context(), digits))
	must(t, box.Create(t.Context(), parseTable("other(id integer)", nil)))
	return fmt.Sprintf(`
table: d
expect:
  - sql: {query: "SELECT COUNT(*) AS endless_%s FROM d a, d b, d c, d e, d f WHERE (a.n + b.n + c.n + e.n + f.n) %% 7 = 9"}
---
table: other
expect: [primary_key: id]
`, box.Schema)
}

// awaitEndless waits until the endless query is, or is no longer, running on the server.
func awaitEndless(t *testing.T, box *harness.Sandbox, running bool) {
	t.Helper()
	if box.Engine.Running == "" {
		time.Sleep(map[bool]time.Duration{true: 2 * time.Second}[running])
		return
	}
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		var texts []plan.Row
		must(t, box.Read(func(db *sql.DB) (err error) {
			texts, err = runner.QueryDatabase(t.Context(), db, box.Engine.Running)
			return err
		}))
		if strings.Contains(fmt.Sprint(texts), "endless_"+box.Schema) == running {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the query should be running: %t", running)
		}
	}
}

func wantFault(t *testing.T, report *plan.Report, kind plan.FaultKind) {
	t.Helper()
	results := report.Tables[0].Results
	if last := results[len(results)-1]; report.Outcome() != plan.Incomplete || last.Fault == nil || last.Fault.Kind != kind {
		t.Fatalf("want %q, got %s", kind, describe(last))
	}
}

// through returns the sandbox as reached at another URL.
func through(t *testing.T, box *harness.Sandbox, change func(*url.URL)) *harness.Sandbox {
	t.Helper()
	u, err := url.Parse(box.URL)
	must(t, err)
	change(u)
	other := *box
	other.URL = u.String()
	other.Source, err = engines.Open(other.URL)
	must(t, err)
	return &other
}

func testTimeOut(t *testing.T, box *harness.Sandbox) {
	t.Helper()
	report := check(t, box, withEndlessCheck(t, box), assay.Options{Timeout: 4 * time.Second})
	wantFault(t, report, plan.TimedOut)
	if report.TableOutcome(report.Tables[1]) != plan.Passed {
		t.Errorf("the other table has no verdict: %+v", report.Tables[1])
	}
	awaitEndless(t, box, false)
}

func TestTimeOut(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) { testTimeOut(t, newSandbox(t, engine)) })
}

func testSignal(t *testing.T, box *harness.Sandbox, signal syscall.Signal) {
	t.Helper()
	cmd := newCommand(t, "check", writeContract(t, withEndlessCheck(t, box)), "--source", box.URL, "--format", "json", "--timeout", "2m")
	must(t, cmd.Start())
	awaitEndless(t, box, true)
	must(t, cmd.Process.Signal(signal))
	if code := cmd.exitCode(); code != 3 || !strings.Contains(cmd.stdout.String(), "the run was cancelled") || !strings.HasSuffix(cmd.stdout.String(), "}\n") {
		t.Errorf("exit code %d after %v\n%s%s", code, signal, &cmd.stdout, &cmd.stderr)
	}
	awaitEndless(t, box, false)
}

func TestSignals(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		testSignal(t, box, syscall.SIGINT)
		testSignal(t, box, syscall.SIGTERM)
	})
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return listener
}

// interrupt runs the endless check, and calls fault once it is under way.
func interrupt(t *testing.T, box, reached *harness.Sandbox, fault func()) *plan.Report {
	t.Helper()
	specs, err := assay.Parse(nil, "contract.yaml", []byte(withEndlessCheck(t, box)))
	must(t, err)
	done := make(chan *plan.Report, 1)
	go func() {
		done <- assay.Check(t.Context(), reached.Source, specs, assay.Options{Timeout: 15 * time.Second})
	}()
	awaitEndless(t, box, true)
	fault()
	return <-done
}

func testConnectionCut(t *testing.T, box *harness.Sandbox) {
	t.Helper()
	var proxy *harness.Proxy
	reached := through(t, box, func(u *url.URL) {
		target := u.Host
		proxy = harness.StartProxy(listen(t), func() string { return target })
		u.Host = proxy.Address()
	})
	wantFault(t, interrupt(t, box, reached, proxy.Close), plan.Unreachable)
	// With no way to reach it, the server has to end the query by itself.
	awaitEndless(t, box, false)
}

func TestConnectionCut(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		if engine.Running == "" {
			t.Skip("there is no server whose queries can be seen")
		}
		testConnectionCut(t, newSandbox(t, engine))
	})
}

// onServersOfTheirOwn runs a test that the shared servers would not outlive.
func onServersOfTheirOwn(t *testing.T, test func(*testing.T, harness.Server, *harness.Sandbox)) {
	t.Helper()
	t.Parallel()
	for _, engine := range []*harness.Engine{harness.ClickHouse, harness.Postgres} {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			server, box := privateServer(t, engine)
			test(t, server, box)
		})
	}
}

// privateServer starts a server that no other test uses, and that need not survive this one.
func privateServer(t *testing.T, engine *harness.Engine) (harness.Server, *harness.Sandbox) {
	t.Helper()
	ownServer(t, engine)
	server, err := engine.Start(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop(context.Background())) })
	box, err := engine.NewSandbox(t.Context(), server)
	must(t, err)
	return server, box
}

func TestServerStopped(t *testing.T) {
	onServersOfTheirOwn(t, func(t *testing.T, server harness.Server, box *harness.Sandbox) {
		halt := func() { must(t, server.(interface{ Halt(context.Context) error }).Halt(t.Context())) }
		wantFault(t, interrupt(t, box, box, halt), plan.Unreachable)
		wantFault(t, check(t, box, "{table: d, columns: [n]}", assay.Options{}), plan.Unreachable)
	})
}

// ownServer skips a test that needs the logins of the harness's own container.
func ownServer(t *testing.T, engine *harness.Engine) {
	t.Helper()
	if !serverOf(t, engine).(interface{ IsOurs() bool }).IsOurs() {
		t.Skip("the server is not one that the tests started")
	}
}

// The ClickHouse that is built from chDB crashes just after it has refused a login.
func TestWrongPassword(t *testing.T) {
	onServersOfTheirOwn(t, func(t *testing.T, _ harness.Server, box *harness.Sandbox) {
		box = through(t, box, func(u *url.URL) { u.User = url.UserPassword(u.User.Username(), "wrong-"+harness.Password) })
		cmd := newCommand(t, "check", writeContract(t, "{table: t, columns: [id]}"), "--source", box.URL)
		must(t, cmd.Start())
		code := cmd.exitCode()
		if output := cmd.stdout.String() + cmd.stderr.String(); code != 3 || strings.Contains(output, harness.Password) || !strings.Contains(output, "refused the sign-in") {
			t.Errorf("exit code %d\n%s", code, output)
		}
	})
}

// watched is a source that tells a test of each query before it is sent.
type watched struct {
	runner.Source
	before func(sql string)
}

func (w *watched) Connect(ctx context.Context, session runner.Session) (runner.Conn, error) {
	conn, err := w.Source.Connect(ctx, session)
	return &watchedConn{Conn: conn, source: w.Source, before: w.before}, err
}

type watchedConn struct {
	runner.Conn
	source runner.Source
	mutex  sync.Mutex
	before func(sql string)
}

func (w *watchedConn) Dialect() dialects.Dialect { return dialectOf(w.source, w.Conn) }

func (w *watchedConn) Query(ctx context.Context, query plan.Query) ([]plan.Row, error) {
	w.mutex.Lock()
	w.before(query.SQL)
	w.mutex.Unlock()
	return w.Conn.Query(ctx, query)
}

func watch(box *harness.Sandbox, before func(sql string)) *harness.Sandbox {
	other := *box
	other.Source = &watched{box.Source, before}
	return &other
}

// TestChangeBetweenQueries changes the table before each of a run's queries in turn. The table holds a duplicate
// all along, so nothing that happens to it may let the key pass.
func TestChangeBetweenQueries(t *testing.T) {
	const contract = "{table: t, columns: [id], expect: [primary_key: id, row_count: {min: 1}]}"
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		if engine.Embedded {
			t.Skip("a database file has one writer or many readers, never both")
		}
		box := newSandbox(t, engine)
		table := parseTable("t(id bigint, v integer)", [][]*string{{new("1"), nil}, {new("1"), nil}})
		for name, change := range map[string]func() error{
			"dropped": func() error { return box.Run(t.Context(), "DROP TABLE t") },
			"altered": func() error { return box.Create(t.Context(), parseTable("t(v integer)", nil)) },
			// One more distinct key would make up for the duplicate, were rows and keys counted at different times.
			"written to": func() error {
				return box.Insert(t.Context(), parseTable("t(id bigint, v integer)", [][]*string{{new("2"), nil}}))
			},
		} {
			for _, strategy := range []string{"group by", "bit words", "hash screen"} {
				for at, sent := 1, 2; at < sent; at++ {
					must(t, box.Create(t.Context(), table))
					sent = 0
					changing := watch(retuned(box, keyStrategies[strategy]), func(string) {
						if sent++; sent == at+1 {
							if err := change(); err != nil {
								t.Error(err)
							}
						}
					})
					options := assay.Options{Concurrency: 1}
					if report := check(t, changing, contract, options); report.Passed() {
						t.Errorf("a table that was %s before query %d passed with strategy %s", name, at+1, strategy)
					}
				}
			}
		}
	})
}
