package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/assay-sql/assay/plan"
)

// Tally counts a run's checks by what came of them.
type Tally struct {
	Passed, Failed, Advisory, Errors, Skipped int
}

// Count tallies some tables of a report. A failure that does not fail the run counts as Advisory.
func Count(report *plan.Report, tables ...plan.TableReport) Tally {
	var t Tally
	for _, table := range tables {
		t.Skipped += len(table.Skipped)
		for _, result := range table.Results {
			switch {
			case result.Status == plan.Pass:
				t.Passed++
			case result.Status == plan.Error:
				t.Errors++
			case report.Blocks(result):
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

// Verdict is a run's outcome in one word.
func Verdict(outcome plan.Outcome) string {
	return map[plan.Outcome]string{plan.Passed: "PASSED", plan.Failed: "FAILED", plan.Incomplete: "INCOMPLETE"}[outcome]
}

// Summary is a run in one line, without its verdict.
func Summary(report *plan.Report) string {
	tables := "1 table"
	if len(report.Tables) != 1 {
		tables = fmt.Sprintf("%d tables", len(report.Tables))
	}
	return fmt.Sprintf("%s (%s, %s)", Count(report, report.Tables...), tables, report.Duration.Round(time.Millisecond))
}

// Covers says which rows an incremental run looked at.
func Covers(window *plan.Window) string {
	if window.Since == "" {
		return "all rows, since " + window.Reason
	}
	return fmt.Sprintf("rows with %s >= %s", window.Column, window.Since)
}

// Printable spells out control characters, so that a name or a value cannot start a line or steer a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
