package integration

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
)

// eventsTable reads each row as "id,seq,amount", where an empty value is NULL.
func eventsTable(seqType string, rows ...string) harness.Table {
	table := harness.Table{Name: "events", Columns: []harness.Column{{Name: "id", Type: "bigint"}, {Name: "seq", Type: seqType}, {Name: "amount", Type: "integer"}}}
	for _, row := range rows {
		values := make([]*string, len(table.Columns))
		for i, text := range strings.Split(row, ",") {
			if text != "" {
				values[i] = &text
			}
		}
		table.Rows = append(table.Rows, values)
	}
	return table
}

func eventsContract(lookback string) string {
	return fmt.Sprintf(`
table: events
incremental: {column: seq, lookback: %s}
expect: [primary_key: id, range: {column: amount, min: 0}, row_count: {min: 0}]`, lookback)
}

func fromMark(mark *plan.Mark) assay.Options {
	options := assay.Options{Recall: func(int, string) compiler.Memory { return compiler.Memory{Mark: mark} }}
	options.TakeMark, options.Now = true, time.Date(2026, 1, 10, 0, 0, 0, 0, time.UTC)
	return options
}

// wantWindow compares where a run started, what its three checks counted, and the mark that it left.
func wantWindow(t *testing.T, report *plan.Report, want string) *plan.Mark {
	t.Helper()
	table := report.Tables[0]
	if report.Outcome() == plan.Incomplete || table.Window == nil {
		t.Fatal(describe(table.Results[len(table.Results)-1]), describe(table.Results[min(1, len(table.Results)-1)]))
	}
	key, rule, count := table.Results[1].Observed, table.Results[2].Observed, table.Results[3].Observed
	got := fmt.Sprintf("since %q: %s repeated, %s of %s bad, %s in all; next %v",
		table.Window.Since, key.Get("duplicate_keys"), rule.Get("failing_rows"), rule.Get("rows"), count.Get("rows"), table.Window.Next)
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	return table.Window.Next
}

func TestSinceAValue(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		// Old rows repeat key 1 and break the range. A new row repeats the old key 2, and one with no seq breaks the range.
		must(t, box.Create(t.Context(), eventsTable("integer", "1,1,-1", "1,2,0", "2,3,0", "2,4,0", "5,5,0", "6,,-1")))
		for since, want := range map[string]string{
			"4":            `since "4": 1 repeated, 1 of 3 bad, 6 in all; next <nil>`,
			"4.5":          `since "4.5": 0 repeated, 1 of 2 bad, 6 in all; next <nil>`,
			"99999999999":  `since "99999999999": 0 repeated, 1 of 1 bad, 6 in all; next <nil>`,
			"-99999999999": `since "-99999999999": 2 repeated, 2 of 6 bad, 6 in all; next <nil>`,
		} {
			options := fromMark(nil)
			options.Since = since
			wantWindow(t, check(t, box, eventsContract("0"), options), want)
		}
	})
}

func TestSinceTheMark(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		var mark *plan.Mark
		step := func(want string, rows ...string) {
			t.Helper()
			must(t, box.Insert(t.Context(), eventsTable("bigint", rows...)))
			mark = wantWindow(t, check(t, box, eventsContract("1"), fromMark(mark)), want)
		}
		must(t, box.Create(t.Context(), eventsTable("bigint")))
		step(`since "": 0 repeated, 0 of 0 bad, 0 in all; next <nil>`)
		step(`since "": 0 repeated, 0 of 3 bad, 3 in all; next &{3 1}`, "1,1,0", "2,2,0", "3,3,0")
		step(`since "2": 0 repeated, 0 of 2 bad, 3 in all; next &{3 1}`)
		step(`since "2": 1 repeated, 1 of 5 bad, 6 in all; next &{9007199254740993 5}`, "4,2,-1", "1,7,0", "9,9007199254740993,0")
		step(`since "9007199254740992": 0 repeated, 0 of 2 bad, 7 in all; next &{9007199254740993 5}`, "10,,0")
		// A late row, and then deleted ones.
		step(`since "": 1 repeated, 2 of 8 bad, 8 in all; next &{9007199254740993 6}`, "11,5,-1")
		must(t, box.Create(t.Context(), eventsTable("bigint")))
		step(`since "": 0 repeated, 1 of 1 bad, 1 in all; next &{1 0}`, "1,1,-1")
	})
}

func TestAMarkOnTimes(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		for _, seqType := range []string{"timestamp", "date"} {
			at := func(day string) string { return day + map[string]string{"timestamp": " 00:00:00"}[seqType] }
			must(t, box.Create(t.Context(), eventsTable(seqType, "1,"+at("2026-01-01")+",0", "2,"+at("2026-01-04")+",0", "3,"+at("2026-01-05")+",0")))
			mark := wantWindow(t, check(t, box, eventsContract("36h"), fromMark(nil)), `since "": 0 repeated, 0 of 3 bad, 3 in all; next &{2026-01-05T00:00:00Z 1}`)
			// A row from the future takes the mark no further than the start of the run.
			must(t, box.Insert(t.Context(), eventsTable(seqType, "4,"+at("2030-01-01")+",0")))
			wantWindow(t, check(t, box, eventsContract("36h"), fromMark(mark)),
				`since "2026-01-03T12:00:00Z": 0 repeated, 0 of 3 bad, 4 in all; next &{2026-01-10T00:00:00Z 3}`)
		}
	})
}

