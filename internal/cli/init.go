package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/internal/scaffold"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

type initFlags struct {
	sourceFlags
	draftFlags
	profile, strict bool
	maxValues       int
	fileFormat      string
	csv             []string
	options         runner.Options
}

func newInit() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init TABLE_OR_FILE...",
		Short: "Write contracts for tables and files that exist",
		Long: `Write a contract for each table or file: its columns, their types and nullability, and the keys that the engine
enforces. No row of a table is read unless --profile is given. The last part of a table's name may be a glob.`,
		Example: `  assay init shop.orders --source postgres://checker@db.internal/shop
  assay init 'shop.*' --profile --output contracts
  assay init data/orders.csv --csv 'delimiter=;' --csv decimal_separator=,`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.sourceFlags.addTo(cmd)
	f.draftFlags.addTo(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.profile, "profile", false, "also propose a key, not_null and accepted_values, from queries over the rows")
	flags.IntVar(&f.maxValues, "max-values", 10, "with --profile, fetch and list the values of text columns that have up to `N`; 0 fetches none")
	flags.BoolVar(&f.strict, "strict", false, "write strict: true, so that a new column fails the contract")
	flags.StringArrayVar(&f.csv, "csv", nil, "set a key of csv for the files, as `key=value` (may be repeated)")
	choiceFlag(cmd, &f.fileFormat, "file-format", "", "the format of files whose ending does not tell it", string(schema.CSV), string(schema.Parquet), string(schema.JSONLines))
	flags.DurationVar(&f.options.Timeout, "timeout", runner.DefaultTimeout, "the time limit for each query")
	return cmd
}

func (f *initFlags) run(cmd *cobra.Command, names []string) error {
	if f.maxValues < 0 || f.options.Timeout <= 0 {
		return errors.New("--max-values must be 0 or more, and --timeout more than zero")
	}
	tables, err := f.describe(cmd, names)
	if err != nil {
		return err
	}
	contracts := make([]*draft.Contract, len(tables))
	var problems contract.Problems
	for i, table := range tables {
		var mistakes contract.Problems
		contracts[i] = table.Contract
		table.Prepare(nil, &mistakes)
		if len(mistakes) > 0 {
			problems.Add(contract.Position{File: table.String()}, "no contract can describe this: %s", mistakes[0].Message)
		}
	}
	// A file in the way is found before the warehouse has done the work.
	if _, err := f.paths(contracts); err != nil || len(problems) > 0 {
		return errors.Join(err, problems.Err())
	}
	var failed []plan.TableReport
	if f.profile {
		failed = scaffold.Profile(cmd.Context(), tables, f.maxValues, f.options)
		report.Causes(cmd.ErrOrStderr(), failed)
	}
	if err := cmd.Context().Err(); err != nil {
		return incomplete(errors.New("the run was cancelled, and nothing was written"))
	}
	if err := f.write(cmd, contracts); err != nil || len(failed) == 0 {
		return err
	}
	return incomplete(fmt.Errorf("the profile of %s is incomplete: %s", failed[0].Table, failed[0].Results[0].Reason))
}

