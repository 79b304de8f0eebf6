package integration

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// sent runs contracts and returns the queries that were sent.
func sent(t fataler, box *harness.Sandbox, contracts string, options assay.Options) (*plan.Report, []string) {
	t.Helper()
	var queries []string
	report := check(t, watch(box, func(sql string) { queries = append(queries, sql) }), contracts, options)
	return report, queries
}

// checkUnrefused fails if the engine refuses any query. Another plan would take over, and leave that one untested.
func checkUnrefused(t fataler, box *harness.Sandbox, contracts string, options assay.Options) *plan.Report {
	t.Helper()
	source, other := &refusals{Source: box.Source}, *box
	other.Source = source
	report := check(t, &other, contracts, options)
	if err := source.first.Load(); err != nil {
		t.Fatal("the engine refused a query: ", *err)
	}
	return report
}

// refusals is a source that keeps the first error of its engine.
type refusals struct {
	runner.Source
	first atomic.Pointer[error]
}

func (r *refusals) Diagnose(err error) *plan.Fault {
	r.first.CompareAndSwap(nil, &err)
	return r.Source.Diagnose(err)
}

func wantQueries(t *testing.T, box *harness.Sandbox, want int, contracts string) *plan.Report {
	t.Helper()
	report, queries := sent(t, box, contracts, assay.Options{})
	if len(queries) != want || !report.Passed() {
		t.Errorf("want %d queries and a pass, got %d and outcome %d:\n%s", want, len(queries), report.Outcome(), strings.Join(queries, "\n\n"))
	}
	return report
}

func TestNumberOfQueries(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		var columnsOnly string
		for _, name := range []string{"t", "u", "v"} {
			must(t, box.Create(t.Context(), parseTable(name+"(id bigint, s string)", [][]*string{{new("1"), new("a")}})))
			columnsOnly += "---\n{table: " + name + ", columns: [{name: id, type: bigint, nullable: true}, s]}\n"
		}
		wantQueries(t, box, 1, "table: t")
		wantQueries(t, box, 1, columnsOnly)
		// The catalog, one scan, and the key, unless a small table's key shares the scan.
		queries := 3
		if engine.Dialect.Tuning().DistinctScreen {
			queries = 2
		}
		// ClickHouse is asked for its row policies once in a run, and Snowflake once for each table.
		if engine == harness.ClickHouse || engine == harness.Snowflake {
			queries++
		}
		wantQueries(t, box, queries, `
table: t
expect:
  - primary_key: id
  - row_count: {min: 1}
  - not_null: [id, s]
  - null_ratio: {column: s, max: 0}
  - {range: {column: id, min: 1}, where: id > 0}
  - accepted_values: {column: s, values: [a]}
  - pattern: {column: s, regex: a}
  - length: {column: s, max: 1}
  - expression: id > 0
  - aggregate: {function: sum, column: id, min: 1}
`)
	})
}

func TestCatalogProofs(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		if engine.Generator == nil || engine.Generator.Enforce == "" {
			t.Skip("the engine enforces no key")
		}
		box := newSandbox(t, engine)
		must(t, box.Create(t.Context(), parseTable("t(id bigint not null, n integer)", [][]*string{{new("1"), new("1")}})))
		must(t, box.Run(t.Context(), fmt.Sprintf(engine.Generator.Enforce, "t")))
		// The catalog, and the query of no rows that confirms the right to read.
		for _, result := range wantQueries(t, box, 2, "{table: t, expect: [primary_key: id, unique: [n, id]]}").Tables[0].Results[1:] {
			if !strings.Contains(result.Reason, "proved by the catalog") || !strings.Contains(result.SQL, "1 = 0") {
				t.Errorf("want a proof, got %s", describe(result))
			}
		}
	})
}

