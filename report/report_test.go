package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
)

// awkward means something in each format.
const awkward = "<b>]]>&\"|`@team [a](b)\n\x1b"

func example() *plan.Report {
	counts := plan.Fields{}.With("failing_rows", plan.Count(2)).With("rows", plan.Count(10))
	return &plan.Report{Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Duration: 1500 * time.Millisecond, Tables: []plan.TableReport{
		{Table: "shop.orders", Window: &plan.Window{Column: "seq", Since: "7"}, Results: []plan.Result{
			{Name: "row_count", Kind: "row_count", Status: plan.Pass, Observed: counts[1:], Expected: plan.Fields{}.With("min", plan.Count(1)), SQL: "SELECT 1"},
			{Name: "range(amount)", Kind: "range", Status: plan.Fail, Observed: counts, Reason: `2 rows have "amount" below 0`, RowsSQL: "SELECT *\nFROM orders"},
			{Name: "known", Kind: "accepted_values", Status: plan.Fail, Severity: plan.Advisory, Observed: counts, Reason: "2 rows are not listed"},
		}},
		{Table: awkward, Skipped: []plan.Skip{{Name: awkward, Reason: awkward}}, Results: []plan.Result{
			{Name: "sql", Kind: "sql", Reason: "the engine rejected the query", Fault: &plan.Fault{Cause: errors.New("Marker")}},
			{
				Name: awkward, Status: plan.Fail, Reason: awkward, Observed: plan.Fields{}.With(awkward, plan.Text(awkward)),
				RowsSQL: "SELECT '```</details>'", Samples: []plan.Fields{plan.Fields{}.With("id", plan.Text(awkward))},
			},
		}},
		{Table: "shop.items", Results: []plan.Result{{Name: "table_exists", Kind: "table_exists", Status: plan.Pass}}},
	}}
}

func render(t *testing.T, format func(io.Writer, *plan.Report) error, report *plan.Report) string {
	t.Helper()
	var out strings.Builder
	if err := format(&out, report); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var formats = map[string]func(io.Writer, *plan.Report) error{"txt": Text, "json": JSON, "xml": JUnit, "md": Markdown, "html": HTML}

// UPDATE=1 rewrites the files. The page is tested in a browser instead.
func TestFormats(t *testing.T) {
	for ending, format := range formats {
		got, path := render(t, format, example()), "testdata/example."+ending
		if strings.Contains(got, "Marker") || strings.Contains(got, "\x1b") {
			t.Errorf("%s holds an engine's words or a control character", ending)
		}
		if ending == "html" {
			continue
		}
		if os.Getenv("UPDATE") != "" {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || got != string(want) {
			t.Errorf("%s differs (%v):\n%s", path, err, got)
		}
	}
}

func TestNamesComeBackAsText(t *testing.T) {
	var fromJSON struct{ Skipped []jsonSkip }
	var fromXML junitRun
	err := errors.Join(json.Unmarshal([]byte(render(t, JSON, example())), &fromJSON), xml.Unmarshal([]byte(render(t, JUnit, example())), &fromXML))
	if err != nil || fromJSON.Skipped[0].Name != awkward || fromXML.Suites[1].Cases[1].Failure.Message != printable.Text(awkward) {
		t.Errorf("%v\n%+v\n%+v", err, fromJSON, fromXML)
	}
}

func TestJUnitAgreesWithTheExitCode(t *testing.T) {
	report := example()
	report.Tables = []plan.TableReport{{Table: "t", Results: report.Tables[0].Results[2:]}}
	for _, report.FailOn = range []plan.Severity{plan.Blocking, plan.Advisory} {
		if got := render(t, JUnit, report); strings.Contains(got, "<failure") == report.Passed() {
			t.Error(got)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAFailedWriteIsAnError(t *testing.T) {
	for ending, format := range formats {
		if format(fullDisk{}, example()) == nil {
			t.Errorf("%s hides the failure", ending)
		}
	}
}

func TestALongSharedQueryIsShownOnce(t *testing.T) {
	result := plan.Result{Name: "c", Status: plan.Pass, SQL: strings.Repeat("x", 2*longSQL)}
	page := render(t, HTML, &plan.Report{Tables: []plan.TableReport{{Results: []plan.Result{result, result, result}}}})
	if strings.Count(page, result.SQL) != 1 || strings.Count(page, "The same as under c") != 2 {
		t.Error("the query is repeated, or missing")
	}
}

func TestATrendSpansAnyNumbers(t *testing.T) {
	var points []plan.Point
	for _, value := range []plan.Datum{plan.Number("-1.7e308"), plan.Null{}, plan.Number("1e999"), plan.Count(0), plan.Number("1.7e308")} {
		points = append(points, plan.Point{Status: plan.Fail, Observed: plan.Fields{}.With("value", value)})
	}
	if line, c := (Style{}).sparkline(levelsOf(points)), chartOf(points); line != "▁xx▄▇" || c.Line != "4,24 103,14 136,4 " {
		t.Error(line, c.Line)
	}
}
