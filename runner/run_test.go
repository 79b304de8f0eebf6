package runner

import (
	"testing"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/plan"
)

// stuckJob asks for one query, whatever the answer.
type stuckJob struct{}

func (stuckJob) Next(plan.Readings) compiler.Step {
	return compiler.Step{Queries: []plan.Query{{SQL: "SELECT 1"}}, Report: plan.TableReport{Table: "t", Results: []plan.Result{{Status: plan.Pass}}}}
}

func TestAJobThatMakesNoProgressEndsInAnError(t *testing.T) {
	sent := 0
	step := runRounds(stuckJob{}, func(plan.Query) bool { return true }, func(plan.Query) ([]plan.Row, *plan.Fault) {
		sent++
		return nil, nil
	})
	report := plan.Report{Tables: []plan.TableReport{step.Report}}
	if sent != 1 || report.Outcome() != plan.Incomplete {
		t.Errorf("want one query and an error, got %d and %+v", sent, step.Report)
	}
}
