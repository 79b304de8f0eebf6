package history

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/assay-sql/assay/plan"
)

// Key is a digest of all that must be the same for one run to build on another.
type Key string

// Mark returns nil if no run has left one.
func (s *Store) Mark(ctx context.Context, key Key) (*plan.Mark, error) {
	var mark plan.Mark
	err := s.db.QueryRowContext(ctx, `SELECT value, rows_below FROM marks WHERE key = ? AND value != ''`, key).Scan(&mark.Value, &mark.RowsBelow)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, s.failure("read", err)
	}
	return &mark, nil
}

// Baselines returns, by name, the row counts at which the checks last passed.
func (s *Store) Baselines(ctx context.Context, key Key) (map[string]int64, error) {
	baselines := map[string]int64{}
	var name string
	var rows int64
	err := eachRow(ctx, s.db, `SELECT name, row_count FROM baselines WHERE key = ?`, []any{key}, []any{&name, &rows}, func() error {
		baselines[name] = rows
		return nil
	})
	if err != nil {
		return nil, s.failure("read", err)
	}
	return baselines, nil
}

// remember lets no slow run overwrite what a run that started later has left.
func (w *writer) remember(entry Entry) {
	for key, mark := range entry.Marks {
		w.exec(`INSERT INTO marks (key, taken, value, rows_below) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
			SET taken = excluded.taken, value = excluded.value, rows_below = excluded.rows_below WHERE taken <= excluded.taken`,
			key, w.started, mark.Value, mark.RowsBelow)
	}
	for _, key := range entry.StaleMarks {
		// An empty mark stays behind, or a run that is still under way would put the old one back.
		w.exec(`INSERT OR REPLACE INTO marks (key, taken, value, rows_below) VALUES (?, ?, '', 0)`, key, time.Now().UnixMicro())
	}
	for key, baselines := range entry.Baselines {
		for name, rows := range baselines {
			w.baseline(baseline{key, name, w.started, rows})
		}
	}
}

type baseline struct {
	key         Key
	name        string
	taken, rows int64
}

func (w *writer) baseline(b baseline) {
	w.exec(`INSERT INTO baselines (key, name, taken, row_count) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET taken = excluded.taken, row_count = excluded.row_count WHERE taken <= excluded.taken`, b.key, b.name, b.taken, b.rows)
}
