package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
)

// grade is what a check means for its run, in the word that every format shows.
type grade string

const (
	passed    grade = "pass"
	failed    grade = "fail"
	warned    grade = "warn"
	unchecked grade = "error"
	skipped   grade = "skip"
)

func gradeOf(report *plan.Report, result plan.Result) grade {
	switch {
	case result.Status == plan.Pass:
		return passed
	case result.Status == plan.Error:
		return unchecked
	case report.Blocks(result):
		return failed
	}
	return warned
}

// Tally counts a run's checks by what came of them.
type Tally struct {
	Passed   int `json:"passed"`
	Failed   int `json:"failed"`
	Advisory int `json:"advisory"`
	Errors   int `json:"errors"`
	Skipped  int `json:"skipped"`
}

// Count tallies some tables of a report. A failure that does not fail the run counts as Advisory.
func Count(report *plan.Report, tables ...plan.TableReport) Tally {
	var t Tally
	for _, table := range tables {
		t.Skipped += len(table.Skipped)
		for _, result := range table.Results {
			switch gradeOf(report, result) {
			case passed:
				t.Passed++
			case unchecked:
				t.Errors++
			case failed:
				t.Failed++
			default:
				t.Advisory++
			}
		}
	}
	return t
}

// String leaves out the counts that are zero, except for the passes.
func (t Tally) String() string {
	parts := []string{fmt.Sprintf("%d passed", t.Passed)}
	for _, part := range []struct {
		count int
		what  string
	}{{t.Failed, "failed"}, {t.Advisory, "advisory"}, {t.Errors, "could not be checked"}, {t.Skipped, "skipped"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.what))
		}
	}
	return strings.Join(parts, ", ")
}

// verdicts give a run's outcome in one word.
var verdicts = map[plan.Outcome]string{plan.Passed: "PASSED", plan.Failed: "FAILED", plan.Incomplete: "INCOMPLETE"}

func verdictOf(outcome plan.Outcome) string { return verdicts[outcome] }

// OutcomeName is the verdict as programs are given it.
func OutcomeName(outcome plan.Outcome) string { return strings.ToLower(verdictOf(outcome)) }

// summaryOf is a run in one line, without its verdict.
func summaryOf(report *plan.Report) string {
	return fmt.Sprintf("%s (%s, %s)", Count(report, report.Tables...), countTables(len(report.Tables)), report.Duration.Round(time.Millisecond))
}

func countTables(n int) string { return wording.Counted(n, "table", "tables") }

// describeWindow says which rows an incremental run looked at.
func describeWindow(window *plan.Window) string {
	if window.Since == "" {
		return "all rows, because " + window.Reason
	}
	return fmt.Sprintf("rows with %s >= %s", window.Column, window.Since)
}
