package history

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// oldestFormat is the version that schema.sql creates, and the first that was released.
const oldestFormat = 2

//go:embed schema.sql
var schemaSQL string

// migrations holds the SQL for each later format: the first entry takes a file from version 2 to 3. A new file goes
// through them all. One that has been released never changes.
var migrations []string

// applicationID, "asay", tells a history from another program's SQLite file.
const applicationID = 0x61736179

// migrate brings an empty or older file to the newest format, in one transaction.
func (s *Store) migrate(ctx context.Context, upgrades []string) error {
	newest := oldestFormat + len(upgrades)
	if version, err := formatVersion(ctx, s.db, newest); err != nil || version == newest {
		return err
	}
	return s.transact(ctx, nil, func(tx *sql.Tx) error {
		// Another process may have been first to the lock.
		version, err := formatVersion(ctx, tx, newest)
		if err != nil {
			return err
		}
		var steps []string
		if version == 0 {
			steps = []string{schemaSQL}
			version = oldestFormat
		}
		stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, newest)
		steps = slices.Concat(steps, upgrades[version-oldestFormat:], []string{stamp})
		_, err = tx.ExecContext(ctx, strings.Join(steps, ";\n"))
		return err
	})
}

// formatVersion returns 0 for an empty file, and an error for one that cannot be brought to the newest format.
func formatVersion(ctx context.Context, q querier, newest int) (int, error) {
	var id, version, objects int
	err := q.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT COUNT(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &objects)
	switch {
	case err != nil:
		return 0, err
	case id != applicationID && (id != 0 || version != 0 || objects > 0), version < 0:
		return 0, errors.New("it is another program's database")
	case version > newest:
		return 0, fmt.Errorf("a newer assay wrote it: its format is version %d, and this one reads up to %d", version, newest)
	case version > 0 && version < oldestFormat:
		return 0, fmt.Errorf("an unreleased assay wrote it: its format is version %d, and the oldest that this one reads is %d; move the file away to start a new history", version, oldestFormat)
	}
	return version, nil
}
