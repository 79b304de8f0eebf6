package history

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay/plan"
)

var day = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, path string) *Store {
	t.Helper()
	store, err := Create(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "a b#%41", "history.db") }

// entryOn has something of every kind. Its mark and its baseline tell which day it is.
func entryOn(n int) Entry {
	result := plan.Result{
		Name: "range(a)", Kind: "range", Status: plan.Fail, Severity: plan.Advisory, Reason: "it's <bad>", SQL: fmt.Sprint("SELECT ", n), RowsSQL: "SELECT *",
		Observed: plan.Fields{}.With("z", plan.Count(9007199254740993)).With("a", plan.Number("0.10000000000000000001")).With("none", plan.Null{}),
		Expected: plan.Fields{}.With("values", plan.List{"1", "}"}).With("types", plan.Fields{}.With("id", plan.Text("{"))).With("flag", plan.Flag(true)),
	}
	tables := []plan.TableReport{
		{Table: "t", Source: "s", Contract: "c.yaml:1:1", Results: []plan.Result{result}, Window: &plan.Window{Column: "c", Since: "5"}},
		{Table: "empty"},
		{Table: "u", Results: []plan.Result{{Name: "x", Reason: "down"}}, Skipped: []plan.Skip{{Name: "y", Reason: "x could not be checked"}}},
	}
	return Entry{
		Schedule: "nightly", Report: &plan.Report{Tables: tables, Started: day.AddDate(0, 0, n), Duration: time.Second, FailOn: plan.Advisory},
		Marks: map[Key]plan.Mark{"k": {Value: fmt.Sprint(n)}}, Baselines: map[Key]map[string]int64{"k": {"b": int64(n)}},
		Announce: func(int64) (Alerts, error) {
			message := Message{ID: int64(n), Channel: "slack", Body: fmt.Sprint(n)}
			return Alerts{Standings: Standings{{Source: "s", Name: "t"}: plan.Failed}, Waiting: []Message{message}}, nil
		},
	}
}

func record(t *testing.T, store *Store, entry Entry) {
	t.Helper()
	_, err := store.Record(t.Context(), entry)
	must(t, err)
}

// contents counts the runs, their tables, results, statements and alerts, and gives the mark and the baseline.
func contents(t *testing.T, store *Store) (text string) {
	t.Helper()
	must(t, store.db.QueryRow(`SELECT printf('%d %d %d %d %d mark %s baseline %s %s',
		(SELECT count(*) FROM runs), (SELECT count(*) FROM run_tables), (SELECT count(*) FROM results), (SELECT count(*) FROM statements),
		(SELECT count(*) FROM outbox), (SELECT value FROM marks), (SELECT row_count FROM baselines), (SELECT * FROM pragma_integrity_check))`).Scan(&text))
	return text
}

func wantContents(t *testing.T, store *Store, want string) {
	t.Helper()
	if got := contents(t, store); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func wantLatest(t *testing.T, store *Store, want Entry) {
	t.Helper()
	run, err := store.Latest(t.Context(), Filter{})
	must(t, err)
	if run.Schedule != want.Schedule || !reflect.DeepEqual(run.Report, want.Report) {
		t.Errorf("got  %+v\nwant %+v", run.Report, want.Report)
	}
}

func TestARunComesBackAsItWas(t *testing.T) {
	path := tempPath(t)
	record(t, create(t, path), entryOn(1))
	store, err := Open(t.Context(), path)
	must(t, err)
	defer store.Close()
	wantLatest(t, store, entryOn(1))
}

func TestASlowRunLeavesANewerMarkAlone(t *testing.T) {
	store := create(t, tempPath(t))
	record(t, store, entryOn(2))
	record(t, store, entryOn(1))
	wantContents(t, store, "2 6 6 3 2 mark 2 baseline 2 ok")
}

func TestRetentionSparesBaselinesAndAlerts(t *testing.T) {
	store := create(t, tempPath(t))
	record(t, store, entryOn(1))
	later := entryOn(9)
	later.Marks, later.Baselines, later.Retention.Length = nil, nil, 7*24*time.Hour
	record(t, store, later)
	wantContents(t, store, "1 3 3 2 2 mark  baseline 1 ok")
	wantLatest(t, store, later)
}

func TestAFullDiskLeavesNoHalfRecord(t *testing.T) {
	store := create(t, tempPath(t))
	record(t, store, entryOn(1))
	// SQLite takes this as the size that the file has now.
	_, err := store.db.Exec("PRAGMA max_page_count = 1")
	must(t, err)
	large := entryOn(2)
	large.Announce = func(int64) (Alerts, error) {
		return Alerts{Waiting: []Message{{Body: strings.Repeat("x", 1<<20)}}}, nil
	}
	if _, err := store.Record(t.Context(), large); err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Fatalf("got %v", err)
	}
	wantContents(t, store, "1 3 3 2 1 mark 1 baseline 1 ok")
	record(t, store, entryOn(3))
	wantContents(t, store, "2 6 6 3 2 mark 3 baseline 3 ok")
}

