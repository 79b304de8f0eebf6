package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

const (
	textFormat     = "text"
	jsonFormat     = "json"
	junitFormat    = "junit"
	markdownFormat = "markdown"
	htmlFormat     = "html"
)

// outputFlags say how and where results are written.
type outputFlags struct {
	format, output string
}

func (f *outputFlags) addTo(cmd *cobra.Command) {
	f.format = textFormat
	choiceFlag(cmd, &f.format, "format", "f", "how to write the results", textFormat, jsonFormat, junitFormat, markdownFormat, htmlFormat)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write the results to `FILE`, and only the summary to the screen")
}

// validate finds a mistyped path before the warehouse has done the work.
func (f *outputFlags) validate() error {
	if f.output == "" {
		return nil
	}
	if info, err := os.Stat(f.output); err == nil && info.IsDir() {
		return fmt.Errorf("--output: %s is a folder", f.output)
	}
	if _, err := os.Stat(filepath.Dir(f.output)); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	return nil
}

func (f *outputFlags) write(cmd *cobra.Command, result *plan.Report, page report.Page) error {
	err := f.send(cmd, func(w io.Writer) error {
		switch f.format {
		case jsonFormat:
			return report.JSON(w, result)
		case junitFormat:
			return report.JUnit(w, result)
		case markdownFormat:
			return report.Markdown(w, result)
		case htmlFormat:
			return page.HTML(w, result)
		default:
			style, out := styled(w)
			return style.Text(out, result)
		}
	})
	if err != nil || f.output == "" {
		return err
	}
	style, out := styled(cmd.ErrOrStderr())
	return style.Summary(out, result)
}

// send gives what render writes to stdout, or to the file.
func (f *outputFlags) send(cmd *cobra.Command, render func(io.Writer) error) error {
	if f.output == "" {
		return render(cmd.OutOrStdout())
	}
	if err := writeTo(f.output, func(w io.Writer) error { return render(&printable.Writer{Raw: w}) }); err != nil {
		return fmt.Errorf("cannot write the results: %w", err)
	}
	return nil
}
