package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/diff"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/plan"
)

type diffFlags struct {
	contractFlags
	format, dialect string
}

var diffWriters = map[string]func(io.Writer, []diff.Change) error{
	textFormat: diff.Text, jsonFormat: diff.JSON, markdownFormat: diff.Markdown,
}

func newDiff() *cobra.Command {
	f := diffFlags{format: "text"}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List the changes between contracts, and which of them break readers",
		Long: `Compare two files or folders of contracts, with no connection. A change is breaking if a table could meet the
new contracts and not keep what the old ones promised. The exit code is then 1.`,
		Example: "  assay diff released/ contracts/\n  assay diff old.yaml new.yaml --dialect clickhouse --format markdown",
		Args:    cobra.ExactArgs(2),
		RunE:    f.run,
	}
	f.addTo(cmd)
	choiceFlag(cmd, &f.format, "format", "f", "how to write the changes", "text", "json", "markdown")
	choiceFlag(cmd, &f.dialect, "dialect", "d", "compare types and names as this engine does", engines.Names()...)
	return cmd
}

func (f *diffFlags) run(cmd *cobra.Command, paths []string) error {
	var sides [2]diff.Side
	var problems contract.Problems
	for i, path := range paths {
		specs, err := f.load([]string{path})
		if mistakes, ok := errors.AsType[contract.Problems](err); ok {
			problems = append(problems, mistakes...)
		} else if err != nil {
			return err
		}
		sides[i] = diff.Side{Folder: filepath.Dir(path), Specs: specs}
		if isFolder(path) {
			sides[i].Folder = path
		}
	}
	err := problems.Err()
	var dialect dialects.Dialect
	if err == nil && f.dialect != "" {
		dialect, err = engines.Dialect(f.dialect)
	}
	if err != nil {
		return err
	}
	changes := diff.Compare(sides[0], sides[1], dialect)
	write := diffWriters[f.format]
	if err = write(cmd.OutOrStdout(), changes); err != nil {
		err = incomplete(err)
	} else {
		err = f.reportUnsupported()
	}
	if diff.Breaks(changes) {
		return &exitError{int(plan.Failed), errors.Unwrap(err)}
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
