package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/plan"
)

// Run checks every task. Sources work side by side and hold each other up in nothing; the report keeps the order
// of the tasks. Whatever goes wrong is in the report, as a result with the status Error.
func Run(ctx context.Context, tasks []Task, options Options) *plan.Report {
	started := time.Now()
	options = options.withDefaults()
	tables := eachJob(ctx, groupBySource(tasks, options), func(g *group, job placedJob) plan.TableReport {
		table := g.drive(ctx, job.Job, func(plan.Query) bool { return true }).Report
		table.Source, table.Task = g.source.Address(), job.place
		if options.Finished != nil {
			options.Finished(table)
		}
		return table
	})
	return &plan.Report{Tables: tables, Started: options.Now, Duration: time.Since(started), FailOn: options.FailOn}
}

// eachJob opens every source and does work for each of its tables. The outcomes are in the order of the tasks.
func eachJob[T any](ctx context.Context, groups []*group, work func(*group, placedJob) T) []T {
	type outcome struct {
		place int
		value T
	}
	byGroup := make([][]outcome, len(groups))
	var sources sync.WaitGroup
	for i, g := range groups {
		sources.Go(func() {
			g.open(ctx)
			defer g.close()
			jobs := g.jobs()
			byGroup[i] = make([]outcome, len(jobs))
			var tables errgroup.Group
			tables.SetLimit(g.options.Concurrency)
			for j, job := range jobs {
				// Staging in order gives each file the same name in every run's SQL.
				g.prepare(ctx, job)
				tables.Go(func() error {
					byGroup[i][j] = outcome{job.place, work(g, job)}
					return nil
				})
			}
			_ = tables.Wait() // no function above returns an error
		})
	}
	sources.Wait()
	outcomes := slices.Concat(byGroup...)
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.place, b.place) })
	values := make([]T, len(outcomes))
	for i, o := range outcomes {
		values[i] = o.value
	}
	return values
}

// stepper is a compiler.Job.
type stepper interface {
	Next(plan.Readings) compiler.Step
}

// drive runs a job's queries until it wants no more, or wants one that may not run.
func (g *group) drive(ctx context.Context, job *compiler.Job, mayRun func(plan.Query) bool) compiler.Step {
	return runRounds(job, mayRun, func(query plan.Query) ([]plan.Row, *plan.Fault) { return g.send(ctx, job, query) })
}

func runRounds(job stepper, mayRun func(plan.Query) bool, send func(plan.Query) ([]plan.Row, *plan.Fault)) compiler.Step {
	readings, sent := plan.Readings{}, map[string]bool{}
	for {
		step := job.Next(readings)
		if len(step.Queries) == 0 || slices.ContainsFunc(step.Queries, func(q plan.Query) bool { return !mayRun(q) }) {
			return step
		}
		// The compiler is pure, so a round with nothing new in it would be repeated for ever.
		isNew := func(q plan.Query) bool { return !sent[q.SQL] }
		if !slices.ContainsFunc(step.Queries, isNew) {
			stuck := plan.Unchecked(step.Report.Table, "plan", errors.New("assay asked for the same queries again, so some checks have no result"))
			step.Report.Results = append(step.Report.Results, stuck.Results...)
			return compiler.Step{Report: step.Report}
		}
		var mutex sync.Mutex
		var queries sync.WaitGroup
		for _, query := range step.Queries {
			sent[query.SQL] = true
			queries.Go(func() {
				rows, fault := send(query)
				mutex.Lock()
				defer mutex.Unlock()
				readings.Record(query, rows, fault)
			})
		}
		queries.Wait()
	}
}