// TestLargeContracts goes well beyond real use, and past what fits into one statement.
func TestLargeContracts(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		wide := harness.Table{Name: "wide", Rows: [][]*string{nil}}
		contract := "table: wide\nexpect:\n"
		for i := range 1000 {
			wide.Columns, wide.Rows[0] = append(wide.Columns, harness.Column{Name: fmt.Sprint("c", i), Type: "integer"}), append(wide.Rows[0], new("5"))
			contract += fmt.Sprintf("  - {range: {column: c%d, max: %d}, where: c%[1]d > 0}\n", i, 1003-i)
		}
		must(t, box.Create(t.Context(), wide))
		must(t, box.Create(t.Context(), parseTable("codes(code string)", [][]*string{{new("a-fairly-long-code-number-9999")}, {new("other")}})))
		contract += "---\ntable: codes\nexpect:\n  - accepted_values:\n      column: code\n      values:\n"
		for i := range 10_000 {
			contract += fmt.Sprintf("        - a-fairly-long-code-number-%d\n", i)
		}
		want := map[string]string{"range(c998)": "pass rows=1", "range(c999)": "fail failing_rows=1", "accepted_values(code)": "fail failing_rows=1 rows=2"}
		report := check(t, box, contract, assay.Options{})
		conformanceCase{Want: want}.compare(t, "planned", report)
		for _, result := range report.Tables[0].Results[1:] {
			if columns := strings.Count(result.SQL, " AS "); columns != 2 {
				t.Fatalf("want the SQL of its own two counts, got %s", describe(result))
			}
		}
	})
}

// TestLongLists gives each type more accepted values than an engine could take as a chain of comparisons.
func TestLongLists(t *testing.T) {
	skipIfShort(t)
	start := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	spellings := map[string]func(i int) string{
		"date":          func(i int) string { return start.AddDate(0, 0, i).Format(time.DateOnly) },
		"timestamp":     func(i int) string { return start.Add(time.Duration(i) * time.Hour).Format(time.DateTime) },
		"timestamptz":   func(i int) string { return start.Add(time.Duration(i) * time.Hour).Format(time.DateTime) },
		"time":          func(i int) string { return start.Add(time.Duration(i) * time.Second).Format(time.TimeOnly) },
		"decimal(20,1)": func(i int) string { return fmt.Sprint(i, ".5") },
		"double":        func(i int) string { return fmt.Sprint(i, ".5") },
	}
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		for portable, spell := range spellings {
			must(t, box.Create(t.Context(), parseTable("t(v "+portable+")", [][]*string{{new(spell(1))}, {new(spell(2999))}, {new(spell(3000))}, {nil}})))
			var values []string
			for i := range 3000 {
				values = append(values, yamlText(spell(i)))
			}
			contract := fmt.Sprintf("{table: t, expect: [accepted_values: {column: v, values: &values [%s]}, count: {of: missing, column: v, values: *values, max: 0}]}",
				strings.Join(values, ", "))
			want := map[string]string{"accepted_values(v)": "fail failing_rows=1", "count(v)": "fail value=3"}
			conformanceCase{Want: want}.compare(t, portable, check(t, box, contract, assay.Options{}))
		}
	})
}

func TestFiveThousandTables(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.DuckDB)
	var create, contracts strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&create, "CREATE TABLE t%d (id bigint);", i)
		fmt.Fprintf(&contracts, "---\n{table: t%d, strict: true, columns: [{name: id, type: bigint}]}\n", i)
	}
	must(t, box.Run(t.Context(), "BEGIN;"+create.String()+"COMMIT"))
	if report := wantQueries(t, box, 1, contracts.String()); len(report.Tables) != 5000 || report.Tables[4999].Table != "t4999" {
		t.Errorf("%d tables were checked, or not in their order", len(report.Tables))
	}
}

func TestDuckDBSpillsAKeyThatDoesNotFit(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.DuckDB)
	must(t, box.Run(t.Context(), "CREATE TABLE t AS SELECT md5(CAST(range % 1499997 AS VARCHAR)) AS id FROM range(1500000)"))
	tight, err := engines.Open(box.URL + "?memory_limit=48MB&threads=1")
	must(t, err)
	box.Source = tight
	report := check(t, box, "{table: t, expect: [primary_key: id]}", assay.Options{})
	conformanceCase{Want: map[string]string{"primary_key": "fail duplicate_keys=3 duplicate_rows=3"}}.compare(t, "tight", report)
}
