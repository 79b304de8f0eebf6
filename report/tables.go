package report

import (
	"github.com/assay-sql/assay/plan"
)

// titlesOf names each table of a report for a reader, with its source if the run has several.
func titlesOf(report *plan.Report) []string {
	sources := map[string]bool{}
	for _, table := range report.Tables {
		if source := shownSource(table.Source); source != "" {
			sources[source] = true
		}
	}
	titles := make([]string, len(report.Tables))
	for i, table := range report.Tables {
		titles[i] = table.Table
		if len(sources) > 1 && shownSource(table.Source) != "" {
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
	indexOf := map[plan.TableID]int{}
	for i, title := range titlesOf(report) {
		id := plan.TableID{Source: shownSource(report.Tables[i].Source), Name: report.Tables[i].Table}
		if _, known := indexOf[id]; !known {
			indexOf[id] = len(tables)
			tables = append(tables, Table{TableID: id, Title: title})
		}
		table := &tables[indexOf[id]]
		table.Reports = append(table.Reports, report.Tables[i])
		table.Outcome = (&plan.Report{Tables: table.Reports, FailOn: report.FailOn}).Outcome()
	}
	return tables
}
