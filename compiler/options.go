package compiler

import (
	"time"

	"github.com/assay-sql/assay/plan"
)

// Options hold for all the jobs of a run.
type Options struct {
	// Plain runs with an empty dialects.Tuning, and so takes no shortcut.
	Plain bool
	// KeepGoing runs all that can run after a blocking failure of the column contract.
	KeepGoing bool
	// OnlyColumns skips whatever would read a table's data.
	OnlyColumns bool
	// Samples is how many failing rows to fetch for each failure.
	Samples int
	// Now is what freshness is measured against.
	Now time.Time
	// Since limits contracts with `incremental` to the rows from this value on. It outranks Memory.Mark.
	Since string
	// TakeMark asks for the mark from which a later run can start.
	TakeMark bool
}

// Memory is what earlier runs left for this contract on this table.
type Memory struct {
	// Mark is where the last passing run ended, if this one should go on from there.
	Mark *plan.Mark
	// Baselines and SeriesBaselines hold the row counts at which row_count_change last passed, by the Own and the
	// Series names in Result.Baselines. Baselines is nil if there is no history at all.
	Baselines, SeriesBaselines map[string]int64
}
