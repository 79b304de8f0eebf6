package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
)

// Causes writes what the engines themselves said of each error, once each. It is for the operator's own terminal.
func Causes(w io.Writer, tables []plan.TableReport) {
	said := map[string]bool{}
	for _, table := range tables {
		for _, result := range table.Results {
			if result.Fault == nil {
				continue
			}
			text := result.Fault.Error()
			if result.Fault.Cause != nil {
				text += ": " + result.Fault.Cause.Error()
			}
			if said[text] {
				continue
			}
			said[text] = true
			lines := strings.Split(strings.TrimSpace(text), "\n")
			for i, line := range lines {
				lines[i] = printable.Text(strings.ReplaceAll(line, "\t", " "))
			}
			// The bar keeps a line of the engine's, which may quote a name, from passing for one of assay's.
			fmt.Fprintf(w, "assay: %s: %s: %s\n", printable.Text(table.Table), printable.Text(result.Name), strings.Join(lines, "\n  | "))
		}
	}
}
