package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/internal/wording"
)

const defaultContracts = "contracts"

// standardFlags say how documents of the Open Data Contract Standard are read.
type standardFlags struct {
	server          string
	skipUnsupported bool
}

func (f *standardFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.server, "server", "", "take the schema or path from the server `NAME` of each ODCS file")
	cmd.Flags().BoolVar(&f.skipUnsupported, "skip-unsupported", false, "list an ODCS rule that assay cannot run as skipped, and not as an error")
}

// judgeUnsupported is the outcome of a command that runs no check, given how many rules assay could not take in.
func (f *standardFlags) judgeUnsupported(unsupported int) error {
	if unsupported == 0 || f.skipUnsupported {
		return nil
	}
	return incomplete(fmt.Errorf("%s cannot be run: pass --skip-unsupported to go on without", wording.Counted(unsupported, "rule", "rules")))
}

// contractFlags are the flags of every command that reads contracts.
type contractFlags struct {
	standardFlags
	vars []string
	cmd  *cobra.Command
	// unsupported holds the rules loaded so far that assay cannot run.
	unsupported contract.Problems
}

func (f *contractFlags) addTo(cmd *cobra.Command) {
	f.cmd = cmd
	f.standardFlags.addTo(cmd)
	cmd.Flags().StringArrayVar(&f.vars, "var", nil, "fill ${name} in contracts, as `name=value` (may be repeated)")
	cmd.ValidArgsFunction = completeContracts
}

func completeContracts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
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
	if f.server != "" {
		vars[assay.ServerVar] = f.server
	}
	if len(paths) == 0 {
		paths = []string{defaultContracts}
	}
	return assay.Loader{
		Vars:            vars,
		SkipUnsupported: f.skipUnsupported,
		Warn:            func(warning contract.Problem) { printProblems(f.cmd, warning) },
		Unsupported:     func(rule contract.Problem) { f.unsupported = append(f.unsupported, rule) },
	}.Load(paths...)
}

// reportUnsupported is for a command that has no results to list those rules among.
func (f *contractFlags) reportUnsupported() error {
	// A rule that belongs to no one table comes with each.
	distinct, _ := errors.AsType[contract.Problems](f.unsupported.Err())
	printProblems(f.cmd, distinct...)
	return f.judgeUnsupported(len(distinct))
}

func printProblems(cmd *cobra.Command, problems ...contract.Problem) {
	for _, problem := range problems {
		fmt.Fprintln(cmd.ErrOrStderr(), printable.Text(withoutCredentials(problem.String())))
	}
}
