package history

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/assay-sql/assay/plan"
)

// trendLength is the number of runs that a chart or a strip shows.
const trendLength = 30

// Trends returns what the run, and those of its schedule before it, found of its tables. A run with no ID is
// compared with the latest ones, and is not itself among the points.
func (s *Store) Trends(ctx context.Context, run plan.Run) (plan.Trends, error) {
	trends := plan.Trends{}
	done := map[plan.Series]bool{}
	for _, table := range run.Report.Tables {
		series := plan.Series{Source: table.Source, Table: table.Table}
		if done[series] {
			continue
		}
		done[series] = true
		var started int64
		var status string
		var observed storedFields
		err := eachRow(ctx, s.db, `SELECT r.name, t.started, r.status, r.observed FROM (
				SELECT t.id, runs.started FROM run_tables t JOIN runs ON runs.id = t.run
				WHERE t.name = ?1 AND t.source = ?2 AND runs.schedule = ?3 AND (?4 = 0 OR t.run <= ?4) ORDER BY t.run DESC LIMIT ?5
			) t JOIN results r ON r.run_table = t.id WHERE r.status != ?6 ORDER BY t.id`,
			[]any{table.Table, table.Source, run.Schedule, run.ID, trendLength, skipStatus}, []any{&series.Check, &started, &status, &observed},
			func() error {
				trends[series] = append(trends[series], plan.Point{At: time.UnixMicro(started), Status: statusOf(status), Observed: plan.Fields(observed)})
				return nil
			})
		if err != nil {
			return nil, s.failure("read", err)
		}
	}
	return trends, nil
}

// Recent returns a schedule's latest runs, oldest first.
func (s *Store) Recent(ctx context.Context, schedule string) ([]plan.Stamp, error) {
	var stamps []plan.Stamp
	var stamp plan.Stamp
	var started int64
	err := eachRow(ctx, s.db, `SELECT id, started, outcome FROM runs WHERE schedule = ? ORDER BY id DESC LIMIT ?`,
		[]any{schedule, trendLength}, []any{&stamp.ID, &started, &stamp.Outcome}, func() error {
			stamp.Started = time.UnixMicro(started)
			stamps = append(stamps, stamp)
			return nil
		})
	slices.Reverse(stamps)
	return stamps, s.failure("read", err)
}

// LastSuccess returns when a schedule's latest passing run started. It is zero if there is none.
func (s *Store) LastSuccess(ctx context.Context, schedule string) (time.Time, error) {
	var started sql.NullInt64
	err := s.db.QueryRowContext(ctx, `SELECT max(started) FROM runs WHERE schedule = ? AND outcome = ?`, schedule, plan.Passed).Scan(&started)
	if !started.Valid {
		return time.Time{}, s.failure("read", err)
	}
	return time.UnixMicro(started.Int64), nil
}
