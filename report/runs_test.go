package report

import (
	"errors"
	"io"
	"iter"
	"strings"
	"testing"

	"github.com/assay-sql/assay/plan"
)

// listOf ends with the error, if there is one.
func listOf(runs []plan.Run, err error) iter.Seq2[plan.Run, error] {
	return func(yield func(plan.Run, error) bool) {
		for _, run := range runs {
			if !yield(run, nil) {
				return
			}
		}
		if err != nil {
			yield(plan.Run{}, err)
		}
	}
}

func exampleRuns() []plan.Run {
	older := example()
	older.Tables = older.Tables[2:]
	return []plan.Run{{ID: 10, Report: example()}, {ID: 9, Schedule: "every night", Report: older}}
}

func TestAStreamedListIsTheJSONOfTheWholeList(t *testing.T) {
	for count := range 3 {
		runs, whole := exampleRuns()[:count], []jsonRun{}
		for _, run := range runs {
			whole = append(whole, jsonRun{run.ID, run.Schedule, run.Report.Started, 1.5, OutcomeName(run.Report.Outcome()), jsonOf(run.Report)})
		}
		var got, want strings.Builder
		if err := errors.Join(RunsJSON(&got, listOf(runs, nil)), WriteJSON(&want, whole)); err != nil || got.String() != want.String() {
			t.Errorf("%v\n%s", err, &got)
		}
	}
}

func TestTheColumnsOfAListFitItsLastRunToo(t *testing.T) {
	const want = `RUN  STARTED                  SCHEDULE     OUTCOME  CHECKS
10   2026-01-02 03:04:05 UTC  -            FAILED   2 passed, 2 failed, 1 advisory, 1 could not be checked, 1 skipped (3 tables, 1.5s)
9    2026-01-02 03:04:05 UTC  every night  PASSED   1 passed (1 table, 1.5s)
`
	var got strings.Builder
	if err := (Style{}).Runs(&got, listOf(exampleRuns(), nil)); err != nil || got.String() != want {
		t.Errorf("%v\n%s", err, &got)
	}
}

func TestAListThatIsCutShortIsAnError(t *testing.T) {
	for _, write := range []func(io.Writer, iter.Seq2[plan.Run, error]) error{RunsJSON, Style{}.Runs, Style{}.RunsAndTrends} {
		var got strings.Builder
		if err := write(&got, listOf(exampleRuns(), io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) || strings.HasSuffix(got.String(), "\n]\n") {
			t.Errorf("%v\n%s", err, &got)
		}
		if write(fullDisk{}, listOf(exampleRuns(), nil)) == nil {
			t.Error("a failed write is hidden")
		}
	}
}
