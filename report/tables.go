package report

import (
	"cmp"

	"github.com/assay-sql/assay/plan"
)

// Titles names each table of a report. Where one name stands for tables on several sources, it adds the source.
func Titles(report *plan.Report) []string {
	first, ambiguous := map[string]string{}, map[string]bool{}
	for _, table := range report.Tables {
		if table.Source != "" {
			first[table.Table] = cmp.Or(first[table.Table], table.Source)
			ambiguous[table.Table] = ambiguous[table.Table] || first[table.Table] != table.Source
		}
	}
	titles := make([]string, len(report.Tables))
	for i, table := range report.Tables {
		if titles[i] = table.Table; ambiguous[table.Table] && table.Source != "" {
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
