package serve

import (
	"database/sql"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/plan"
)

const (
	goodRows = "id\n1\n2\n"
	badRows  = "id\n1\n1\n"
)

var event = regexp.MustCompile(`[\w.()]+ (is failing|cannot be checked|has recovered|is no longer checked)`)

// wantEvents wants the next alert to hold these events and no others, and returns it. Alerts keep their order, so
// this also shows that the runs since the last one have sent none.
func (s *site) wantEvents(want string) string {
	s.t.Helper()
	alert := s.nextAlert()
	if got := strings.Join(event.FindAllString(alert, -1), ", "); got != want {
		s.t.Fatalf("got %q, want %q\n%s", got, want, alert)
	}
	return alert
}

func (s *site) wantHealth(address string, want int) {
	s.t.Helper()
	if got := statusOf(s.t, http.MethodGet, address+"/healthz", ""); got != want || statusOf(s.t, http.MethodGet, address, "") != http.StatusOK {
		s.t.Errorf("/healthz gave %d, not %d, or the status page is down", got, want)
	}
}

// wantKept holds the file to the latest run, and to what a restart needs in order not to alert on the table again.
func (s *site) wantKept() {
	s.t.Helper()
	store, err := history.Open(s.t.Context(), s.Config.History)
	must(s.t, err)
	defer store.Close()
	run, err := store.Latest(s.t.Context(), history.Filter{})
	must(s.t, err)
	standings, err := store.Standings(s.t.Context(), "rare")
	must(s.t, err)
	if run.Report.Started.UnixMicro() != s.jobs[0].snapshot().latest.Report.Started.UnixMicro() || len(standings) != 1 {
		s.t.Errorf("the history holds %+v and %v", run.Report, standings)
	}
}

// wantAlertsThrough goes through trouble with the history, which start begins and what it returns ends.
func (s *site) wantAlertsThrough(reason string, start func() (end func())) {
	address := s.start()
	s.wantRun(plan.Passed)
	lastSuccess := s.jobs[0].snapshot().lastSuccess
	end := start()
	s.wantRun(plan.Incomplete)
	if alert := s.wantEvents("(history) cannot be checked"); !strings.Contains(alert, reason) || s.jobs[0].snapshot().lastSuccess != lastSuccess {
		s.t.Errorf("%s lacks %q, or the run counts as a success", alert, reason)
	}
	s.wantHealth(address, http.StatusServiceUnavailable)

	s.write("orders.csv", badRows)
	s.wantRun(plan.Failed)
	s.wantEvents("orders.csv is failing")
	s.wantRun(plan.Failed)
	s.write("orders.csv", goodRows)
	s.wantRun(plan.Incomplete)
	s.wantEvents("orders.csv has recovered")
	s.write("orders.csv", badRows)
	s.wantRun(plan.Failed)
	s.wantEvents("orders.csv is failing")

	end()
	s.wantRun(plan.Failed)
	s.wantEvents("(history) has recovered")
	s.wantHealth(address, http.StatusOK)
	s.wantKept()
}

func TestAlertsGoOutWhileTheHistoryIsLocked(t *testing.T) {
	for _, lock := range []string{"IMMEDIATE", "EXCLUSIVE"} {
		t.Run(lock, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, rarely)
			s.wantAlertsThrough("database is locked", func() func() {
				db, err := sql.Open("sqlite", s.Config.History+"?_txlock="+strings.ToLower(lock))
				must(t, err)
				tx, err := db.Begin()
				must(t, err)
				return func() { must(t, errors.Join(tx.Rollback(), db.Close())) }
			})
		})
	}
}

func TestAlertsGoOutWhileTheHistoryIsCorrupt(t *testing.T) {
	const pageSize = 4096
	for reason, from := range map[string]int{"not a database": 0, "malformed": pageSize} {
		s := newSite(t, rarely)
		s.wantAlertsThrough(reason, func() func() {
			whole, err := os.ReadFile(s.Config.History)
			must(t, err)
			s.replaceHistory(string(whole[:from]) + strings.Repeat("x", len(whole)-from))
			return func() { s.replaceHistory(string(whole)) }
		})
	}
}

func (s *site) replaceHistory(content string) {
	s.write("next.db", content)
	must(s.t, os.Rename(filepath.Join(s.folder, "next.db"), s.Config.History))
}

