package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
)

const defaultContracts = "contracts"

// contractFlags are the flags of every command that reads contracts.
type contractFlags struct {
	vars []string
}

func (f *contractFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.vars, "var", nil, "fill ${name} in contracts, as `name=value` (may be repeated)")
}

func (f *contractFlags) load(paths []string) ([]*compiler.Spec, error) {
	vars := assay.Vars{}
	for _, assignment := range f.vars {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("--var takes name=value, not %q", assignment)
		}
		vars[name] = value
	}
	if len(paths) == 0 {
		paths = []string{defaultContracts}
	}
	return assay.Load(vars, paths...)
}
