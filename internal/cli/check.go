package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
	"github.com/assay-sql/assay/runner"
)

func checkingCommands() []*cobra.Command { return []*cobra.Command{newCheck(), newSQL()} }

type checkFlags struct {
	taskFlags
	outputFlags
	failOn               string
	keepGoing            bool
	samples, concurrency int
}

func newCheck() *cobra.Command {
	f := checkFlags{failOn: plan.Blocking.String()}
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Run contracts against their tables and files",
		Long:  "Run the contracts in the given files and folders (default contracts/) against their tables and files.",
		Example: `  assay check examples/shop
  assay check --source clickhouse://checker@ch.internal:9440/shop?secure=true
  assay check contracts/orders.yaml --table staging.orders --format json --output result.json
  assay check --select 'shop.fct_*' --only columns`,
		RunE: f.run,
	}
	f.taskFlags.addTo(cmd)
	f.outputFlags.addTo(cmd)
	choiceFlag(cmd, &f.failOn, "fail-on", "", "the mildest failure that gives exit code 1", plan.Blocking.String(), plan.Advisory.String())
	flags := cmd.Flags()
	flags.BoolVar(&f.keepGoing, "keep-going", false, "after a blocking failure of a table's columns, run its other checks too")
	flags.IntVar(&f.samples, "samples", 0, "show up to `N` failing rows of each failure: the key and the offending columns")
	flags.IntVar(&f.concurrency, "concurrency", runner.DefaultConcurrency, "run up to `N` queries at once on each source")
	return cmd
}

func (f *checkFlags) options() (runner.Options, error) {
	options, err := f.taskFlags.options()
	options.KeepGoing, options.Samples, options.Concurrency = f.keepGoing, f.samples, f.concurrency
	if f.failOn == plan.Advisory.String() {
		options.FailOn = plan.Advisory
	}
	switch {
	case f.samples < 0:
		err = errors.New("--samples must be 0 or more")
	case f.concurrency < 1:
		err = errors.New("--concurrency must be 1 or more")
	}
	return options, err
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	tasks, err := f.tasks(cmd, paths, f.warehouses())
	if err != nil {
		return err
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	if err := f.outputFlags.validate(); err != nil {
		return err
	}
	progress := startProgress(cmd.ErrOrStderr())
	options.Finished = progress.finished
	result := runner.Run(cmd.Context(), tasks, options)
	progress.stop()
	if len(result.Tables) == 0 {
		return f.errNothingSelected()
	}
	report.Causes(cmd.ErrOrStderr(), result.Tables)
	if err := f.write(cmd, result); err != nil {
		// A failure still outranks the trouble with reporting it.
		if result.Outcome() == plan.Failed {
			return &exitError{int(plan.Failed), err}
		}
		return incomplete(err)
	}
	return exitWith(result.Outcome())
}
