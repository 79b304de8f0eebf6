package plan

import "time"

// Run is a report that a history has kept.
type Run struct {
	ID int64
	// Schedule is "" for a run of the check command.
	Schedule string
	Report   *Report
}

// Stamp is a run in brief.
type Stamp struct {
	ID      int64
	Started time.Time
	Outcome Outcome
}

// TableID tells a table from all others, whatever else its run holds.
type TableID struct {
	// Source is "" for a file, and for a table whose source could not be opened.
	Source, Name string
}

// Series is one check of one table, from run to run.
type Series struct {
	Source, Table, Check string
}

// Point is what one run found of a Series.
type Point struct {
	At       time.Time
	Status   Status
	Observed Fields
}

// Trends hold the latest points of each series, oldest first.
type Trends map[Series][]Point
