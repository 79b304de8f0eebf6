package history

import (
	"context"
	"database/sql"
)

// snapshot is enough of a history to notice its loss, and to keep that from letting a check pass: a
// row_count_change that has no baseline takes any count.
type snapshot struct {
	// run and started are those of the latest run, or 0.
	run, started int64
	baselines    []baseline
}

// take leaves the snapshot as it was if it fails.
func (s *snapshot) take(ctx context.Context, store *Store) error {
	var now snapshot
	err := store.transact(ctx, readOnly, func(tx *sql.Tx) error {
		err := eachRow(ctx, tx, `SELECT id, started FROM runs ORDER BY id DESC LIMIT 1`, nil, []any{&now.run, &now.started}, func() error { return nil })
		if err != nil {
			return err
		}
		var b baseline
		return eachRow(ctx, tx, `SELECT key, name, taken, row_count FROM baselines`, nil, []any{&b.key, &b.name, &b.taken, &b.rows}, func() error {
			now.baselines = append(now.baselines, b)
			return nil
		})
	})
	if err == nil {
		*s = now
	}
	return store.failure("read", err)
}

// isIn reports whether the store has recorded the snapshot's run. Retention may have removed it since.
func (s *snapshot) isIn(ctx context.Context, store *Store) (bool, error) {
	var found bool
	err := store.db.QueryRowContext(ctx, `SELECT ?1 <= ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'runs'), 0)
		AND NOT EXISTS (SELECT 1 FROM runs WHERE id = ?1 AND started != ?2)`, s.run, s.started).Scan(&found)
	return found, store.failure("read", err)
}

func (s *snapshot) restore(ctx context.Context, store *Store) error {
	return store.failure("write", store.transact(ctx, nil, func(tx *sql.Tx) error {
		w := &writer{ctx: ctx, tx: tx}
		for _, b := range s.baselines {
			w.baseline(b)
		}
		return w.err
	}))
}
