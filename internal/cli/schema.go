package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/jsonschema"
)

func newSchema() *cobra.Command {
	return &cobra.Command{
		Use:       "schema [contract|config]",
		Short:     "Print the JSON Schema of contracts or of assay.yaml, for editors",
		Example:   "  assay schema > .vscode/assay-contract.json\n  assay schema config > .vscode/assay-config.json",
		ValidArgs: []string{"contract", "config"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			text := jsonschema.Contract
			if len(args) == 1 && args[0] == "config" {
				text = jsonschema.Config
			}
			if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
				return incomplete(err)
			}
			return nil
		},
	}
}
