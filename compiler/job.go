package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// Job is one contract applied to one table.
type Job struct {
	Spec    *Spec
	Dialect dialects.Dialect
	// Subject is the table to check. It differs from the contract's for the match of a glob, or a staging table.
	Subject contract.Subject
	// Found is what the catalog says of the Subject. Without it the job gives the plain plan, for review.
	Found *Found
	// Related is what it says of the other tables that the checks read.
	Related map[*Related]*Found
	// Transfer, if set, adds the check that a copy into the table was whole.
	Transfer *Transfer
	Memory   Memory
	Options  Options

	names []string
}

// Found is the outcome of looking a table up. With neither a Table nor a Fault, there is no such table.
// With both, only the table's name is known.
type Found struct {
	Table *schema.Table
	Fault *plan.Fault
	// Near is the name of a table that a missing one resembles.
	Near string
	// SQL is the catalog query.
	SQL string
}

// Step is what to do next: run the queries and ask again or, if there are none, take the report.
type Step struct {
	Queries []plan.Query
	// Report lacks the checks that still wait for the queries.
	Report plan.TableReport
}

// Next compiles what is still to be measured, or judges the readings if nothing is.
func (j *Job) Next(readings plan.Readings) Step {
	if j.names == nil {
		j.Name(map[string]bool{})
	}
	r := newRound(j, readings)
	report := plan.TableReport{Table: j.Subject.String(), Stored: j.StoredName(), Contract: j.Spec.Position.String()}
	checks := j.checks()
	outcomes := make([]outcome, len(checks))

	stopped := ""
	for i, c := range checks {
		switch {
		case stopped != "":
			outcomes[i].skipReason = stopped
		case c.aboutColumns:
			outcomes[i] = r.evaluate(c, j.names[i])
			stopped = j.stopReason(outcomes[i].result)
		}
	}
	if stopped == "" {
		// Keys go first, since their queries count the rows too, which spares the others a scan.
		for _, isKey := range []bool{true, false} {
			for i, c := range checks {
				if !c.aboutColumns && c.isKey == isKey {
					outcomes[i] = r.evaluate(c, j.names[i])
				}
			}
		}
		report.Window = r.reportWindow()
		outcomes = append(outcomes, r.evaluate(incrementalCheck, incremental))
	}
	for i, o := range outcomes {
		if o.result != nil {
			report.Results = append(report.Results, *o.result)
		} else if o.skipReason != "" {
			report.Skipped = append(report.Skipped, plan.Skip{Name: j.names[i], Reason: o.skipReason})
		}
	}
	return Step{Queries: r.queries(), Report: report}
}

// tables lists those that were found: the job's own, and then the others that it reads.
func (j *Job) tables() []*schema.Table {
	all := []*Found{j.Found}
	for _, related := range j.Spec.Related() {
		all = append(all, j.Related[related])
	}
	var tables []*schema.Table
	for _, found := range all {
		if found != nil && found.Table != nil {
			tables = append(tables, found.Table)
		}
	}
	return tables
}

// StoredName is the same for every spelling of the job's table, if the catalog has it.
func (j *Job) StoredName() string {
	if j.Found == nil || j.Found.Table == nil || j.Subject.File != nil {
		return j.Subject.String()
	}
	name := j.Found.Table.Name
	return schema.Ref{Catalog: schema.Literal(name.Catalog), Schema: schema.Literal(name.Schema), Table: schema.Literal(name.Table)}.String()
}

func (j *Job) checks() []*check {
	if j.Transfer == nil {
		return j.Spec.checks
	}
	return append(slices.Clip(j.Spec.checks), j.Transfer.check())
}

// Name gives the job's results names that are not yet taken, and adds them to taken. Jobs on one table share the
// map. Names that users chose go first, so that a generated one never displaces them.
func (j *Job) Name(taken map[string]bool) {
	checks := j.checks()
	j.names = make([]string, len(checks))
	repeats := map[string]int{}
	for _, namedByUser := range []bool{true, false} {
		for i, c := range checks {
			if c.namedByUser != namedByUser {
				continue
			}
			name := c.name
			for taken[name] {
				repeats[c.name]++
				name = fmt.Sprintf("%s#%d", c.name, repeats[c.name]+1)
			}
			j.names[i] = name
			taken[name] = true
		}
	}
}

// CatalogChecks names the checks that the catalog query serves.
func (j *Job) CatalogChecks() []string {
	var names []string
	for _, c := range j.checks() {
		if c.aboutColumns {
			names = append(names, c.name)
		}
	}
	return names
}

func (j *Job) stopReason(result *plan.Result) string {
	switch {
	case result == nil || result.Status == plan.Pass:
	case result.Kind == tableExists && result.Status == plan.Error:
		return result.Name + " could not be checked"
	case result.Kind == tableExists, result.Status == plan.Fail && result.Severity == plan.Blocking && !j.Options.KeepGoing:
		return result.Name + " failed"
	}
	return ""
}

// outcome is a check's result, or the reason why it is skipped, or neither while it waits for a reading.
type outcome struct {
	result     *plan.Result
	skipReason string
}

func (r *round) evaluate(c *check, name string) outcome {
	s := &scope{round: r, check: c, name: name}
	v, err := s.judge()
	if reason, ok := errors.AsType[skipped](err); ok {
		return outcome{skipReason: string(reason)}
	}
	if reason, ok := errors.AsType[mismatch](err); ok {
		v, err = verdict{reason: string(reason)}, nil
	}
	if errors.Is(err, errPending) {
		return outcome{}
	}

	result := &plan.Result{Name: name, Kind: c.kind, Severity: c.severity, Expected: c.expected, SQL: s.pasteable(s.ownSQL()...)}
	if err != nil {
		result.Fault = asFault(err)
		result.Reason = result.Fault.Error()
		return outcome{result: result}
	}
	result.Observed, result.Reason, result.Baselines = v.observed, v.reason, v.baselines
	result.Status = plan.Fail
	if v.passed {
		result.Status = plan.Pass
	}
	if v.advisory {
		result.Severity = plan.Advisory
	}
	if !v.passed && v.failing != nil {
		s.showFailingRows(result, v.failing)
	}
	return outcome{result: result}
}

func asFault(err error) *plan.Fault {
	return cmp.Or(faultOf(err), &plan.Fault{Kind: plan.Rejected, Message: err.Error()})
}
