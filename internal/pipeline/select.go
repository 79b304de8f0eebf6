package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// Selector matches a table's whole name, or its end after a dot or a slash.
func Selector(globs ...string) func(table string) bool {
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

// checkSelected keeps a misspelt glob from passing on the strength of the others.
func (r *Run) checkSelected(tables []string) error {
	unmatched := slices.DeleteFunc(slices.Clone(r.Select), func(glob string) bool { return slices.ContainsFunc(tables, Selector(glob)) })
	if len(unmatched) == 0 {
		return nil
	}
	return fmt.Errorf("no table matches --select %s", strings.Join(unmatched, ", "))
}

// IsPlaceholder reports whether a name in a report is not one table's: it is a glob that could not be expanded, or
// stands for all the contracts.
func IsPlaceholder(name string) bool {
	ref, err := schema.ParseRef(name)
	return name == plan.ContractsSubject || err == nil && ref.IsGlob()
}

// Explain returns the SQL of the run. Its error is for a glob of Select that no table matches.
func (r *Run) Explain(ctx context.Context) (runner.Script, error) {
	var mutex sync.Mutex
	var offered []string
	options := r.Options
	if options.Select != nil {
		options.Select = func(table string) bool {
			mutex.Lock()
			defer mutex.Unlock()
			offered = append(offered, table)
			return r.Options.Select(table)
		}
	}
	script := runner.Explain(ctx, r.Tasks, options)
	if slices.ContainsFunc(script.Unplanned, func(table plan.TableReport) bool { return IsPlaceholder(table.Table) }) {
		return script, nil
	}
	return script, r.checkSelected(offered)
}
