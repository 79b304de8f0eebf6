package compiler_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/dialects/postgres"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// answerer makes up the answer to a query: a count for each column, by the label in its alias, or a fault.
type answerer func(sql string) (map[string]int, *plan.Fault)

var labels = regexp.MustCompile(`AS "[^":]*: ([^"]*?)(?: \d+)?"`)

// play runs a contract on a made-up table t(id bigint, s text), and returns the results and each round's queries.
func play(t *testing.T, contract string, rows int64, plain bool, answer answerer) (results map[string]plan.Result, rounds [][]string) {
	t.Helper()
	specs, err := assay.Parse(nil, "c.yaml", []byte(contract))
	if err != nil {
		t.Fatal(err)
	}
	table := &schema.Table{Name: schema.Name{Table: "t"}, EstimatedRows: rows}
	for name, portable := range map[string]string{"id": "bigint", "s": "string"} {
		table.Columns = append(table.Columns, schema.Column{Name: name, Type: schema.Portable(portable), Holds: schema.Portable(portable)})
	}
	job := &compiler.Job{
		Spec: specs[0], Dialect: postgres.Dialect{}, Subject: specs[0].Subject, Found: &compiler.Found{Table: table}, Options: compiler.Options{Plain: plain},
	}
	readings := plan.Readings{}
	step := job.Next(readings)
	for ; len(step.Queries) > 0; step = job.Next(readings) {
		if len(rounds) > 100 {
			t.Fatal("the job does not end")
		}
		var round []string
		for _, query := range step.Queries {
			round = append(round, query.SQL)
			counts, fault := answer(query.SQL)
			var row plan.Row
			for _, match := range labels.FindAllStringSubmatch(query.SQL, -1) {
				row = append(row, plan.Value{Text: fmt.Sprint(counts[match[1]])})
			}
			readings.Record(query, []plan.Row{row}, fault)
		}
		rounds = append(rounds, round)
	}
	results = map[string]plan.Result{}
	for _, result := range step.Report.Results {
		results[result.Name] = result
	}
	return results, rounds
}

// failing answers with a fault for the queries that hold a text, and with counts for all others.
func failing(kind plan.FaultKind, text string, counts map[string]int) answerer {
	return func(sql string) (map[string]int, *plan.Fault) {
		if text != "" && strings.Contains(sql, text) {
			return nil, &plan.Fault{Kind: kind}
		}
		return counts, nil
	}
}

func wantRounds(t *testing.T, rounds [][]string, want ...int) {
	t.Helper()
	var sizes []int
	for _, round := range rounds {
		sizes = append(sizes, len(round))
	}
	if !slices.Equal(sizes, want) {
		t.Errorf("want rounds of %v queries, got %v:\n%s", want, sizes, strings.Join(slices.Concat(rounds...), "\n\n"))
	}
}

func wantResult(t *testing.T, result plan.Result, want string) {
	t.Helper()
	if got := fmt.Sprintf("%s {%s}", result.Status, result.Observed); got != want {
		t.Errorf("%s: got %s (%s), want %s", result.Name, got, result.Reason, want)
	}
}

func eightRules() string {
	contract := "table: t\nexpect:\n"
	for i := range 8 {
		contract += fmt.Sprintf("  - {expression: id <> %d, name: r%[1]d}\n", i)
	}
	return contract
}

func TestARefusedScanIsHalvedUntilTheCulpritIsAlone(t *testing.T) {
	for _, kind := range []plan.FaultKind{plan.Rejected, plan.Denied, plan.OutOfMemory} {
		results, rounds := play(t, eightRules(), 10, false, failing(kind, "id <> 5", map[string]int{"rows": 10}))
		wantRounds(t, rounds, 1, 2, 2, 2)
		for i := range 8 {
			want := "pass {failing_rows: 0, rows: 10}"
			if i == 5 {
				want = "error {}"
			}
			wantResult(t, results[fmt.Sprint("r", i)], want)
		}
	}
}

func TestAScanThatTimedOutIsNotRepeated(t *testing.T) {
	for _, kind := range []plan.FaultKind{plan.TimedOut, plan.Unreachable, plan.Cancelled} {
		results, rounds := play(t, eightRules(), 10, false, failing(kind, "id <> 5", nil))
		wantRounds(t, rounds, 1)
		wantResult(t, results["r0"], "error {}")
	}
}

