package runner

import (
	"cmp"
	"slices"
	"time"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// The defaults of Options.
const (
	DefaultTimeout     = 10 * time.Minute
	DefaultConcurrency = 4
)

// Task is a contract and the source to check it on.
type Task struct {
	Spec   *compiler.Spec
	Source Source
	// Table, if set, is checked in place of the contract's own subject.
	Table *schema.Ref
	// Transfer, if set, adds the check that a copy into the table was whole.
	Transfer *compiler.Transfer
}

// Options shape a run. The zero value is ready to use.
type Options struct {
	compiler.Options
	// Timeout limits each query.
	Timeout time.Duration
	// Concurrency limits the tables, and the queries, under way on each source.
	Concurrency int
	// FailOn is the mildest severity whose failure fails the run.
	FailOn plan.Severity
	// Select, if set, keeps only the tables that it is true for.
	Select func(table string) bool
	// Recall, if set, gives what earlier runs left for a task's table, named as in TableReport.Stored.
	// It is called from several goroutines.
	Recall func(task int, table string) compiler.Memory
	// Finished, if set, is told of each table as it is done. It is called from several goroutines.
	Finished func(plan.TableReport)
}

func (o Options) withDefaults() Options {
	o.Timeout, o.Concurrency = cmp.Or(max(o.Timeout, 0), DefaultTimeout), cmp.Or(max(o.Concurrency, 0), DefaultConcurrency)
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	return o
}

// Subject is what the task checks.
func (t Task) Subject() contract.Subject {
	if t.Table != nil {
		return contract.Subject{Table: *t.Table}
	}
	return t.Spec.Subject
}

// subjects lists everything that the task reads.
func (t Task) subjects() []contract.Subject {
	subjects := []contract.Subject{t.Subject()}
	for _, related := range t.Spec.Related() {
		subjects = append(subjects, related.Subject)
	}
	return subjects
}

// ReadsTables reports whether the task needs a warehouse. If not, any engine that reads files will do.
func (t Task) ReadsTables() bool {
	return slices.ContainsFunc(t.subjects(), func(s contract.Subject) bool { return s.File == nil })
}