// TestWriter is a process that other tests start.
func TestWriter(t *testing.T) {
	path, halfway := os.Getenv("HISTORY_PATH"), os.Getenv("HISTORY_HALFWAY") != ""
	if path == "" {
		t.Skip("it is not a test by itself")
	}
	store := create(t, path)
	for n := range 5 {
		entry := entryOn(n + 2)
		if halfway {
			// More than SQLite's cache holds, so that part of it is in the file already.
			entry.Report.Tables[0].Results[0].SQL = strings.Repeat("x", 8<<20)
			entry.Announce = func(int64) (Alerts, error) {
				self, err := os.FindProcess(os.Getpid())
				return Alerts{}, errors.Join(err, self.Kill())
			}
		}
		record(t, store, entry)
	}
}

func writerProcess(t *testing.T, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestWriter$")
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

func TestProcessesShareANewFile(t *testing.T) {
	path, done := tempPath(t), make(chan error)
	for range 4 {
		go func() {
			output, err := writerProcess(t, "HISTORY_PATH="+path).CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w\n%s", err, output)
			}
			done <- err
		}()
	}
	must(t, errors.Join(<-done, <-done, <-done, <-done))
	wantContents(t, create(t, path), "20 60 60 6 5 mark 6 baseline 6 ok")
}

func TestAWriterKilledHalfwayLeavesNothing(t *testing.T) {
	path := tempPath(t)
	record(t, create(t, path), entryOn(1))
	if writerProcess(t, "HISTORY_PATH="+path, "HISTORY_HALFWAY=1").Run() == nil {
		t.Fatal("the writer lived")
	}
	_, err := os.Stat(path + "-journal")
	must(t, err)
	store, err := Open(t.Context(), path)
	must(t, err)
	defer store.Close()
	wantContents(t, store, "1 3 3 2 1 mark 1 baseline 1 ok")
}

func fileFrom(t *testing.T, statements string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history.db")
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.Exec(statements)
	must(t, errors.Join(err, db.Close()))
	return path
}

// testdata/N.sql is the dump of a file in format N that holds entryOn(1). It never changes.
func fileInFormat(t *testing.T, version int) string {
	t.Helper()
	dump, err := os.ReadFile(fmt.Sprintf("testdata/%d.sql", version))
	must(t, err)
	return fileFrom(t, string(dump))
}

func TestEveryFormatStillOpens(t *testing.T) {
	for version := oldestFormat; version <= oldestFormat+len(migrations); version++ {
		store := create(t, fileInFormat(t, version))
		wantLatest(t, store, entryOn(1))
		record(t, store, entryOn(2))
		wantContents(t, store, "2 6 6 3 2 mark 2 baseline 2 ok")
	}
}

func TestAMigrationIsWholeOrNotAtAll(t *testing.T) {
	path := fileInFormat(t, oldestFormat)
	next := slices.Concat(migrations, []string{"ALTER TABLE runs ADD COLUMN note TEXT"})
	if _, err := open(t.Context(), path, "rw", lockWait, slices.Concat(next, []string{"NOT SQL"})); err == nil {
		t.Fatal("a broken migration went through")
	}
	// Neither the failed attempt nor the first good one may leave a step to be done twice.
	for range 2 {
		store, err := open(t.Context(), path, "rw", lockWait, next)
		must(t, err)
		wantLatest(t, store, entryOn(1))
		_, err = store.db.Exec("UPDATE runs SET note = 'x'")
		must(t, errors.Join(err, store.Close()))
	}
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "a newer assay wrote it") {
		t.Errorf("got %v", err)
	}
}

