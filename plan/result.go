package plan

import "time"

// Status is what came of a check. The zero value is Error, so that nothing passes by omission.
type Status int

// The statuses.
const (
	Error Status = iota
	Fail
	Pass
)

var statusNames = [...]string{Error: "error", Fail: "fail", Pass: "pass"}

// String is the status as results spell it.
func (s Status) String() string { return statusNames[s] }

// Result is the verdict on one check of one table.
type Result struct {
	Name     string
	Kind     string
	Status   Status
	Severity Severity
	Observed Fields
	Expected Fields
	Reason   string
	// SQL holds the queries that the verdict rests on, without the columns that served other checks.
	SQL string
	// RowsSQL lists the failing rows. It is offered, never run.
	RowsSQL string
	// Samples are some of the failing rows, if they were asked for.
	Samples []Fields
	// Baselines are the names under which the observed rows are to be remembered, if the check passed.
	Baselines BaselineNames
	// Fault is set when Status is Error, and when samples could not be fetched.
	Fault *Fault
}

// BaselineNames say under which names a row count is remembered.
type BaselineNames struct {
	// Own are for later runs with the same values of the variables, and Series for those with any values.
	Own, Series []string
}

// Skip is a check that was not attempted.
type Skip struct {
	Name, Reason string
}

// TableReport holds the results of one contract on one table, in contract order.
type TableReport struct {
	Table string
	// Stored is the table's full name in the catalog, however it was asked for. Without one it equals Table.
	Stored string
	// Source is the address of the table's engine, without secrets.
	Source string
	// Contract is the file and line of the contract, and Task the place of its task in the run.
	Contract string
	Task     int
	Results  []Result
	Skipped  []Skip
	// Window is set for an incremental run.
	Window *Window
}

// Window is the part of a table that an incremental run covered.
type Window struct {
	Column string
	// Since is the lowest value checked. It is empty if every row was, and Reason then says why.
	Since  string
	Reason string
	// Next is where a later run may start, should this one pass. It is nil if no mark was asked for or none exists.
	Next *Mark
}

// Mark is how far a run has seen.
type Mark struct {
	// Value is the highest value of the incremental column: a number, or a time in RFC 3339.
	Value string
	// RowsBelow counts the rows that a run starting from this mark would not look at.
	RowsBelow int64
}

// Report is the outcome of a run.
type Report struct {
	Tables   []TableReport
	Started  time.Time
	Duration time.Duration
	// FailOn is the mildest severity whose failure fails the run.
	FailOn Severity
}

// Outcome is the verdict on a whole run.
type Outcome int

// The outcomes, whose values are the command's exit codes.
const (
	Passed Outcome = 0
	Failed Outcome = 1
	// Incomplete means that nothing failed, but something could not be checked.
	Incomplete Outcome = 3
)

// Blocks reports whether a result keeps the run from passing.
func (r *Report) Blocks(result Result) bool {
	return result.Status == Error || result.Status == Fail && result.Severity <= r.FailOn
}

// TableOutcome is the verdict on one table.
func (r *Report) TableOutcome(table TableReport) Outcome {
	outcome := Passed
	for _, result := range table.Results {
		switch {
		case result.Status == Error:
			outcome = Incomplete
		case r.Blocks(result):
			return Failed
		}
	}
	return outcome
}

// Outcome is the verdict on the run. A failure outranks an error.
func (r *Report) Outcome() Outcome {
	outcome := Passed
	for _, table := range r.Tables {
		switch r.TableOutcome(table) {
		case Failed:
			return Failed
		case Incomplete:
			outcome = Incomplete
		}
	}
	return outcome
}

// Passed reports whether everything was checked and nothing that matters failed.
func (r *Report) Passed() bool { return r.Outcome() == Passed }
