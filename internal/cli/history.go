package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/internal/pipeline"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

type historyFlags struct {
	configFlag
	outputFlags
	filter history.Filter
}

func newHistory() *cobra.Command {
	var f historyFlags
	cmd := &cobra.Command{
		Use:   "history [TABLE]",
		Short: "Show past runs",
		Long: `Show the runs that serve and check --record have kept, newest first. With a TABLE, or a glob, show only what
they found of it, and the trend of each check.

--run shows one run in full. So do the formats junit, markdown and html, which take the latest run by default.`,
		Example: `  assay history
  assay history shop.orders --limit 50
  assay history --run 42
  assay history --schedule nightly --format html --output nightly.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	f.configFlag.addTo(cmd)
	f.outputFlags.addTo(cmd)
	flags := cmd.Flags()
	flags.IntVarP(&f.filter.Limit, "limit", "n", 20, "show up to `N` runs")
	flags.StringVar(&f.filter.Schedule, "schedule", "", "only the runs of the schedule `NAME`")
	flags.Int64Var(&f.filter.Run, "run", 0, "show the results of the run `NUMBER`")
	return cmd
}

func (f *historyFlags) run(cmd *cobra.Command, tables []string) error {
	if f.filter.Limit < 1 || cmd.Flag("run").Changed && f.filter.Run < 1 {
		return errors.New("--limit and --run must be 1 or more")
	}
	if err := f.validate(); err != nil {
		return err
	}
	settings, err := f.loadConfig()
	if err != nil {
		return err
	}
	store, err := history.Open(cmd.Context(), settings.History)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no history at %s: serve and check --record write one", settings.History)
	} else if err != nil {
		return incomplete(err)
	}
	defer store.Close()

	inFull := f.filter.Run != 0 || f.format != textFormat && f.format != jsonFormat
	if len(tables) > 0 {
		f.filter.Table = pipeline.Selector(tables...)
	}
	latest, err := store.Latest(cmd.Context(), f.filter)
	switch {
	case err != nil:
	case latest == nil:
		return fmt.Errorf("%s holds no such run", settings.History)
	case inFull:
		err = f.showRun(cmd, store, *latest)
	default:
		// The text reads the runs twice, and one may be recorded in between.
		f.filter.Newest = latest.ID
		err = f.send(cmd, func(w io.Writer) error { return f.listRuns(w, store.Runs(cmd.Context(), f.filter)) })
	}
	if err != nil {
		return incomplete(err)
	}
	return nil
}

func (f *historyFlags) showRun(cmd *cobra.Command, store *history.Store, run plan.Run) error {
	trends, err := store.Trends(cmd.Context(), run)
	if err != nil {
		return err
	}
	return f.write(cmd, run.Report, report.Page{Trends: trends, Caption: report.Caption(run)})
}

func (f *historyFlags) listRuns(w io.Writer, runs iter.Seq2[plan.Run, error]) error {
	if f.format == jsonFormat {
		return report.RunsJSON(w, runs)
	}
	style, out := styled(w)
	if f.filter.Table != nil {
		return style.RunsAndTrends(out, runs)
	}
	return style.Runs(out, runs)
}
