package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/assay-sql/assay/internal/markdown"
	"github.com/assay-sql/assay/plan"
)

var markdownMarks = map[grade]string{passed: "✅", failed: "❌", warned: "⚠️", unchecked: "❓", skipped: "⏭️"}

// Markdown writes the report for a pull request or a job summary: what needs attention first, and the tables that
// passed folded away.
func Markdown(w io.Writer, report *plan.Report) error {
	out := bufio.NewWriter(w)
	page := viewOf(report, nil)
	fmt.Fprintf(out, "## %s assay: %s\n\n%s\n", markdownMarks[page.Grade], page.Verdict, summaryOf(report))
	var quiet []tableView
	for _, table := range page.Tables {
		if table.Quiet {
			quiet = append(quiet, table)
		} else {
			writeMarkdownTable(out, table)
		}
	}
	if len(quiet) > 0 {
		fmt.Fprintf(out, "\n<details><summary>%s passed</summary>\n\n| Table | Checks | Rows checked |\n|---|---|---|\n", countTables(len(quiet)))
		for _, table := range quiet {
			window := "all rows"
			if table.Window != "" {
				window = table.Window
			}
			markdown.Row(out, markdown.Code(table.Title), table.Tally.String(), markdown.Prose(window))
		}
		fmt.Fprint(out, "\n</details>\n")
	}
	return out.Flush()
}

func writeMarkdownTable(out io.Writer, table tableView) {
	fmt.Fprintf(out, "\n### %s\n\n", markdown.Code(table.Title))
	if table.Window != "" {
		fmt.Fprintf(out, "Checked %s.\n\n", markdown.Prose(table.Window))
	}
	fmt.Fprint(out, "| Result | Check | Observed | Expected | Reason |\n|---|---|---|---|---|\n")
	for _, c := range table.Checks {
		markdown.Row(out, markdownMarks[c.Grade]+" "+string(c.Grade), markdown.Code(c.Name), markdown.Code(clip(c.Observed.String())), markdown.Code(clip(c.Expected.String())), markdown.Prose(c.Reason))
	}
	var offered []string
	for _, c := range table.Checks {
		if c.RowsSQL == "" {
			continue
		}
		text := "-- " + c.Name + "\n" + c.RowsSQL + ";"
		for _, sample := range c.Samples {
			text += "\n-- " + sample
		}
		offered = append(offered, text)
	}
	if text := strings.Join(offered, "\n\n"); text != "" {
		fence := markdown.Fence(text, 3)
		fmt.Fprintf(out, "\n<details><summary>The failing rows</summary>\n\n%ssql\n%s\n%s\n\n</details>\n", fence, text, fence)
	}
}
