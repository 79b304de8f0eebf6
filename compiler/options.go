package compiler

import (
	"time"

	"github.com/assay-sql/assay/plan"
)

// Options hold for all the jobs of a run.
type Options struct {
	// Plain turns every shortcut off.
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

	// KeyStrategy overrides the planner wherever the strategy is possible. It is for tests and benchmarks.
	KeyStrategy KeyStrategy
	// Eager takes the shortcuts of patterns and references wherever they are possible. It is for tests.
	Eager bool
	// HashBits, from 1 to 30, narrows key hashes so that they collide. It is for tests.
	HashBits int
}

// Memory is what earlier runs left for this contract on this table.
type Memory struct {
	// Mark is where the last passing run ended, if this one should go on from there.
	Mark *plan.Mark
	// Baselines and SeriesBaselines hold the row counts at which row_count_change last passed, by the Own and the
	// Series names in Result.Baselines. Baselines is nil if there is no history at all.
	Baselines, SeriesBaselines map[string]int64
}