// layoutOf lists a file's version, and its tables with their columns, foreign keys and indexes.
func layoutOf(t *testing.T, store *Store) (text string) {
	t.Helper()
	must(t, store.db.QueryRow(`WITH tables AS (SELECT * FROM pragma_table_list WHERE schema = 'main'), facts (fact) AS (
		SELECT json_array('version', application_id, user_version) FROM pragma_application_id, pragma_user_version
		UNION SELECT json_array(t.name, t.strict, t.wr, s.sql LIKE '%AUTOINCREMENT%') FROM tables t JOIN sqlite_schema s ON s.name = t.name
		UNION SELECT json_array(t.name, c.cid, c.name, c.type, c."notnull", c.dflt_value, c.pk) FROM tables t, pragma_table_info(t.name) c
		UNION SELECT json_array(t.name, k."from", k."table", k.on_delete) FROM tables t, pragma_foreign_key_list(t.name) k
		UNION SELECT json_array(t.name, i.name, i."unique", c.seqno, c.name) FROM tables t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
	) SELECT group_concat(fact, char(10) ORDER BY fact) FROM facts`).Scan(&text))
	return text
}

func TestANewFileHasTheLayoutOfAReleasedOne(t *testing.T) {
	got := layoutOf(t, create(t, tempPath(t)))
	want := layoutOf(t, create(t, fileInFormat(t, oldestFormat)))
	if got != want || !strings.Contains(got, "run_tables_by_name") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestANewFileGoesThroughTheMigrations(t *testing.T) {
	next := slices.Concat(migrations, []string{"ALTER TABLE runs ADD COLUMN note TEXT"})
	store, err := open(t.Context(), filepath.Join(t.TempDir(), "history.db"), "rwc", lockWait, next)
	must(t, err)
	defer store.Close()
	if layout := layoutOf(t, store); !strings.Contains(layout, `"note"`) {
		t.Errorf("got\n%s", layout)
	}
}

func TestAnUnreleasedFormatIsRefused(t *testing.T) {
	path := fileFrom(t, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = 1; CREATE TABLE runs (id)", applicationID))
	if _, err := Create(t.Context(), path); err == nil || !strings.Contains(err.Error(), "its format is version 1, and the oldest that this one reads is 2") {
		t.Errorf("got %v", err)
	}
}

func TestAnotherProgramsDatabaseIsLeftAlone(t *testing.T) {
	if _, err := Create(t.Context(), fileFrom(t, "CREATE TABLE theirs (x)")); err == nil || !strings.Contains(err.Error(), "another program's") {
		t.Errorf("got %v", err)
	}
}

func TestARunThatWasUnderWayPutsNoDroppedMarkBack(t *testing.T) {
	store := create(t, tempPath(t))
	passAt := func(started time.Time) *plan.Mark {
		record(t, store, Entry{Report: &plan.Report{Started: started}, Marks: map[Key]plan.Mark{"k": {Value: "5"}}})
		mark, err := store.Mark(t.Context(), "k")
		must(t, err)
		return mark
	}
	record(t, store, Entry{Report: &plan.Report{Started: day}, StaleMarks: []Key{"k"}})
	if mark := passAt(time.Now().Add(-time.Minute)); mark != nil {
		t.Errorf("the mark is back: %v", mark)
	}
	if passAt(time.Now()) == nil {
		t.Error("a later run left no mark")
	}
}

func TestRetentionRemovesOnlyItsOwnRuns(t *testing.T) {
	store := create(t, tempPath(t))
	kept, later := entryOn(1), entryOn(200)
	kept.Retention, later.Retention = Retention{Config: "../prod.yaml"}, Retention{Length: 90 * 24 * time.Hour}
	later.Marks = nil
	record(t, store, kept)
	record(t, store, entryOn(0))
	record(t, store, later)
	wantContents(t, store, "2 6 6 3 3 mark 1 baseline 200 ok")

	// The old run that is kept holds on to its own statements, and to no others.
	latest := entryOn(400)
	latest.Marks, latest.Retention = nil, later.Retention
	record(t, store, latest)
	wantContents(t, store, "2 6 6 3 4 mark 1 baseline 400 ok")

	// The format lets a run's configuration be unknown.
	_, err := store.db.Exec("UPDATE runs SET config = NULL WHERE config != ''")
	must(t, err)
	record(t, store, latest)
	wantContents(t, store, "3 9 9 3 4 mark 1 baseline 400 ok")
	latest = entryOn(401)
	latest.Retention = Retention{Config: "../other.yaml", Length: later.Retention.Length}
	record(t, store, latest)
	wantContents(t, store, "3 9 9 3 5 mark 401 baseline 401 ok")
}
