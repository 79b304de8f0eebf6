package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/plan"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a server in a folder of its own, whose alerts arrive on a channel.
type site struct {
	*Server
	t      *testing.T
	folder string
	alerts chan string
}

func newSite(t *testing.T, settings string) *site {
	t.Helper()
	s := &site{t: t, folder: t.TempDir(), alerts: make(chan string, 100)}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.alerts <- string(body)
	}))
	t.Cleanup(receiver.Close)
	parsed, err := config.Parse(filepath.Join(s.folder, "assay.yaml"), []byte(settings+"\nnotify: [slack: '"+receiver.URL+"']"))
	must(t, err)
	redact := strings.NewReplacer("Marker", "***").Replace
	s.Server, err = New(t.Context(), Options{Config: parsed, Log: slog.New(slog.DiscardHandler), Redact: redact})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	s.write("orders.csv", goodRows)
	s.write("orders.yaml", "{file: orders.csv, expect: [primary_key: id]}")
	return s
}

func (s *site) write(name, text string) {
	must(s.t, os.WriteFile(filepath.Join(s.folder, name), []byte(text), 0o600))
}

// start returns the address of the status page.
func (s *site) start() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(s.t, err)
	done := make(chan error)
	go func() { done <- s.Run(s.t.Context(), listener) }()
	s.t.Cleanup(func() { must(s.t, <-done) })
	return "http://" + listener.Addr().String()
}

// wantRun runs the first schedule, which is never due by itself, and wants one alert if any text is given.
func (s *site) wantRun(outcome plan.Outcome, texts ...string) {
	s.t.Helper()
	s.jobs[0].run(s.t.Context())
	if got := s.jobs[0].snapshot().latest.Report; got.Outcome() != outcome {
		s.t.Fatalf("got %+v", got)
	}
	if len(texts) == 0 {
		return
	}
	alert := s.nextAlert()
	for _, text := range texts {
		if !strings.Contains(alert, text) {
			s.t.Errorf("%s lacks %q", alert, text)
		}
	}
}

func (s *site) nextAlert() string {
	s.t.Helper()
	select {
	case alert := <-s.alerts:
		return alert
	case <-time.After(time.Minute):
		s.t.Fatal("no alert came")
		return ""
	}
}

func statusOf(t *testing.T, method, address, host string) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	must(t, err)
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

const rarely = "schedules: [{name: rare, cron: '@every 1000h', contracts: orders.yaml, retries: 0}]"

func TestContractsAreReadForEachRun(t *testing.T) {
	s := newSite(t, rarely)
	s.start()
	s.wantRun(plan.Passed)
	s.write("orders.yaml", "{file: orders.csv, Marker: 1}")
	s.wantRun(plan.Incomplete, "(contracts) cannot be checked", `orders.yaml:1:20: unknown key \"***\"`)
	s.wantRun(plan.Incomplete)
	s.write("orders.yaml", "{file: orders.csv, expect: [row_count: {min: 3}]}")
	s.wantRun(plan.Failed, "orders.csv is failing", "(contracts) has recovered")
}

func TestASourceThatCannotBeOpenedStopsNoOther(t *testing.T) {
	s := newSite(t, rarely+"\nsources: {db: 'postgres://u:${ASSAY_NEVER_SET}@127.0.0.1:1/db'}")
	s.start()
	s.write("orders.yaml", "{table: t, source: db, columns: [id]}\n---\n{file: orders.csv, expect: [row_count: {min: 3}]}")
	s.wantRun(plan.Failed, "t cannot be checked", "ASSAY_NEVER_SET is not set", "orders.csv is failing")
}

func TestAStuckScheduleNeitherOverlapsNorHoldsUpAnother(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	s := newSite(t, fmt.Sprintf(`sources: {silent: "postgres://u@%s/db?sslmode=disable"}
schedules:
  - {name: stuck, cron: "@every 1s", source: silent, contracts: t.yaml, retries: 0}
  - {name: quick, cron: "@every 1s", contracts: orders.yaml}`, silent.Addr()))
	s.write("t.yaml", "{table: t, columns: [id]}")
	calls := make(chan net.Conn, 100)
	go func() {
		for conn, err := silent.Accept(); err == nil; conn, err = silent.Accept() {
			calls <- conn
		}
	}()
	s.start()
	ctx, cancel := context.WithTimeout(t.Context(), 25*time.Second)
	defer cancel()
	await := func(done func() bool) {
		for !done() {
			must(t, ctx.Err())
			time.Sleep(20 * time.Millisecond)
		}
	}
	await(func() bool { return s.jobs[1].snapshot().runs[plan.Passed] >= 3 })
	if len(calls) != 1 || !s.jobs[0].snapshot().running {
		t.Fatalf("the stuck schedule connected %d times", len(calls))
	}
	must(t, errors.Join(silent.Close(), (<-calls).Close()))
	await(func() bool { return s.jobs[0].snapshot().missed > 0 })
}

func TestThePagesOnlyRead(t *testing.T) {
	s := newSite(t, rarely)
	address := s.start()
	s.wantRun(plan.Passed)
	for _, test := range []struct {
		method, path, host string
		want               int
	}{
		{"GET", "/", "localhost:9470", 200}, {"GET", "/runs/1", "[::1]:9470", 200}, {"GET", "/metrics", "", 200},
		{"GET", "/runs/2", "", 404}, {"GET", "/runs/0", "", 404}, {"GET", "/runs/x", "", 404}, {"POST", "/", "", 405},
		{"GET", "/", "other.example", 403}, {"GET", "/metrics", "other.example", 403},
	} {
		if got := statusOf(t, test.method, address+test.path, test.host); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}

func TestTheLabelsOfATableDoNotDependOnOtherSources(t *testing.T) {
	s := newSite(t, rarely)
	s.start()
	for _, others := range [][]plan.TableReport{nil, {{Table: "t", Source: "duckdb:b"}}} {
		latest := &plan.Run{Report: &plan.Report{Tables: append(others, plan.TableReport{Table: "t", Source: "duckdb:a"})}}
		s.jobs[0].update(func(s *state) { s.latest = latest })
		page := httptest.NewRecorder()
		s.metrics().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		if !strings.Contains(page.Body.String(), `assay_table_passed{schedule="rare",source="duckdb:a",table="t"} 1`) {
			t.Error(page.Body)
		}
	}
}

func TestAWarningIsRedactedInTheLog(t *testing.T) {
	s := newSite(t, rarely)
	s.start()
	var log strings.Builder
	s.jobs[0].log = slog.New(slog.NewTextHandler(&log, nil))
	s.write("orders.yaml", "{kind: DataContract, Marker: 1, servers: [{type: local, path: orders.csv}], schema: [name: orders]}")
	s.wantRun(plan.Passed)
	if !strings.Contains(log.String(), `unknown key \"***\"`) {
		t.Error(log.String())
	}
}
