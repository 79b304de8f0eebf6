package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/internal/pipeline"
	"github.com/assay-sql/assay/runner"
)

// taskFlags say what to check, and where. They are common to check and sql.
type taskFlags struct {
	contractFlags
	sourceFlags
	table, only, since string
	selected           []string
	plain              bool
	timeout            time.Duration
}

func (f *taskFlags) addTo(cmd *cobra.Command) {
	f.contractFlags.addTo(cmd)
	f.sourceFlags.addTo(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.selected, "select", nil, "only the tables that match a `GLOB` (may be repeated)")
	flags.StringVar(&f.table, "table", "", "check the table `NAME` in place of the one contract's own, such as a staging copy")
	choiceFlag(cmd, &f.only, "only", "", "check only the column contract, and read no data", "columns")
	flags.StringVar(&f.since, "since", "", `where a contract is incremental, check the rows from `+"`VALUE`"+` on; "last" goes on from the last recorded pass`)
	flags.BoolVar(&f.plain, "plain", false, "take no shortcuts: run the plain plan, which gives the same results")
	flags.DurationVar(&f.timeout, "timeout", runner.DefaultTimeout, "the time limit for each query")
}

// request reads the configuration and the contracts.
func (f *taskFlags) request(paths []string) (request pipeline.Request, err error) {
	if f.timeout <= 0 {
		return request, errors.New("--timeout must be more than zero")
	}
	request = pipeline.Request{Source: f.source, Select: f.selected, Table: f.table, Since: f.since}
	request.Options.Timeout = f.timeout
	request.Options.Plain = f.plain
	request.Options.OnlyColumns = f.only == "columns"
	if request.Config, err = f.loadConfig(); err == nil {
		request.Contracts, err = f.load(paths)
	}
	return request, err
}
