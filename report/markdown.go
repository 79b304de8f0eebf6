package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/plan"
)

var markdownMarks = map[grade]string{passed: "✅", failed: "❌", warned: "⚠️", unchecked: "❓", skipped: "⏭️"}

// Markdown writes the report for a pull request or a job summary: what needs attention first, and the tables that
// passed folded away.
func Markdown(w io.Writer, report *plan.Report) error {
	out := bufio.NewWriter(w)
	page := viewOf(report, nil)
	fmt.Fprintf(out, "## %s assay: %s\n\n%s\n", markdownMarks[page.Grade], page.Verdict, Summary(report))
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
			MarkdownRow(out, MarkdownCode(table.Title), table.Tally.String(), MarkdownProse(window))
		}
		fmt.Fprint(out, "\n</details>\n")
	}
	return out.Flush()
}

func writeMarkdownTable(out io.Writer, table tableView) {
	fmt.Fprintf(out, "\n### %s\n\n", MarkdownCode(table.Title))
	if table.Window != "" {
		fmt.Fprintf(out, "Checked %s.\n\n", MarkdownProse(table.Window))
	}
	fmt.Fprint(out, "| Result | Check | Observed | Expected | Reason |\n|---|---|---|---|---|\n")
	for _, c := range table.Checks {
		MarkdownRow(out, markdownMarks[c.Grade]+" "+string(c.Grade), MarkdownCode(c.Name), MarkdownCode(clip(c.Observed.String())), MarkdownCode(clip(c.Expected.String())), MarkdownProse(c.Reason))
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
		fence := fenceFor(text, 3)
		fmt.Fprintf(out, "\n<details><summary>The failing rows</summary>\n\n%ssql\n%s\n%s\n\n</details>\n", fence, text, fence)
	}
}

// MarkdownRow writes one row of a table.
func MarkdownRow(out io.Writer, cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
	}
	fmt.Fprintln(out, "|")
}

// fenceFor returns more backticks than text has in a row.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// MarkdownCode makes a code span, the one place in Markdown where nothing becomes a link, a mention or markup.
func MarkdownCode(text string) string {
	if text == "" {
		return ""
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// A square bracket makes no link unless a round one or a colon follows it.
var plainWord = lazy.Regexp(`^(?:->|[(["-]*[\pL\pN]+(?:[-_'][\pL\pN]+|\.\d+)*(?:[%)",.;:]*|[%)"]*\][,.;]?))$`)

// MarkdownProse puts each word that could be more than a word into a code span. Backslashes would not stop a mention or a link.
func MarkdownProse(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if !plainWord().MatchString(word) {
			words[i] = MarkdownCode(word)
		}
	}
	return strings.Join(words, " ")
}
