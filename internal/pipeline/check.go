package pipeline

import (
	"context"
	"slices"

	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/plan"
)

// Check does the run, and returns its report with all that recording it would write. With no store, nothing is
// recalled. recording says whether the caller means to record the entry. An error means that nothing was checked.
func (r *Run) Check(ctx context.Context, store *history.Store, recording bool) (history.Entry, error) {
	options := r.Options
	memory := &memory{run: r, store: store}
	// Looking for the mark also makes the results state their window.
	options.TakeMark = recording || r.Since == config.SinceLast
	if store != nil {
		options.Recall = memory.recaller(ctx)
	}
	report := r.runWithRetries(ctx, options)
	entry := memory.conclude(report, recording)
	r.addUnqueried(report)

	names := make([]string, len(report.Tables))
	for i, table := range report.Tables {
		names[i] = table.Table
	}
	if err := r.checkSelected(names); err != nil && len(names) == 0 {
		return history.Entry{}, err
	} else if err != nil && !slices.ContainsFunc(names, IsPlaceholder) {
		report.Tables = append(report.Tables, plan.Unchecked(plan.ContractsSubject, "select", err))
	}
	if !report.Passed() {
		entry.Marks = nil
	}
	return entry, nil
}
