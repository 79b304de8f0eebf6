package report

import (
	"github.com/assay-sql/assay/plan"
)

// Titles names each table of a report, with its source if the run has several. A title thus does not change with
// which tables the other sources happen to hold, and alerts can go by it.
func Titles(report *plan.Report) []string {
	sources := map[string]bool{"": true}
	for _, table := range report.Tables {
		sources[shownSource(table.Source)] = true
	}
	titles := make([]string, len(report.Tables))
	for i, table := range report.Tables {
		if titles[i] = table.Table; len(sources) > 2 && shownSource(table.Source) != "" {
			titles[i] += " on " + table.Source
		}
	}
	return titles
}

// Table is what all the contracts of a run found of one table.
type Table struct {
	Title   string
	Outcome plan.Outcome
	Reports []plan.TableReport
}

// ByTable keeps the order of the run.
func ByTable(report *plan.Report) []Table {
	var tables []Table
	places := map[string]int{}
	for i, title := range Titles(report) {
		if _, known := places[title]; !known {
			places[title], tables = len(tables), append(tables, Table{Title: title})
		}
		table := &tables[places[title]]
		table.Reports = append(table.Reports, report.Tables[i])
		table.Outcome = (&plan.Report{Tables: table.Reports, FailOn: report.FailOn}).Outcome()
	}
	return tables
}