func TestAFilterLeavesWhereIfTheEngineRejectsItThere(t *testing.T) {
	results, rounds := play(t, "{table: t, expect: [{not_null: s, where: id > 0}]}", 10, false, failing(plan.Rejected, "WHERE (id > 0)", map[string]int{"rows": 4}))
	wantRounds(t, rounds, 1, 1)
	wantResult(t, results["not_null(s)"], "pass {failing_rows: 0, rows: 4}")
}

const uniqueID = "{table: t, expect: [unique: id]}"

func TestAScreenIsFollowedByGroupByOnlyIfItFindsTooFewKeys(t *testing.T) {
	counts := map[string]int{"least": 1, "greatest": 100_000, "rows": 100_000, "rows with a key": 100_000, "distinct": 100_000}
	results, rounds := play(t, uniqueID, 100_000, false, failing(0, "", counts))
	wantRounds(t, rounds, 1, 1)
	wantResult(t, results["unique(id)"], "pass {duplicate_keys: 0, duplicate_rows: 0}")

	counts["distinct"], counts["duplicate_keys"], counts["duplicate_rows"] = 99_998, 1, 2
	results, rounds = play(t, uniqueID, 100_000, false, failing(0, "", counts))
	wantRounds(t, rounds, 1, 1, 1)
	wantResult(t, results["unique(id)"], "fail {duplicate_keys: 1, duplicate_rows: 2}")
	if exact := rounds[2][0]; !strings.Contains(exact, `("id" >> 6) IN (`) {
		t.Errorf("want only the words that collided to be grouped, got\n%s", exact)
	}
}

func TestThePlainPlanTakesOverFromARefusedShortcut(t *testing.T) {
	counts := map[string]int{"least": 1, "greatest": 100_000, "values": 1000, "distinct": 2, "rows": 7, "failing_rows": 1, "duplicate_keys": 1, "duplicate_rows": 1}
	for contract, c := range map[string]struct{ shortcut, name, want string }{
		uniqueID: {"Bit words", "unique(id)", "fail {duplicate_keys: 1, duplicate_rows: 1}"},
		"{table: t, expect: [pattern: {column: s, regex: a|bc}]}": {"Once for each", "pattern(s)", "fail {failing_rows: 1, rows: 7}"},
	} {
		results, rounds := play(t, contract, 100_000, false, failing(plan.Rejected, c.shortcut, counts))
		wantRounds(t, rounds, 1, 1, 1)
		wantResult(t, results[c.name], c.want)
		if strings.Contains(results[c.name].SQL, c.shortcut) {
			t.Errorf("the result shows the SQL that was refused:\n%s", results[c.name].SQL)
		}
	}
}

func TestAProbeThatFailsCostsNoVerdict(t *testing.T) {
	counts := map[string]int{"rows": 9, "rows with a key": 9, "distinct": 9}
	results, rounds := play(t, uniqueID, 100_000, false, failing(plan.Denied, "decides how", counts))
	wantRounds(t, rounds, 1, 1)
	wantResult(t, results["unique(id)"], "pass {duplicate_keys: 0, duplicate_rows: 0}")
}

func TestAKeyThatDoesNotFitIsSplit(t *testing.T) {
	// The second of four parts is still too large, and every part that fits holds one duplicate.
	results, rounds := play(t, uniqueID, 10, true, func(sql string) (map[string]int, *plan.Fault) {
		if !strings.Contains(sql, "Part ") || strings.Contains(sql, "Part 2 of 4,") {
			return nil, &plan.Fault{Kind: plan.OutOfMemory}
		}
		return map[string]int{"duplicate_keys": 1, "duplicate_rows": 2}, nil
	})
	wantResult(t, results["unique(id)"], "fail {duplicate_keys: 7, duplicate_rows: 14}")
	var parts []string
	for _, round := range rounds[1:] {
		parts = append(parts, regexp.MustCompile(`& \d+\) = \d+`).FindString(round[0]))
	}
	const want = "& 3) = 0, & 3) = 1, & 15) = 1, & 15) = 5, & 15) = 9, & 15) = 13, & 3) = 2, & 3) = 3"
	if got := strings.Join(parts, ", "); got != want {
		t.Errorf("got the parts %s, want %s", got, want)
	}

	results, rounds = play(t, uniqueID, 10, true, failing(plan.OutOfMemory, "SELECT", nil))
	wantRounds(t, rounds, 1, 1, 1, 1, 1, 1)
	wantResult(t, results["unique(id)"], "error {}")
}
