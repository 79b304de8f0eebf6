package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/report"
)

// terminalOf returns the terminal behind w, or nil. Control characters reach it as they are.
func terminalOf(w io.Writer) *os.File {
	guarded, ok := w.(*printable.Writer)
	if !ok {
		return nil
	}
	if file, ok := guarded.Raw.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		return file
	}
	return nil
}

// styled returns the style that suits w, and where to write in it. A style spells out each name and value itself.
func styled(w io.Writer) (report.Style, io.Writer) {
	if terminal := terminalOf(w); terminal != nil && os.Getenv("NO_COLOR") == "" {
		return report.Style{Colour: true}, terminal
	}
	return report.Style{}, w
}
