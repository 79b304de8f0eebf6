package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/session"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

func (r *Run) addTargets() error {
	for _, target := range r.Session.Targets {
		if err := r.addTarget(target); err != nil {
			return fmt.Errorf("--session: %w", err)
		}
	}
	return nil
}

func (r *Run) addTarget(target session.Target) error {
	const contractCheck = "contract"
	var tasks []runner.Task
	hasContract := false
	name := target.Table.String()
	missing := "no contract names this table"
	for _, spec := range r.Contracts {
		// Whether case matters is the engine's to say, but a table that no contract comes near needs no source.
		if !target.Matches(spec.Subject.Table, schema.CaseBlind) {
			if target.Matches(schema.Ref{Table: spec.Subject.Table.Table}, schema.CaseBlind) && !spec.Subject.Table.IsGlob() {
				missing = fmt.Sprintf("no contract names this table (there is one for %s)", spec.Subject)
			}
			continue
		}
		task := runner.Task{Spec: spec, Table: &target.Table}
		var err error
		if task.Source, err = r.sourceFor(task, target.Source); err != nil {
			return err
		}
		if !target.Matches(spec.Subject.Table, task.Source.Dialect().Syntax().Tables) {
			missing = fmt.Sprintf("no contract names this table (there is one for %s)", spec.Subject)
			continue
		}
		hasContract = true
		// The step has just written the table, so a contract that only names it is a way to waive all checks.
		if !spec.AsksNothing() {
			tasks = append(tasks, task)
		}
	}
	switch {
	case len(tasks) > 0:
	case hasContract:
		r.unqueried = append(r.unqueried, plan.TableReport{Table: name})
	case r.matchesAsSQL(target):
		return fmt.Errorf(`table %q has a contract only if it is read as SQL: give its parts apart, and without quotes`, target.Table.Table.Text)
	case r.RequireContract:
		r.unqueried = append(r.unqueried, plan.Unchecked(name, contractCheck, errors.New(missing)))
	default:
		r.unqueried = append(r.unqueried, plan.TableReport{Table: name, Skipped: []plan.Skip{{Name: contractCheck, Reason: missing}}})
	}

	if target.IsTransfer && target.Counts == nil {
		lacking := errors.New("the session does not give both source_row_count and transferred_row_count")
		r.unqueried = append(r.unqueried, plan.Unchecked(name, compiler.TransferRowCount, lacking))
	}
	if target.Counts != nil && len(tasks) == 0 {
		task := runner.Task{Spec: compiler.Prepare(&contract.Contract{}, &contract.Problems{}), Table: &target.Table}
		var err error
		if task.Source, err = r.sourceFor(task, target.Source); err != nil {
			return err
		}
		tasks = append(tasks, task)
	}
	if len(tasks) > 0 {
		tasks[0].Transfer = target.Counts
	}
	r.Tasks = append(r.Tasks, tasks...)
	return nil
}

// addUnqueried joins what is known of a session's table to its other results, unless two sources have one of that name.
func (r *Run) addUnqueried(report *plan.Report) {
	for _, unqueried := range r.unqueried {
		table := onlyTableNamed(report, unqueried.Table)
		if r.Session == nil || table == nil {
			report.Tables = append(report.Tables, unqueried)
			continue
		}
		table.Results = append(table.Results, unqueried.Results...)
		table.Skipped = append(table.Skipped, unqueried.Skipped...)
	}
}

// onlyTableNamed returns a table's first report. It is nil if no source has such a table, or if several do.
func onlyTableNamed(report *plan.Report, name string) *plan.TableReport {
	var first *plan.TableReport
	for i, table := range report.Tables {
		switch {
		case table.Table != name:
		case first == nil:
			first = &report.Tables[i]
		case table.Source != first.Source:
			return nil
		}
	}
	return first
}

// matchesAsSQL is true for a target such as "shop.orders", which taken as one name would pass unchecked.
func (r *Run) matchesAsSQL(target session.Target) bool {
	ref, err := schema.ParseRef(target.Table.Table.Text)
	return err == nil && ref.Table.Text != target.Table.Table.Text && slices.ContainsFunc(r.Contracts, func(spec *compiler.Spec) bool {
		return session.Target{Table: ref}.Matches(spec.Subject.Table, schema.CaseBlind)
	})
}
