package report

import (
	"strings"
	"time"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
)

// runView is a report as Markdown and HTML lay it out. Its names and reasons are printable.
type runView struct {
	Grade    grade
	Verdict  string
	Tally    Tally
	Started  time.Time
	Duration time.Duration
	Tables   []tableView
}

type tableView struct {
	Title, Source, Contract, Window string
	Grade                           grade
	Tally                           Tally
	// Quiet is true if every check ran and passed.
	Quiet  bool
	Checks []checkView
}

type checkView struct {
	Name, Reason       string
	Grade              grade
	Observed, Expected plan.Fields
	SQL, RowsSQL       string
	Samples            []string
	Trend              []plan.Point
}

// NeedsAttention is true for a check that failed or could not be checked.
func (c checkView) NeedsAttention() bool { return c.Grade != passed && c.Grade != skipped }

// shownSource leaves out an address that is a bare scheme, as that of the engine which reads files is.
func shownSource(address string) string {
	if strings.HasSuffix(address, ":") {
		return ""
	}
	return printable.Text(address)
}

var outcomeGrades = map[plan.Outcome]grade{plan.Passed: passed, plan.Failed: failed, plan.Incomplete: unchecked}

func outcomeGrade(outcome plan.Outcome) grade { return outcomeGrades[outcome] }

// longSQL is shown once for each table. A thousand checks may share one scan, which names them all.
const longSQL = 4000

func viewOf(report *plan.Report, trends plan.Trends) runView {
	view := runView{
		Grade: outcomeGrade(report.Outcome()), Verdict: verdictOf(report.Outcome()), Tally: Count(report, report.Tables...),
		Started: report.Started, Duration: report.Duration.Round(time.Millisecond),
	}
	for i, title := range titlesOf(report) {
		table := report.Tables[i]
		t := tableView{
			Title: printable.Text(title), Source: shownSource(table.Source), Contract: printable.Text(table.Contract),
			Grade: outcomeGrade(report.TableOutcome(table)), Tally: Count(report, table),
		}
		t.Quiet = t.Tally.Passed > 0 && t.Tally == (Tally{Passed: t.Tally.Passed})
		switch {
		case len(table.Results) == 0:
			t.Grade = skipped
		case t.Grade == passed && t.Tally.Advisory > 0:
			t.Grade = warned
		}
		if table.Window != nil {
			t.Window = printable.Text(describeWindow(table.Window))
		}
		shownUnder := map[string]string{}
		for _, result := range table.Results {
			c := checkView{
				Name: printable.Text(result.Name), Reason: printable.Text(result.Reason), Grade: gradeOf(report, result),
				RowsSQL: printable.SQL(result.RowsSQL), Trend: trends[plan.Series{Source: table.Source, Table: table.Table, Check: result.Name}],
			}
			if first, shown := shownUnder[result.SQL]; shown && len(result.SQL) > longSQL {
				c.SQL = "-- The same as under " + first
			} else {
				c.SQL = printable.SQL(result.SQL)
				shownUnder[result.SQL] = c.Name
			}
			c.Observed, c.Expected = differences(result)
			for _, sample := range result.Samples {
				c.Samples = append(c.Samples, clip(sample.String()))
			}
			t.Checks = append(t.Checks, c)
		}
		for _, skip := range table.Skipped {
			t.Checks = append(t.Checks, checkView{Name: printable.Text(skip.Name), Reason: printable.Text(skip.Reason), Grade: skipped})
		}
		view.Tables = append(view.Tables, t)
	}
	return view
}
