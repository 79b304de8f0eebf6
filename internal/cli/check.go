package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/internal/pipeline"
	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/internal/session"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
	"github.com/assay-sql/assay/runner"
)

func checkingCommands() []*cobra.Command {
	return []*cobra.Command{newCheck(), newSQL(), newServe(), newHistory()}
}

type checkFlags struct {
	taskFlags
	outputFlags
	failOn, session                                    string
	keepGoing, record, acceptBaseline, requireContract bool
	samples, concurrency, retries                      int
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
  assay check --select 'shop.fct_*' --only columns
  assay check --source warehouse --since last --record
  assay check --session written.json --format json`,
		RunE: f.run,
	}
	f.taskFlags.addTo(cmd)
	f.outputFlags.addTo(cmd)
	choiceFlag(cmd, &f.failOn, "fail-on", "", "the mildest failure that gives exit code 1", plan.Blocking.String(), plan.Advisory.String())
	flags := cmd.Flags()
	flags.BoolVar(&f.keepGoing, "keep-going", false, "after a blocking failure of a table's columns, run its other checks too")
	flags.IntVar(&f.samples, "samples", 0, "show up to `N` failing rows of each failure: the key and the offending columns")
	flags.IntVar(&f.concurrency, "concurrency", runner.DefaultConcurrency, "run up to `N` queries at once on each source")
	flags.IntVar(&f.retries, "retries", 0, "try a source that cannot be reached up to `N` more times")
	flags.StringVar(&f.session, "session", "", "check only the tables that the JSON in `FILE` names as written (- reads stdin)")
	flags.BoolVar(&f.requireContract, "require-contract", false, "with --session, make a table that has no contract an error")
	flags.BoolVar(&f.record, "record", false, "write the run to the history")
	flags.BoolVar(&f.acceptBaseline, "accept-baseline", false, "take the row counts as the new baselines of row_count_change (implies --record)")
	cmd.MarkFlagsMutuallyExclusive("session", "table")
	cmd.MarkFlagsMutuallyExclusive("session", "select")
	return cmd
}

func (f *checkFlags) validate() error {
	switch {
	case f.samples < 0:
		return errors.New("--samples must be 0 or more")
	case f.concurrency < 1:
		return errors.New("--concurrency must be 1 or more")
	case f.retries < 0:
		return errors.New("--retries must be 0 or more")
	case f.requireContract && f.session == "":
		return errors.New("--require-contract goes with --session")
	}
	return f.outputFlags.validate()
}

func (f *checkFlags) prepare(cmd *cobra.Command, paths []string) (*pipeline.Run, error) {
	if err := f.validate(); err != nil {
		return nil, err
	}
	request, err := f.request(paths)
	if err != nil {
		return nil, err
	}
	request.Options.KeepGoing = f.keepGoing
	request.Options.Samples = f.samples
	request.Options.Concurrency = f.concurrency
	request.Options.FailOn = plan.ParseSeverity(f.failOn)
	request.AcceptBaseline = f.acceptBaseline
	request.RequireContract = f.requireContract
	request.Retries = f.retries
	request.Retrying = func(fault error, wait time.Duration) {
		fmt.Fprintf(cmd.ErrOrStderr(), "assay: %s; trying again in %s\n", printable.Text(fault.Error()), wait.Round(time.Second))
	}
	if f.session != "" {
		if request.Session, err = readSession(f.session, cmd.InOrStdin()); err != nil {
			return nil, fmt.Errorf("--session: %w", err)
		}
	}
	return pipeline.Prepare(request)
}

func readSession(path string, stdin io.Reader) (*session.Session, error) {
	read := os.ReadFile
	if path == "-" {
		read = func(string) ([]byte, error) { return io.ReadAll(stdin) }
	}
	text, err := read(path)
	if err != nil {
		return nil, err
	}
	return session.Parse(text)
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	run, err := f.prepare(cmd, paths)
	if err != nil {
		return err
	}
	// A cancelled run is still recorded. Trouble with the history stops no check, but is an error in the results.
	historyCtx := context.WithoutCancel(cmd.Context())
	recording := f.record || f.acceptBaseline
	store, historyErr := f.openHistory(historyCtx, run, recording)
	if store != nil {
		defer store.Close()
	}
	if run.Since == config.SinceLast && !recording {
		fmt.Fprintln(cmd.ErrOrStderr(), "assay: without --record this run leaves no mark for the next --since last")
	}

	progress := startProgress(cmd.ErrOrStderr())
	run.Options.Finished = progress.finished
	entry, err := run.Check(cmd.Context(), store, recording && store != nil)
	progress.stop()
	if err != nil {
		return err
	}
	result := plan.Run{Report: entry.Report}
	if recording && store != nil {
		result.ID, historyErr = store.Record(historyCtx, entry)
	}
	var page report.Page
	if f.format == htmlFormat && store != nil && historyErr == nil {
		page.Trends, historyErr = store.Trends(historyCtx, result)
	}
	if historyErr != nil {
		result.Report.Tables = append(result.Report.Tables, plan.Unchecked(plan.HistorySubject, "history", historyErr))
	}
	return f.finish(cmd, result.Report, page)
}

// openHistory returns nil if the run has no use for one, or if there is none to read.
func (f *checkFlags) openHistory(ctx context.Context, run *pipeline.Run, recording bool) (*history.Store, error) {
	if recording {
		return history.Create(ctx, run.Config.History)
	}
	if !run.NeedsHistory() && f.format != htmlFormat {
		return nil, nil
	}
	store, err := history.Open(ctx, run.Config.History)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return store, err
}

func (f *checkFlags) finish(cmd *cobra.Command, result *plan.Report, page report.Page) error {
	report.Causes(cmd.ErrOrStderr(), result.Tables)
	if err := f.write(cmd, result, page); err != nil {
		// A failure still outranks the trouble with reporting it.
		if result.Outcome() == plan.Failed {
			return &exitError{int(plan.Failed), err}
		}
		return incomplete(err)
	}
	return exitWith(result.Outcome())
}
