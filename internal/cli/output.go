package cli

import (
	"errors"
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

// writeTo adds to a stream that the caller has opened, as /dev/stdout is. Replacing its file would destroy a log.
func writeTo(path string, render func(io.Writer) error) error {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && isFile(path, info) {
			return render(stream)
		}
	}
	if descriptors, err := os.Stat("/dev/fd"); err == nil && isFile(filepath.Dir(path), descriptors) {
		return writeFile(path, os.O_APPEND, render)
	}
	return writeWhole(path, render)
}

func isFile(path string, file os.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}

// writeWhole leaves a file either as it was or with all the new content. A pipe or a device is simply written to.
func writeWhole(path string, render func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return writeFile(path, os.O_TRUNC, render)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return replaceFile(path, render)
}

const fileMode = 0o644

func writeFile(path string, flags int, render func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, fileMode)
	if err != nil {
		return err
	}
	return errors.Join(render(file), file.Close())
}
