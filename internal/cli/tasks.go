package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// taskFlags say what to check, and where. They are common to check and sql.
type taskFlags struct {
	contractFlags
	source, table, only string
	selected            []string
	plain               bool
	timeout             time.Duration
}

func (f *taskFlags) addTo(cmd *cobra.Command) {
	f.contractFlags.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&f.source, "source", "s", "", "the warehouse's `URL` (default $ASSAY_SOURCE)")
	flags.StringArrayVar(&f.selected, "select", nil, "only the tables that match a `GLOB` (may be repeated)")
	flags.StringVar(&f.table, "table", "", "check the table `NAME` in place of the one contract's own, such as a staging copy")
	choiceFlag(cmd, &f.only, "only", "", "check only the column contract, and read no data", "columns")
	flags.BoolVar(&f.plain, "plain", false, "take no shortcuts: run the plain plan, which gives the same results")
	flags.DurationVar(&f.timeout, "timeout", runner.DefaultTimeout, "the time limit for each query")
}

func (f *taskFlags) options() (runner.Options, error) {
	options := runner.Options{Timeout: f.timeout}
	options.Plain, options.OnlyColumns = f.plain, f.only == "columns"
	if f.timeout <= 0 {
		return options, errors.New("--timeout must be more than zero")
	}
	if len(f.selected) > 0 {
		options.Select = selector(f.selected)
	}
	return options, nil
}

// selector matches a table's whole name, or its end after a dot or a slash.
func selector(globs []string) func(string) bool {
	var matchers []func(string) bool
	for _, glob := range globs {
		for _, prefix := range []string{"", "*.", "*/"} {
			matchers = append(matchers, schema.CaseBlind.Matcher(schema.Part{Text: prefix + glob}))
		}
	}
	return func(table string) bool {
		return slices.ContainsFunc(matchers, func(matches func(string) bool) bool { return matches(table) })
	}
}

func (f *taskFlags) errNothingSelected() error {
	return fmt.Errorf("no table matches --select %s", strings.Join(f.selected, ", "))
}

// tasks loads the contracts and gives each its source. warehouse opens the source of a contract that reads tables.
func (f *taskFlags) tasks(cmd *cobra.Command, paths []string, warehouse func(*compiler.Spec) (runner.Source, error)) ([]runner.Task, error) {
	// An unset shell variable must not quietly turn a check of staging into one of production.
	for _, name := range []string{"source", "table"} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return nil, fmt.Errorf("--%s is empty", name)
		}
	}
	specs, err := f.load(paths)
	if err != nil {
		return nil, err
	}
	files, selected := engines.Files(), selector(f.selected)
	var tasks []runner.Task
	for _, spec := range specs {
		if len(f.selected) == 0 || spec.Subject.Table.IsGlob() || selected(spec.Subject.String()) {
			tasks = append(tasks, runner.Task{Spec: spec, Source: files})
		}
	}
	if len(tasks) == 0 {
		return nil, f.errNothingSelected()
	}
	if f.table != "" {
		if len(tasks) != 1 {
			return nil, fmt.Errorf("--table needs exactly one contract, but there are %d: name its file, or add --select", len(tasks))
		}
		ref, err := schema.ParseRef(f.table)
		if err != nil {
			return nil, fmt.Errorf("--table: %w", err)
		}
		tasks[0].Table, f.selected = &ref, nil
	}
	for i := range tasks {
		if tasks[i].ReadsTables() {
			if tasks[i].Source, err = warehouse(tasks[i].Spec); err != nil {
				return nil, err
			}
		}
	}
	return tasks, nil
}

// warehouses returns a function that finds each contract's source, and opens each source once.
func (f *taskFlags) warehouses() func(*compiler.Spec) (runner.Source, error) {
	opened := map[string]runner.Source{}
	return func(spec *compiler.Spec) (runner.Source, error) {
		url := cmp.Or(f.source, spec.Source, os.Getenv("ASSAY_SOURCE"))
		if url == "" {
			return nil, fmt.Errorf("%s: %s needs a source: pass --source URL, or set ASSAY_SOURCE", spec.Position, spec.Subject)
		}
		var err error
		if opened[url] == nil {
			opened[url], err = engines.Open(url)
		}
		return opened[url], err
	}
}
