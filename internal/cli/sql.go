package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/internal/pipeline"
	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
	"github.com/assay-sql/assay/runner"
)

type sqlFlags struct {
	taskFlags
	dialect string
}

func newSQL() *cobra.Command {
	var f sqlFlags
	cmd := &cobra.Command{
		Use:   "sql [PATH...]",
		Short: "Print the SQL that contracts compile to",
		Long: `Print the SQL that contracts compile to, ready to review or to paste.

With --dialect nothing is connected to, and the plan is the plain one. With --source the catalog is read, and the
plan is the one that check runs there, with the reason for each shortcut.`,
		Example: `  assay sql contracts/ --dialect postgres
  assay sql contracts/orders.yaml --source duckdb:shop.duckdb`,
		RunE: f.run,
	}
	f.addTo(cmd)
	cmd.Flags().StringVarP(&f.dialect, "dialect", "d", "", fmt.Sprint("the engine to write for, with no connection: `NAME` is one of ", engines.Names()))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("dialect", cobra.FixedCompletions(engines.Names(), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (f *sqlFlags) run(cmd *cobra.Command, paths []string) error {
	if f.dialect != "" && cmd.Flags().Changed("source") {
		return errors.New("give --dialect for the plain plan, or --source for the one that runs there, but not both")
	}
	request, err := f.request(paths)
	if err != nil {
		return err
	}
	if request.Since == config.SinceLast {
		return errors.New("sql reads no history: give --since a value")
	}
	// The query of row_count_change is the same whatever the baseline.
	request.Options.Recall = func(int, string) compiler.Memory { return compiler.Memory{Baselines: map[string]int64{}} }
	header := "The plan that `assay check` runs on this source."
	if f.dialect != "" {
		dialect, err := engines.Dialect(f.dialect)
		if err != nil {
			return err
		}
		request.Review = runner.Review(dialect)
		request.Options.Plain = true
		header = "The plain plan for " + dialect.Name() + ": what `assay check --plain` runs, but for the names and types that it takes from the catalog."
	}
	run, err := pipeline.Prepare(request)
	if err != nil {
		return err
	}
	if f.dialect != "" {
		reviewAbsentFiles(run.Tasks)
		if slices.ContainsFunc(run.Tasks, func(task runner.Task) bool { return task.Subject().File != nil }) {
			header += " Files are checked in DuckDB's SQL."
		}
	}
	script, err := run.Explain(cmd.Context())
	if err != nil {
		return err
	}
	report.Causes(cmd.ErrOrStderr(), script.Unplanned)
	if err := writeScript(cmd.OutOrStdout(), header, script); err != nil {
		return incomplete(err)
	}
	return exitWith((&plan.Report{Tables: script.Unplanned}).Outcome())
}

// reviewAbsentFiles lets a contract be reviewed where its file is not at hand.
func reviewAbsentFiles(tasks []runner.Task) {
	source := runner.Review(engines.Files().Dialect())
	for i, task := range tasks {
		if file := task.Subject().File; file != nil && !task.ReadsTables() {
			if _, err := os.Stat(file.Path); err != nil {
				tasks[i].Source = source
			}
		}
	}
}

func writeScript(w io.Writer, header string, script runner.Script) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, dialects.Comment(header))
	for _, statement := range script.Statements {
		fmt.Fprintf(out, "\n%s;\n", printable.SQL(statement))
	}
	for _, table := range script.Unplanned {
		for _, result := range table.Results {
			fmt.Fprintf(out, "\n%s\n", dialects.Comment(table.Table+": "+result.Name+" has no query: "+result.Reason))
		}
	}
	return out.Flush()
}
