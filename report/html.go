package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"sync"

	"github.com/assay-sql/assay/plan"
)

//go:embed templates
var templateFiles embed.FS

// pages are parsed on first use, since most runs write none.
var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"chart": chartOf, "moment": formatTime, "clip": clip, "tables": countTables, "grade": outcomeGrade, "verdict": verdictOf,
		"issues":  func(report *plan.Report, page string) issuesView { return issuesOf(viewOf(report, nil), page) },
		"summary": summaryOf,
	}).ParseFS(templateFiles, "templates/*"))
})

// HTML writes the report as one page that needs no other file, no network and no script.
func HTML(w io.Writer, report *plan.Report) error { return Page{}.HTML(w, report) }

// Page is what a history adds to the HTML of a report.
type Page struct {
	Trends plan.Trends
	// Caption says which run it is.
	Caption string
	// Home is the address of the status page, if there is one to link to.
	Home string
}

// HTML writes the report on this page.
func (p Page) HTML(w io.Writer, report *plan.Report) error {
	// Beyond this many tables, those that passed start folded.
	const fewTables = 5
	view := viewOf(report, p.Trends)
	return pages().ExecuteTemplate(w, "report.html", struct {
		Page
		Run    runView
		Issues issuesView
		Folded bool
	}{p, view, issuesOf(view, ""), len(view.Tables) > fewTables})
}

// issuesView lists the first checks that need attention, each with a link to its table.
type issuesView struct {
	Shown []issue
	More  int
}

type issue struct {
	checkView
	Table, Link string
}

func issuesOf(run runView, page string) issuesView {
	const most = 12
	var all []issue
	for _, wanted := range []grade{failed, unchecked, warned} {
		for i, table := range run.Tables {
			for _, c := range table.Checks {
				if c.Grade == wanted {
					all = append(all, issue{c, table.Title, fmt.Sprintf("%s#table-%d", page, i)})
				}
			}
		}
	}
	return issuesView{all[:min(len(all), most)], max(len(all)-most, 0)}
}
