// Package report writes the results of a run for people and for programs.
//
// No format holds an engine's own error text, which may quote a value. Only Causes writes that.
package report

import (
	"encoding/json"
	"io"

	"github.com/assay-sql/assay/plan"
)

// jsonVersion changes only when a reader of the JSON would break.
const jsonVersion = 1

type jsonReport struct {
	Version        int          `json:"version"`
	Passed         bool         `json:"passed"`
	Checks         []jsonCheck  `json:"checks"`
	Skipped        []jsonSkip   `json:"skipped"`
	BlockingIssues []string     `json:"blocking_issues"`
	Windows        []jsonWindow `json:"windows,omitempty"`
}

type jsonCheck struct {
	Table    string        `json:"table"`
	Source   string        `json:"source,omitempty"`
	Name     string        `json:"name"`
	Kind     string        `json:"kind"`
	Status   string        `json:"status"`
	Passed   bool          `json:"passed"`
	Severity string        `json:"severity"`
	Observed plan.Fields   `json:"observed"`
	Expected plan.Fields   `json:"expected"`
	Reason   string        `json:"reason"`
	SQL      string        `json:"sql"`
	RowsSQL  string        `json:"failing_rows_sql,omitempty"`
	Samples  []plan.Fields `json:"samples,omitempty"`
}

type jsonSkip struct {
	Table  string `json:"table"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

type jsonWindow struct {
	Table  string `json:"table"`
	Column string `json:"column"`
	// Since is null if every row was checked.
	Since  *string `json:"since"`
	Reason string  `json:"reason,omitempty"`
}

// JSON writes the report as one JSON object.
func JSON(w io.Writer, report *plan.Report) error { return WriteJSON(w, jsonOf(report)) }

func jsonOf(report *plan.Report) jsonReport {
	out := jsonReport{Version: jsonVersion, Passed: report.Passed(), Checks: []jsonCheck{}, Skipped: []jsonSkip{}, BlockingIssues: []string{}}
	for i, title := range titlesOf(report) {
		table := report.Tables[i]
		source := ""
		if title != table.Table {
			source = table.Source
		}
		for _, r := range table.Results {
			out.Checks = append(out.Checks, jsonCheck{
				Table: table.Table, Source: source, Name: r.Name, Kind: r.Kind, Status: r.Status.String(), Passed: r.Status == plan.Pass,
				Severity: r.Severity.String(), Observed: r.Observed, Expected: r.Expected, Reason: r.Reason,
				SQL: r.SQL, RowsSQL: r.RowsSQL, Samples: r.Samples,
			})
			if report.Blocks(r) {
				out.BlockingIssues = append(out.BlockingIssues, title+": "+r.Name+": "+r.Reason)
			}
		}
		for _, skip := range table.Skipped {
			out.Skipped = append(out.Skipped, jsonSkip{table.Table, skip.Name, skip.Reason})
		}
		if window := table.Window; window != nil {
			entry := jsonWindow{Table: table.Table, Column: window.Column, Reason: window.Reason}
			if window.Since != "" {
				entry.Since = &window.Since
			}
			out.Windows = append(out.Windows, entry)
		}
	}
	return out
}

// WriteJSON writes a value as all of assay's JSON is written: indented, and with < > & as they are.
func WriteJSON[T any](w io.Writer, out T) error { return newJSONEncoder(w, "").Encode(out) }

func newJSONEncoder(w io.Writer, margin string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetIndent(margin, "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}
