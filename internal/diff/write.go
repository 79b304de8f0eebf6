package diff

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/assay-sql/assay/internal/markdown"
	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/report"
)

// Breaks reports whether any of the changes is breaking.
func Breaks(changes []Change) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Breaking })
}

func (c Change) verdict() string {
	if c.Breaking {
		return "breaking"
	}
	return "safe"
}

func summary(changes []Change) string {
	if len(changes) == 0 {
		return "No changes."
	}
	safe := len(slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Breaking }))
	return fmt.Sprintf("%d breaking, %d safe.", len(changes)-safe, safe)
}

// Text writes the changes for a terminal, under the names of their tables.
func Text(w io.Writer, changes []Change) error {
	out := bufio.NewWriter(w)
	for i, c := range changes {
		if i == 0 || changes[i-1].Table != c.Table {
			fmt.Fprintln(out, printable.Text(c.Table))
		}
		fmt.Fprintf(out, "  %-8s  %s\n", c.verdict(), printable.Text(c.Reason))
	}
	fmt.Fprintln(out, summary(changes))
	return out.Flush()
}

// JSON writes the changes for a program.
func JSON(w io.Writer, changes []Change) error {
	return report.WriteJSON(w, struct {
		Version  int      `json:"version"`
		Breaking bool     `json:"breaking"`
		Changes  []Change `json:"changes"`
	}{1, Breaks(changes), changes})
}

// Markdown writes the changes as a table, for a comment on a pull request.
func Markdown(w io.Writer, changes []Change) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "**%s**\n", summary(changes))
	if len(changes) > 0 {
		fmt.Fprint(out, "\n| For readers | Table | Change |\n|---|---|---|\n")
	}
	for _, c := range changes {
		markdown.Row(out, c.verdict(), markdown.Code(printable.Text(c.Table)), markdown.Prose(printable.Text(c.Reason)))
	}
	return out.Flush()
}
