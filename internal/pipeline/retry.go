package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// runWithRetries runs the tasks of each source that could not be reached again, after a wait that doubles.
func (r *Run) runWithRetries(ctx context.Context, options runner.Options) *plan.Report {
	report := runner.Run(ctx, r.Tasks, options)
	waits := &backoff.ExponentialBackOff{InitialInterval: time.Second, RandomizationFactor: 0.2, Multiplier: 2, MaxInterval: 30 * time.Second}
	for range r.Retries {
		indexes, fault := r.unreachable(report)
		if fault == nil {
			break
		}
		wait := waits.NextBackOff()
		if r.Retrying != nil {
			r.Retrying(fault, wait)
		}
		select {
		case <-ctx.Done():
			return report
		case <-time.After(wait):
		}
		r.runAgain(ctx, report, indexes, options)
	}
	return report
}

// unreachable returns the indexes of all the tasks on the sources that lacked a connection, and one such fault.
func (r *Run) unreachable(report *plan.Report) (indexes []int, fault error) {
	down := map[runner.Source]bool{}
	for _, table := range report.Tables {
		for _, result := range table.Results {
			if result.Status == plan.Error && result.Fault != nil && result.Fault.Kind == plan.Unreachable {
				down[r.Tasks[table.Task].Source] = true
				fault = errors.New(result.Reason)
			}
		}
	}
	for index, task := range r.Tasks {
		if down[task.Source] {
			indexes = append(indexes, index)
		}
	}
	return indexes, fault
}

// runAgain replaces the reports of those tasks that were incomplete, so a failure that was found is never lost. The
// source's other tasks run too, since the names of results depend on them.
func (r *Run) runAgain(ctx context.Context, report *plan.Report, indexes []int, options runner.Options) {
	tasks := make([]runner.Task, len(indexes))
	for i, index := range indexes {
		tasks[i] = r.Tasks[index]
	}
	if recall := options.Recall; recall != nil {
		options.Recall = func(task int, table string) compiler.Memory { return recall(indexes[task], table) }
	}
	outcomes := map[int]plan.Outcome{}
	for _, table := range report.Tables {
		if outcome := report.TableOutcome(table); outcome != plan.Passed && outcomes[table.Task] != plan.Failed {
			outcomes[table.Task] = outcome
		}
	}
	report.Tables = slices.DeleteFunc(report.Tables, func(table plan.TableReport) bool {
		return outcomes[table.Task] == plan.Incomplete && slices.Contains(indexes, table.Task)
	})
	for _, table := range runner.Run(ctx, tasks, options).Tables {
		table.Task = indexes[table.Task]
		if outcomes[table.Task] == plan.Incomplete {
			report.Tables = append(report.Tables, table)
		}
	}
	slices.SortStableFunc(report.Tables, func(a, b plan.TableReport) int { return cmp.Compare(a.Task, b.Task) })
	report.Duration = time.Since(report.Started)
}
