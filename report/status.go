package report

import (
	"io"
	"time"

	"github.com/assay-sql/assay/plan"
)

// Status is the state of a scheduler.
type Status struct {
	Now       time.Time
	Schedules []ScheduleStatus
	// Warnings say what is wrong with the scheduler itself.
	Warnings []string
}

// ScheduleStatus is the state of one schedule.
type ScheduleStatus struct {
	Name, Timetable string
	Running         bool
	// LastSuccess is zero if there was none.
	Next, LastSuccess time.Time
	// Latest is nil before the first run. Its ID is zero if it could not be recorded.
	Latest *plan.Run
	// Recent holds the latest runs, oldest first.
	Recent []plan.Stamp
}

// HTML writes the status page, which links to each run as runs/ID.
func (s Status) HTML(w io.Writer) error { return pages().ExecuteTemplate(w, "status.html", s) }