// A bad row arrives before each of a run's queries in turn: below the old mark, between the marks, or above both.
// That run or the next must find it.
func TestNoRowSlipsUnderTheMark(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		if engine != harness.ClickHouse && engine != harness.Postgres {
			t.Skip("the order of the queries is the same on every engine, so two quick servers stand for all")
		}
		box := newSandbox(t, engine)
		const contract = "{table: events, incremental: {column: seq}, expect: [range: {column: amount, min: 0}]}"
		for _, seq := range []string{"5", "25", "40"} {
			for turn, queries := 0, 1; turn < queries; turn++ {
				must(t, box.Create(t.Context(), eventsTable("bigint", "1,10,0", "2,20,0", "3,30,0")))
				queries = 0
				first := check(t, watch(box, func(string) {
					if queries++; queries == turn+1 {
						if err := box.Insert(t.Context(), eventsTable("bigint", "4,"+seq+",-1")); err != nil {
							t.Error(err)
						}
					}
				}), contract, fromMark(&plan.Mark{Value: "20", RowsBelow: 1}))
				if first.Passed() {
					first = check(t, box, contract, fromMark(first.Tables[0].Window.Next))
				}
				if first.Outcome() != plan.Failed {
					t.Errorf("a row at %s that came before query %d was never found", seq, turn+1)
				}
			}
		}
	})
}

// TestRulesThatOutdateAPass has a row below the mark that breaks every rule. Only a rule about the row alone may miss it.
func TestRulesThatOutdateAPass(t *testing.T) {
	const contract = `
table: events
incremental: {column: seq}
expect:
  - {name: own, expression: "COALESCE(ABS(amount), 0) = amount AND id IN (1, 2)"}
  - {name: own_filter, range: {column: amount, min: 0}, where: events.id BETWEEN 1 AND 2}
  - {name: clock, expression: amount >= 0 OR CURRENT_DATE IS NULL}
  - {name: clock_filter, range: {column: amount, min: 0}, where: CURRENT_DATE IS NOT NULL}
  - {name: key_filter, unique: amount, where: CURRENT_DATE IS NOT NULL}
  - {name: subquery, expression: amount >= (SELECT MIN(id) FROM parent)}
  - {name: itself, expression: "amount >= (SELECT MIN(id) FROM ${table} AS other)"}
  - {name: orphans, references: {column: amount, table: parent, to: id}}
---
table: events
incremental: {column: seq}
where: CURRENT_DATE IS NOT NULL
expect: [{name: contract_filter, range: {column: amount, min: 0}}]
`
	const all = "fail failing_rows=2 rows=3: old rows were read too"
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		must(t, box.Create(t.Context(), eventsTable("integer", "1,1,-1", "1,2,-1", "2,3,1")))
		must(t, box.Create(t.Context(), parseTable("parent(id integer)", [][]*string{{new("1")}})))
		conformanceCase{Want: map[string]string{
			"own": "pass rows=1", "own_filter": "pass rows=1", "key_filter": "fail duplicate_keys=1",
			"clock": all, "clock_filter": all, "subquery": all, "itself": all, "orphans": all, "contract_filter": all,
		}}.compare(t, "from the mark", check(t, box, contract, fromMark(&plan.Mark{Value: "3", RowsBelow: 2})))

		options := fromMark(nil)
		options.Since = "3"
		conformanceCase{Want: map[string]string{"orphans": "pass rows=1"}}.compare(t, "from a value", check(t, box, contract, options))
	})
}

// A view's old row can change with another table, though the rule is about the row alone.
func TestOldRowsOfAViewAreReadAgain(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		must(t, box.Create(t.Context(), eventsTable("integer", "1,1,-1", "1,2,-1", "2,3,1")))
		must(t, box.Run(t.Context(), "CREATE VIEW derived AS SELECT * FROM events"))
		tables := []string{"derived"}
		if engine == harness.ClickHouse {
			must(t, box.Run(t.Context(), "ALTER TABLE events ADD COLUMN age Int64 ALIAS toInt64(now()) - seq"))
			tables = append(tables, "events")
		}
		for _, table := range tables {
			contract := "{table: " + table + ", incremental: {column: seq}, expect: [range: {column: amount, min: 0}]}"
			conformanceCase{Want: map[string]string{"range(amount)": "fail failing_rows=2 rows=3: old rows were read too"}}.
				compare(t, table, check(t, box, contract, fromMark(&plan.Mark{Value: "3", RowsBelow: 2})))
		}
	})
}
