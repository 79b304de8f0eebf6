// Package pipeline is the one path that a run takes, from the command line or from a schedule: it gives contracts
// their tables and sources, recalls what earlier runs left, checks, and says what this run leaves.
package pipeline

import (
	"errors"
	"fmt"
	"time"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/internal/session"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// Request says what to check, and where.
type Request struct {
	Config    *config.Config
	Contracts []*compiler.Spec
	// Source is a name or a URL. It outranks a contract's own.
	Source string
	// Review, if set, stands in for every warehouse.
	Review runner.Source
	// Select keeps only the tables that match one of its globs.
	Select []string
	// Table, if set, is checked in place of the one contract's own.
	Table string
	// Session, if set, names the tables to check. RequireContract makes one that has no contract an error.
	Session         *session.Session
	RequireContract bool
	// Since is "", config.SinceLast or a value.
	Since          string
	AcceptBaseline bool
	// Schedule names the schedule that asks. Nobody is there to mend a source that cannot be opened, so its tables are
	// reported as errors and the others are checked.
	Schedule string
	// Retries is how often a source that cannot be reached is tried again. Retrying, if set, is told before each wait.
	Retries  int
	Retrying func(fault error, wait time.Duration)
	Options  runner.Options
}

// Run is a valid request.
type Run struct {
	Request
	Tasks []runner.Task

	sources *config.Sources
	files   runner.Source
	// unqueried holds what is known of some tables with no query.
	unqueried []plan.TableReport
}

// Prepare finds the mistakes in a request. It connects to nothing.
func Prepare(request Request) (*Run, error) {
	r := &Run{Request: request, sources: request.Config.Sources(), files: engines.Files()}
	if r.Since != "" && r.Since != config.SinceLast {
		if err := compiler.ValidateSince(r.Since); err != nil {
			return nil, fmt.Errorf("--since takes %q or a value: %w", config.SinceLast, err)
		}
		r.Options.Since = r.Since
	}
	if r.Session != nil {
		return r, r.addTargets()
	}
	tasks, err := r.selectTasks()
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		task.Source, err = r.sourceFor(task, "")
		switch {
		case err == nil:
			r.Tasks = append(r.Tasks, task)
		case r.Schedule != "":
			r.unqueried = append(r.unqueried, plan.Unchecked(task.Subject().String(), "source", err))
		default:
			return nil, err
		}
	}
	return r, nil
}

func (r *Run) selectTasks() ([]runner.Task, error) {
	var tasks []runner.Task
	var names []string
	selected := Selector(r.Select...)
	hasGlob := false
	for _, spec := range r.Contracts {
		// Only the catalog can say whether a glob covers a selected table. With --table it is never asked.
		isGlob := spec.Subject.Table.IsGlob() && r.Table == ""
		if len(r.Select) == 0 || isGlob || selected(spec.Subject.String()) {
			tasks = append(tasks, runner.Task{Spec: spec})
			names = append(names, spec.Subject.String())
			hasGlob = hasGlob || isGlob
		}
	}
	if err := r.checkSelected(names); err != nil && !hasGlob {
		return nil, err
	}
	if r.Table == "" {
		if len(r.Select) > 0 {
			r.Options.Select = selected
		}
		return tasks, nil
	}
	if len(tasks) != 1 {
		return nil, fmt.Errorf("--table needs exactly one contract, but there are %d: name its file, or add --select", len(tasks))
	}
	ref, err := schema.ParseRef(r.Table)
	if err != nil {
		return nil, fmt.Errorf("--table: %w", err)
	}
	tasks[0].Table = &ref
	r.Select = nil
	return tasks, nil
}

// sourceFor takes the first that is set: a session target's source, the request's, the contract's, the environment's.
func (r *Run) sourceFor(task runner.Task, targetSource string) (source runner.Source, err error) {
	switch {
	case !task.ReadsTables() && r.Session == nil:
		return r.files, nil
	case r.Review != nil:
		return r.Review, nil
	case targetSource != "":
		return r.sources.Named(targetSource)
	case r.Source == "" && task.Spec.Source != "":
		if source, err = r.sources.Named(task.Spec.Source); err != nil {
			err = fmt.Errorf("%s: %w", task.Spec.Position, err)
		}
		return source, err
	}
	if source, err = r.sources.Open(r.Source); errors.Is(err, config.ErrNoSource) {
		err = fmt.Errorf("%s needs a source: %w", task.Subject(), err)
		if task.Spec.Position.File != "" {
			err = fmt.Errorf("%s: %w", task.Spec.Position, err)
		}
	}
	return source, err
}
