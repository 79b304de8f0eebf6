package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	results := make([]*plan.Result, len(checks))
	skips := make([]string, len(checks))
	evaluate := func(i int) {
		results[i], skips[i] = r.evaluate(checks[i], j.names[i])
	}

	stopped := ""
	for i, c := range checks {
		switch {
		case stopped != "":
			skips[i] = stopped
		case c.gate:
			evaluate(i)
			stopped = j.stopReason(results[i])
		}
	}
	if stopped == "" {
		// Keys go first, since their queries count the rows too, which spares the others a scan.
		for _, keysOnly := range []bool{true, false} {
			for i, c := range checks {
				if !c.gate && (c.key != nil) == keysOnly {
					evaluate(i)
				}
			}
		}
		report.Window = r.reportWindow()
		result, _ := r.evaluate(incrementalCheck, incrementalCheck.name)
		results, skips = append(results, result), append(skips, "")
	}
	for i, result := range results {
		if result != nil {
			report.Results = append(report.Results, *result)
		} else if skips[i] != "" {
			report.Skipped = append(report.Skipped, plan.Skip{Name: j.names[i], Reason: skips[i]})
		}
	}
	return Step{Queries: r.queries(), Report: report}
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
	for _, named := range []bool{true, false} {
		for i, c := range checks {
			if c.named != named {
				continue
			}
			name := c.name
			for taken[name] {
				repeats[c.name]++
				name = fmt.Sprintf("%s#%d", c.name, repeats[c.name]+1)
			}
			j.names[i], taken[name] = name, true
		}
	}
}

// CatalogChecks names the checks that the catalog query serves.
func (j *Job) CatalogChecks() []string {
	var names []string
	for _, c := range j.checks() {
		if c.gate {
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

// evaluate gives a check's result, or the reason why it is skipped, or neither while it waits for a reading.
func (r *round) evaluate(c *check, name string) (*plan.Result, string) {
	s := &scope{round: r, check: c, name: name}
	v, err := s.judge()
	result := &plan.Result{Name: name, Kind: c.kind, Severity: c.severity, Expected: c.expected}
	if skip, ok := errors.AsType[skipped](err); ok {
		return nil, string(skip)
	}
	if reason, ok := errors.AsType[mismatch](err); ok {
		v, err = verdict{reason: string(reason)}, nil
	}
	switch {
	case errors.Is(err, errPending):
		return nil, ""
	case err != nil:
		result.Fault = asFault(err)
		result.Reason = result.Fault.Error()
	default:
		result.Status, result.Observed, result.Reason, result.Baselines = plan.Fail, v.observed, v.reason, v.baselines
		if v.passed {
			result.Status = plan.Pass
		}
		if v.advisory {
			result.Severity = plan.Advisory
		}
	}
	result.SQL = r.withSetup(s.ownSQL()...)
	if c.kind == tableExists && r.hasLongSetup() {
		result.SQL = strings.Join(nonEmpty(append(slices.Clip(r.setup), s.catalogSQL)), ";\n")
	}
	if result.Status == plan.Fail && v.offenders != nil {
		s.showOffenders(result, v.offenders)
	}
	return result, ""
}

func asFault(err error) *plan.Fault {
	fault, _ := errors.AsType[*plan.Fault](err)
	return cmp.Or(fault, &plan.Fault{Kind: plan.Rejected, Message: err.Error()})
}

// Setup returns the statements that made the job's files ready to query.
func (j *Job) Setup() []string {
	found := []*Found{j.Found}
	for _, related := range j.Spec.Related() {
		found = append(found, j.Related[related])
	}
	var statements []string
	for _, f := range found {
		if f != nil && f.Table != nil && f.Table.Staged != nil && f.Table.Staged.Setup != "" && !slices.Contains(statements, f.Table.Staged.Setup) {
			statements = append(statements, f.Table.Staged.Setup)
		}
	}
	return statements
}

// withSetup makes statements runnable as pasted.
func (r *round) withSetup(statements ...string) string {
	if len(statements) == 0 {
		return ""
	}
	if r.hasLongSetup() {
		return dialects.Comment("First run the SQL of "+tableExists+", which reads the file.") + "\n" + strings.Join(statements, ";\n")
	}
	return strings.Join(slices.Concat(r.setup, statements), ";\n")
}

// hasLongSetup is true for a wide file, whose set-up is too long to repeat in each result.
func (r *round) hasLongSetup() bool {
	const longest = 16 << 10
	size := 0
	for _, statement := range r.setup {
		size += len(statement)
	}
	return size > longest
}
