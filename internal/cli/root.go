// Package cli is the assay command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
)

// version is set by the linker for a release.
var version string

// exitUsage means that nothing ran. The other exit codes are those of plan.Outcome.
const exitUsage = 2

// exitError ends the command with a code other than exitUsage. Without a cause it has nothing more to say.
type exitError struct {
	code  int
	cause error
}

func (e *exitError) Error() string { return fmt.Sprint(e.cause) }
func (e *exitError) Unwrap() error { return e.cause }

// exitWith ends the command with an outcome's code.
func exitWith(outcome plan.Outcome) error {
	if outcome == plan.Passed {
		return nil
	}
	return &exitError{code: int(outcome)}
}

// incomplete is for what goes wrong once the work has begun.
func incomplete(cause error) error { return &exitError{int(plan.Incomplete), cause} }

// Main runs the command line and returns the exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal cancels the queries, and a second one ends the process as usual.
	context.AfterFunc(ctx, stop)
	// A closed stdout then gives an error and an exit code of ours.
	signal.Ignore(syscall.SIGPIPE)

	// Every command writes through these, and so does a library that logs.
	root := newRoot()
	root.SetOut(&printable.Writer{Raw: os.Stdout})
	root.SetErr(&printable.Writer{Raw: os.Stderr})
	log.SetOutput(root.ErrOrStderr())

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	code := exitUsage
	if exit, ok := errors.AsType[*exitError](err); ok {
		code, err = exit.code, exit.cause
	}
	if err != nil {
		printError(cmd, err)
	}
	return code
}

// printError writes one line for each mistake.
func printError(cmd *cobra.Command, err error) {
	if problems, ok := errors.AsType[contract.Problems](err); ok {
		printProblems(cmd, problems...)
		return
	}
	message := withoutCredentials(err.Error())
	// The commands that cobra suggests for a mistyped one take several lines.
	if cmd.HasParent() {
		message = printable.Text(message)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "assay:", message)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "assay",
		Short: "Check tables against contracts, with SQL that runs where the tables are",
		Long: `assay compiles table contracts (columns, types, nullability) and expectations (keys, row counts,
content rules) into a warehouse's own SQL, and runs them there.

Exit codes:
  0  everything was checked and no blocking check failed
  1  a blocking check failed
  2  bad flags, an invalid contract, or no contract found: nothing ran
  3  no blocking failure, but something could not be checked`,
		Example: `  assay check examples/shop
  assay check contracts/ --source postgres://checker@db.internal/shop
  assay sql contracts/ --dialect clickhouse`,
		Version:           currentVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: refuseEmpty,
		// A pipeline that lost its arguments must not pass.
		RunE: func(cmd *cobra.Command, _ []string) error {
			fmt.Fprint(cmd.ErrOrStderr(), cmd.Long, "\n\n", cmd.UsageString())
			return &exitError{code: exitUsage}
		},
	}
	root.SetVersionTemplate("assay {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	addGroup(root, "Checking tables:", checkingCommands())
	addGroup(root, "Writing contracts:", authoringCommands())
	return root
}

// refuseEmpty keeps an unset shell variable from quietly turning a check of staging into one of production.
func refuseEmpty(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if err == nil && flag.Value.String() == "" {
			err = fmt.Errorf("--%s is empty", flag.Name)
		}
	})
	return err
}

func addGroup(root *cobra.Command, title string, commands []*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return version
}

var credentials = regexp.MustCompile(`(:/{1,2}[^:/\s]*:)\S*@|(?i)((?:password|token|secret)=)[^&\s"]+`)

// withoutCredentials is for a URL that was given in the wrong place, and that a message about it would repeat.
func withoutCredentials(message string) string {
	return credentials.ReplaceAllStringFunc(message, func(match string) string {
		parts := credentials.FindStringSubmatch(match)
		if parts[1] != "" {
			return parts[1] + "***@"
		}
		return parts[2] + "***"
	})
}