var losses = map[string]func(*site) error{
	"file":    func(s *site) error { return os.Remove(s.Config.History) },
	"folder":  func(s *site) error { return os.RemoveAll(filepath.Dir(s.Config.History)) },
	"emptied": func(s *site) error { return os.Truncate(s.Config.History, 0) },
	"made anew": func(s *site) error {
		must(s.t, os.RemoveAll(filepath.Dir(s.Config.History)))
		store, err := history.Create(s.t.Context(), s.Config.History)
		must(s.t, err)
		defer store.Close()
		_, err = store.Record(s.t.Context(), history.Entry{Report: &plan.Report{Started: time.Now()}})
		return err
	},
}

// The table fails only by its baseline, which must outlast the file.
func TestAlertsGoOutAfterTheHistoryIsLost(t *testing.T) {
	for name, lose := range losses {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, rarely)
			s.write("orders.yaml", "{file: orders.csv, expect: [row_count_change: {max: 10%}]}")
			address := s.start()
			s.wantRun(plan.Passed)
			must(t, lose(s))
			s.write("orders.csv", "id\n1\n")
			s.wantRun(plan.Failed)
			alert := s.wantEvents("orders.csv is failing, (history) cannot be checked")
			if !strings.Contains(alert, "from 2 to 1") || !strings.Contains(alert, "was deleted or replaced") {
				t.Error(alert)
			}
			s.wantRun(plan.Failed)
			s.wantEvents("(history) has recovered")
			s.wantHealth(address, http.StatusOK)
			s.wantKept()
		})
	}
}

func TestAWaitingAlertOutlastsTheHistoryAndARestart(t *testing.T) {
	// No courier runs yet, so the alerts wait.
	s := newSite(t, rarely)
	s.write("orders.csv", badRows)
	s.wantRun(plan.Failed)
	must(t, losses["folder"](s))
	s.wantRun(plan.Failed)
	must(t, s.Close())

	var err error
	s.Server, err = New(t.Context(), s.Options)
	must(t, err)
	s.start()
	s.wantEvents("orders.csv is failing")
	s.wantEvents("(history) cannot be checked")
	s.wantRun(plan.Failed)
	s.wantEvents("(history) has recovered")
}

// another starts a second server on a history.
func (s *site) another(path string) error {
	options, settings := s.Options, *s.Config
	options.Config, settings.History = &settings, path
	server, err := New(s.t.Context(), options)
	if err == nil {
		s.t.Cleanup(func() { must(s.t, server.Close()) })
	}
	return err
}

func TestASecondServerIsRefused(t *testing.T) {
	s := newSite(t, rarely)
	link := filepath.Join(s.folder, "link")
	must(t, errors.Join(os.Symlink(s.Config.History, link+".db"), os.Symlink(".assay", link)))
	s.wantRun(plan.Passed)
	t.Chdir(s.folder)
	wantRefused := func(when string) {
		for _, path := range []string{s.Config.History, ".assay/history.db", "link/history.db", link + ".db"} {
			if err := s.another(path); !errors.Is(err, history.ErrInUse) {
				t.Errorf("%s, %s: got %v", when, path, err)
			}
		}
	}
	wantRefused("at first")
	for name, lose := range losses {
		must(t, lose(s))
		wantRefused(name)
	}
	must(t, s.another(".assay/other.db"))

	// As from another container, once a run has put the lock beside the history back.
	s.wantRun(plan.Incomplete)
	t.Setenv("TMPDIR", t.TempDir())
	wantRefused("with another temporary folder")
	must(t, s.Close())
	must(t, s.another(s.Config.History))
}

func TestAServerThatHasLostItsHistoryToAnotherStops(t *testing.T) {
	s := newSite(t, rarely)
	must(t, losses["folder"](s))
	shared := os.TempDir()
	t.Setenv("TMPDIR", t.TempDir())
	must(t, s.another(s.Config.History))
	t.Setenv("TMPDIR", shared)

	s.write("orders.csv", badRows)
	s.RunAtStart = true
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	if err := s.Run(t.Context(), listener); !errors.Is(err, history.ErrInUse) || len(s.alerts)+s.outbox.Pending("slack") > 0 {
		t.Errorf("got %v, or an alert", err)
	}
}
