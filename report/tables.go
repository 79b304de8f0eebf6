package report

import (
	"github.com/assay-sql/assay/plan"
)

// Titles names each table of a report for a reader, with its source if the run has several.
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
	plan.TableID
	Title   string
	Outcome plan.Outcome
	Reports []plan.TableReport
}

// ByTable keeps the order of the run.
func ByTable(report *plan.Report) []Table {
	var tables []Table
	places := map[plan.TableID]int{}
	for i, title := range Titles(report) {
		id := plan.TableID{Source: shownSource(report.Tables[i].Source), Name: report.Tables[i].Table}
		if _, known := places[id]; !known {
			places[id], tables = len(tables), append(tables, Table{TableID: id, Title: title})
		}
		table := &tables[places[id]]
		table.Reports = append(table.Reports, report.Tables[i])
		table.Outcome = (&plan.Report{Tables: table.Reports, FailOn: report.FailOn}).Outcome()
	}
	return tables
}
