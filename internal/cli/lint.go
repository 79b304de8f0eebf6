package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func authoringCommands() []*cobra.Command { return []*cobra.Command{newLint()} }

func newLint() *cobra.Command {
	var contracts contractFlags
	cmd := &cobra.Command{
		Use:     "lint [PATH...]",
		Short:   "Validate contracts, with no connection",
		Example: "  assay lint\n  assay lint contracts/orders.yaml --var region=eu",
		RunE: func(cmd *cobra.Command, paths []string) error {
			specs, err := contracts.load(paths)
			if err != nil {
				return err
			}
			verdict := "contracts are"
			if len(specs) == 1 {
				verdict = "contract is"
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), len(specs), verdict, "valid")
			return err
		},
	}
	contracts.addTo(cmd)
	return cmd
}
