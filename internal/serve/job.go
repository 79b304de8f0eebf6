package serve

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/internal/pipeline"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

// job runs one schedule, on one goroutine, so that it never overlaps itself and waits for no other.
type job struct {
	server    *Server
	schedule  config.Schedule
	log       *slog.Logger
	standings history.Standings

	mutex sync.Mutex
	state state
}

// state is what the status page and the metrics show of a job.
type state struct {
	running           bool
	next, lastSuccess time.Time
	latest            *plan.Run
	// historyErr is why the latest run could not be recorded.
	historyErr      error
	runs            map[plan.Outcome]int
	missed, retries int
}

func newJob(server *Server, schedule config.Schedule) *job {
	return &job{
		server: server, schedule: schedule, log: server.Log.With("schedule", schedule.Name),
		state: state{next: schedule.Next(time.Now()), runs: map[plan.Outcome]int{}},
	}
}

func (j *job) restore(ctx context.Context, store *history.Store) (err error) {
	if j.standings, err = store.Standings(ctx, j.schedule.Name); err != nil {
		return err
	}
	latest, err := store.Latest(ctx, history.Filter{Schedule: j.schedule.Name})
	if err != nil || latest == nil {
		return err
	}
	j.state.latest = latest
	j.state.lastSuccess, err = store.LastSuccess(ctx, j.schedule.Name)
	return err
}

func (j *job) update(change func(*state)) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	change(&j.state)
}

func (j *job) snapshot() state {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	s := j.state
	s.runs = maps.Clone(s.runs)
	return s
}

func (j *job) loop(ctx context.Context) {
	due := j.snapshot().next
	if j.server.RunAtStart {
		due = time.Now()
	}
	for sleepUntil(ctx, due) {
		j.update(func(s *state) { s.running = true })
		j.run(ctx)
		missed := 0
		for due = j.schedule.Next(due); due.Before(time.Now()); due = j.schedule.Next(due) {
			missed++
		}
		if missed > 0 && ctx.Err() == nil {
			j.log.Warn("runs missed, since the last one was still going", "missed", missed)
		}
		j.update(func(s *state) {
			s.running = false
			s.next = due
			s.missed += missed
		})
	}
}

// sleepUntil returns false if ctx ends first. It keeps looking at the clock, since a timer stands still while the
// machine is suspended.
func sleepUntil(ctx context.Context, due time.Time) bool {
	for ctx.Err() == nil && time.Now().Before(due) {
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Until(due), time.Minute)):
		}
	}
	return ctx.Err() == nil
}

func (j *job) run(ctx context.Context) {
	j.log.Info("run started")
	started := time.Now()
	// Trouble with the history stops no check.
	store, historyErr := j.server.keeper.Open(context.WithoutCancel(ctx))
	if historyErr == nil {
		defer store.Close()
	}
	entry, err := j.check(ctx, store)
	if err != nil {
		entry = history.Entry{Schedule: j.schedule.Name, Retention: pipeline.RetentionOf(j.server.Config), Report: j.brokenRun(started, err)}
	}
	// A shutdown says nothing about the tables, so it must raise no alert.
	if ctx.Err() != nil && report.Count(entry.Report, entry.Report.Tables...).Errors > 0 {
		j.log.Info("run cancelled")
		return
	}
	run, historyErr := j.record(context.WithoutCancel(ctx), entry, historyErr)
	j.logRun(run)
	j.update(func(s *state) {
		s.latest = &run
		s.historyErr = historyErr
		s.runs[run.Report.Outcome()]++
		if run.Report.Passed() {
			s.lastSuccess = run.Report.Started
		}
	})
}

// check reads the contracts anew, so an edit needs no restart.
func (j *job) check(ctx context.Context, store *history.Store) (history.Entry, error) {
	s := j.schedule
	specs, err := assay.Loader{
		Vars: s.Vars, SkipUnsupported: s.SkipUnsupported,
		Warn: func(warning contract.Problem) { j.log.Warn("contract", "warning", j.server.Redact(warning.String())) },
	}.Load(s.Contracts...)
	if err != nil {
		return history.Entry{}, err
	}
	request := pipeline.Request{
		Config: j.server.Config, Contracts: specs, Source: s.Source, Select: s.Select, Since: s.Since, Schedule: s.Name, Retries: s.Retries,
		Retrying: func(fault error, wait time.Duration) {
			j.log.Warn("source unreachable", "error", fault.Error(), "retry_in", wait.Round(time.Millisecond).String())
			j.update(func(s *state) { s.retries++ })
		},
	}
	request.Options.FailOn = s.FailOn
	request.Options.KeepGoing = s.KeepGoing
	request.Options.Timeout = s.Timeout
	request.Options.Concurrency = s.Concurrency
	run, err := pipeline.Prepare(request)
	if err != nil {
		return history.Entry{}, err
	}
	return run.Check(ctx, store, true)
}

// brokenRun reports a run that could not start, with one result for each of the first few mistakes.
func (j *job) brokenRun(started time.Time, cause error) *plan.Report {
	const mostMistakes = 20
	mistakes := []string{cause.Error()}
	if problems, ok := errors.AsType[contract.Problems](cause); ok {
		mistakes = nil
		for _, problem := range problems[:min(len(problems), mostMistakes)] {
			mistakes = append(mistakes, problem.String())
		}
	}
	table := plan.TableReport{Table: plan.ContractsSubject}
	for _, mistake := range mistakes {
		table.Results = slices.Concat(table.Results, plan.Unchecked(table.Table, "valid", errors.New(j.server.Redact(mistake))).Results)
	}
	return &plan.Report{Tables: []plan.TableReport{table}, Started: started, Duration: time.Since(started), FailOn: j.schedule.FailOn}
}

func (j *job) logRun(run plan.Run) {
	result := run.Report
	for _, table := range result.Tables {
		for _, r := range table.Results {
			if r.Status == plan.Pass {
				continue
			}
			log := j.log.With("table", table.Table, "check", r.Name, "status", r.Status.String(), "severity", r.Severity.String(), "reason", r.Reason)
			if r.Fault != nil && r.Fault.Cause != nil {
				log = log.With("cause", r.Fault.Cause.Error())
			}
			log.Warn("check did not pass")
		}
	}
	tally := report.Count(result, result.Tables...)
	j.log.Info("run finished", "run", run.ID, "outcome", report.OutcomeName(result.Outcome()), "seconds", result.Duration.Round(time.Millisecond).Seconds(),
		"passed", tally.Passed, "failed", tally.Failed, "advisory", tally.Advisory, "errors", tally.Errors, "skipped", tally.Skipped)
}
