package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// NeedsHistory reports whether the run would build on earlier ones.
func (r *Run) NeedsHistory() bool {
	return slices.ContainsFunc(r.Tasks, func(task runner.Task) bool {
		return r.resumes(task) || task.Spec.Uses(compiler.RowCountChange)
	})
}

func (r *Run) resumes(task runner.Task) bool {
	return r.Since == config.SinceLast && task.Spec.Incremental != nil
}

// RetentionOf says how long the runs of a configuration are kept.
func RetentionOf(c *config.Config) history.Retention {
	retention := history.Retention{Length: c.Retention}
	if c.Path != "" {
		retention.Config = c.FromHistory(c.Path)
	}
	return retention
}

// memory is one run's dealings with the history.
type memory struct {
	run     *Run
	store   *history.Store
	failure atomic.Pointer[error]
}

func (m *memory) recaller(ctx context.Context) func(int, string) compiler.Memory {
	// A cancelled run is no fault of the history's.
	ctx = context.WithoutCancel(ctx)
	return func(index int, table string) compiler.Memory {
		task := m.run.Tasks[index]
		var recalled compiler.Memory
		var markErr, baselinesErr, seriesErr error
		if m.run.resumes(task) {
			recalled.Mark, markErr = m.store.Mark(ctx, m.run.markKey(task, table, m.run.Options.FailOn))
		}
		if m.run.AcceptBaseline {
			recalled.Baselines = map[string]int64{}
		} else if task.Spec.Uses(compiler.RowCountChange) {
			recalled.Baselines, baselinesErr = m.store.Baselines(ctx, m.run.baselineKey(task, table))
			recalled.SeriesBaselines, seriesErr = m.store.Baselines(ctx, m.run.seriesKey(task, table))
		}
		if err := errors.Join(markErr, baselinesErr, seriesErr); err != nil {
			m.failure.Store(&err)
		}
		return recalled
	}
}

// conclude gathers the marks and baselines of the tasks' reports, and puts right what the compiler could not know.
func (m *memory) conclude(report *plan.Report, recording bool) history.Entry {
	entry := history.Entry{
		Schedule: m.run.Schedule, Report: report, Retention: RetentionOf(m.run.Config),
		Marks: map[history.Key]plan.Mark{}, Baselines: map[history.Key]map[string]int64{},
	}
	for i := range report.Tables {
		table := &report.Tables[i]
		task := m.run.Tasks[table.Task]
		if window := table.Window; window != nil && window.Next != nil && len(table.Skipped) == 0 {
			entry.Marks[m.run.markKey(task, table.Stored, report.FailOn)] = *window.Next
		}
		entry.StaleMarks = append(entry.StaleMarks, m.staleMarks(task, *table)...)
		if m.run.Since == "" {
			table.Window = nil // it only served to take the mark
		}
		for j := range table.Results {
			m.keepBaseline(entry, task, table.Stored, &table.Results[j], recording)
		}
		// A staging table that is turned away is never published, so the next one must not be compared with it.
		if m.run.Table != "" && !m.run.AcceptBaseline && report.TableOutcome(*table) != plan.Passed {
			delete(entry.Baselines, m.run.baselineKey(task, table.Stored))
			delete(entry.Baselines, m.run.seriesKey(task, table.Stored))
		}
	}
	if err := m.failure.Load(); err != nil {
		report.Tables = append(report.Tables, plan.Unchecked(plan.HistorySubject, "read", *err))
	}
	return entry
}

// staleMarks returns the marks below which a failure may lie, where later runs would pass over it. Each --fail-on has
// its own mark. Only the one that this run went on from is safe, since the next run covers the same rows again.
func (m *memory) staleMarks(task runner.Task, table plan.TableReport) []history.Key {
	if task.Spec.Incremental == nil {
		return nil
	}
	resumed := m.run.resumes(task) && (table.Window == nil || table.Window.Since != "")
	var stale []history.Key
	for _, failOn := range []plan.Severity{plan.Blocking, plan.Advisory} {
		failed := (&plan.Report{FailOn: failOn}).TableOutcome(table) == plan.Failed
		if failed && (!resumed || failOn != m.run.Options.FailOn) {
			stale = append(stale, m.run.markKey(task, table.Stored, failOn))
		}
	}
	return stale
}

func (m *memory) keepBaseline(entry history.Entry, task runner.Task, table string, result *plan.Result, recording bool) {
	rows, counted := result.Observed.Get("rows").(plan.Count)
	if result.Kind != compiler.RowCountChange || result.Status != plan.Pass || !counted {
		return
	}
	if _, compared := result.Observed.Get("previous_rows").(plan.Count); !compared && !recording {
		result.Fault = &plan.Fault{Message: "the history holds no baseline to compare with: run with --record"}
		result.Status = plan.Error
		result.Reason = result.Fault.Message
		return
	}
	keep := func(key history.Key, names []string) {
		for _, name := range names {
			if entry.Baselines[key] == nil {
				entry.Baselines[key] = map[string]int64{}
			}
			entry.Baselines[key][name] = int64(rows)
		}
	}
	keep(m.run.baselineKey(task, table), result.Baselines.Own)
	keep(m.run.seriesKey(task, table), result.Baselines.Series)
}