// describe drafts a contract for everything that the names stand for, or for nothing if one cannot be found.
func (f *initFlags) describe(cmd *cobra.Command, names []string) ([]*scaffold.Table, error) {
	csv, err := f.csvSettings()
	if err != nil {
		return nil, err
	}
	var files, refs []contract.Subject
	for _, name := range names {
		subject, err := f.subject(name, csv)
		switch {
		case err != nil:
			return nil, err
		case subject.File != nil:
			files = append(files, subject)
		default:
			refs = append(refs, subject)
		}
	}
	var tables []*scaffold.Table
	for _, subjects := range [][]contract.Subject{refs, files} {
		if len(subjects) == 0 {
			continue
		}
		source := engines.Files()
		if subjects[0].File == nil {
			if source, err = f.openSource(); errors.Is(err, config.ErrNoSource) {
				return nil, fmt.Errorf("%s is no file, and a table needs a source: pass --source, or set %s", subjects[0], config.SourceVariable)
			} else if err != nil {
				return nil, err
			}
		}
		for _, found := range runner.Describe(cmd.Context(), source, subjects, f.options) {
			if found.Table == nil {
				return nil, notFound(cmd, found)
			}
			subject := draft.Subject{Table: escaped(found.Subject.Table)}
			if file := found.Subject.File; file != nil {
				subject = draft.Subject{File: contract.Escape(file.Path), Format: f.fileFormat, CSV: csv}
			}
			if !slices.ContainsFunc(tables, func(t *scaffold.Table) bool { return t.Subject == subject }) {
				tables = append(tables, scaffold.New(source, subject, found, f.strict))
			}
		}
	}
	return tables, nil
}

// escaped keeps a name that holds ${ from being read as a variable.
func escaped(ref schema.Ref) schema.Ref {
	for _, part := range []*schema.Part{&ref.Catalog, &ref.Schema, &ref.Table} {
		part.Text = contract.Escape(part.Text)
	}
	return ref
}

func (f *initFlags) csvSettings() (draft.Mapping, error) {
	csv := draft.Flow(contract.Position{})
	var nulls []string
	for _, setting := range f.csv {
		switch key, value, ok := strings.Cut(setting, "="); {
		case !ok:
			return csv, fmt.Errorf("--csv takes key=value, not %q", setting)
		case key == "null_values":
			nulls = append(nulls, value)
		default:
			csv.Text(key, value)
		}
	}
	if len(nulls) > 0 {
		csv.List("null_values", nulls)
	}
	return csv, nil
}

// subject takes a name for a file's if it ends as one does, or if such a file exists.
func (f *initFlags) subject(name string, csv draft.Mapping) (contract.Subject, error) {
	_, endsAsFile := schema.FormatOf(name)
	info, err := os.Stat(name)
	wanted := draft.Flow(contract.Position{}).Text("table", contract.Escape(name))
	switch {
	case err == nil && info.IsDir() && strings.ContainsRune(name, os.PathSeparator):
		return contract.Subject{}, fmt.Errorf("%s is a folder: name the files in it", name)
	case endsAsFile || f.fileFormat != "" || err == nil && !info.IsDir() && strings.ContainsAny(name, "./"):
		wanted = draft.Subject{File: contract.Escape(name), Format: f.fileFormat, CSV: csv}.AddTo(draft.Flow(contract.Position{}), ".")
	}
	var problems contract.Problems
	subject := contract.DecodeSubject(wanted.Node("", &problems).AnyFields(), nil)
	if len(problems) > 0 {
		return subject, fmt.Errorf("%s: %s", name, strings.Replace(problems[0].Message, "add format:", "pass --file-format", 1))
	}
	return subject, nil
}

func notFound(cmd *cobra.Command, found runner.Description) error {
	switch {
	case found.Fault != nil:
		if found.Fault.Cause != nil {
			report.Causes(cmd.ErrOrStderr(), []plan.TableReport{{Table: found.Subject.String(), Results: []plan.Result{{Name: "table_exists", Fault: found.Fault}}}})
		}
		if strings.Contains(found.Fault.Message, "csv: {") {
			return incomplete(fmt.Errorf("%s: %w (for init, as --csv key=value)", found.Subject, found.Fault))
		}
		return incomplete(fmt.Errorf("%s: %w", found.Subject, found.Fault))
	case found.Subject.File != nil:
		return fmt.Errorf("there is no file %s", found.Subject)
	case found.Near != "" && !found.Subject.Table.IsGlob():
		return fmt.Errorf("the catalog shows no table %s to this login (did you mean %q?)", found.Subject, found.Near)
	}
	return fmt.Errorf("the catalog shows no table %s to this login", found.Subject)
}
