package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/dbt"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/odcs"
)

func newImport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import dbt|odcs PATH...",
		Short: "Convert dbt tests or ODCS files to contracts",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("import needs a format: assay import dbt PATH, or assay import odcs PATH")
		},
	}
	cmd.AddCommand(newImportDBT(), newImportODCS())
	return cmd
}

func newImportDBT() *cobra.Command {
	var output draftFlags
	var targetSchema string
	cmd := &cobra.Command{
		Use:   "dbt PATH...",
		Short: "Convert the columns and tests of a manifest.json, a schema.yml or a folder of them",
		Long: `Convert the columns, constraints, tests and source freshness of a dbt project to contracts.

A manifest.json is the better input, since it holds the final name of every table. What cannot be converted
is listed on stderr, and in comments.`,
		Example:           "  assay import dbt target/manifest.json --output contracts\n  assay import dbt models/schema.yml --schema analytics",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeContracts,
		RunE: func(cmd *cobra.Command, paths []string) error {
			var problems contract.Problems
			contracts, omitted := dbt.Convert(paths, targetSchema, &problems)
			_, err := output.writeImported(cmd, contracts, omitted, &problems)
			return err
		},
	}
	output.addTo(cmd)
	cmd.Flags().StringVar(&targetSchema, "schema", "", "the schema `NAME` of dbt's target, which a schema.yml does not give (default the source's own)")
	return cmd
}

func newImportODCS() *cobra.Command {
	var output draftFlags
	var standard standardFlags
	cmd := &cobra.Command{
		Use:   "odcs PATH...",
		Short: "Convert files of the Open Data Contract Standard, version 3",
		Long: `Convert files of the Open Data Contract Standard, version 3, to contracts. check, sql and lint also read them
as they are.

A rule that assay cannot run is listed on stderr and in a comment, and gives exit code 3 unless --skip-unsupported is set.`,
		Example:           "  assay import odcs orders.odcs.yaml\n  assay import odcs odcs/ --server prod --output contracts",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeContracts,
		RunE: func(cmd *cobra.Command, paths []string) error {
			var problems, warnings contract.Problems
			var contracts []*draft.Contract
			for _, document := range contract.ReadDocuments(paths, &problems) {
				if odcs.Is(document) {
					contracts = append(contracts, odcs.Convert(document, standard.server, &warnings)...)
				} else {
					document.Errorf("this is not an ODCS document: it has no kind: DataContract")
				}
			}
			sorted, _ := errors.AsType[contract.Problems](warnings.Err())
			printProblems(cmd, sorted...)
			unsupported, err := output.writeImported(cmd, contracts, nil, &problems)
			if err != nil {
				return err
			}
			return standard.judgeUnsupported(unsupported)
		},
	}
	output.addTo(cmd)
	standard.addTo(cmd)
	return cmd
}

// writeImported writes contracts if they are valid, lists what was left out, and counts the executable rules among that.
func (f *draftFlags) writeImported(cmd *cobra.Command, contracts []*draft.Contract, omitted []draft.Omission, problems *contract.Problems) (int, error) {
	draft.Validate(contracts, problems)
	if len(*problems) > 0 {
		return 0, problems.Err()
	}
	err := errors.New("there is no column and no rule to make a contract of")
	if len(contracts) > 0 {
		err = f.write(cmd, contracts)
	}
	for _, c := range contracts {
		omitted = append(omitted, c.Omitted...)
	}
	executable := 0
	printed := map[draft.Omission]bool{}
	for _, omission := range omitted {
		if printed[omission] {
			continue
		}
		printed[omission] = true
		printProblems(cmd, omission.Problem())
		if omission.Executable {
			executable++
		}
	}
	return executable, err
}
