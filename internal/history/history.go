// Package history keeps past runs in a SQLite file, with what they leave for later ones: marks, baselines and
// alerts that are not yet delivered.
//
// A run and all that follows from it are written in one transaction. Several processes may share a file. It holds
// no secret, no sample row and no engine's error text.
package history

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// lockWait is how long another process may keep the file locked.
const lockWait = 30 * time.Second

// Store is an open history. Its methods may be called from several goroutines.
type Store struct {
	db   *sql.DB
	path string
}

// Create opens the history at path, and makes it and its folder if need be.
func Create(ctx context.Context, path string) (*Store, error) {
	return createWaiting(ctx, path, lockWait)
}

func createWaiting(ctx context.Context, path string, wait time.Duration) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, fmt.Errorf("cannot create the history %s: %w", path, err)
	}
	return open(ctx, path, "rwc", wait, migrations)
}

// Open opens a history that exists. If none does, its error is fs.ErrNotExist.
func Open(ctx context.Context, path string) (*Store, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("cannot open the history: %w", err)
	}
	// Even a reader may have to roll back what a killed writer left. SQLite falls back to reading where it may not write.
	return open(ctx, path, "rw", lockWait, migrations)
}

func open(ctx context.Context, path, mode string, wait time.Duration, upgrades []string) (*Store, error) {
	// The default journal, unlike WAL, leaves one file to copy or cache, and needs no shared memory.
	options := url.Values{"mode": {mode}, "_txlock": {"immediate"}, "_pragma": {fmt.Sprintf("busy_timeout(%d)", wait.Milliseconds()), "foreign_keys(1)"}}
	file := strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(filepath.ToSlash(filepath.Clean(path)))
	db, err := sql.Open("sqlite", "file:"+file+"?"+options.Encode())
	if err != nil {
		return nil, err
	}
	// Goroutines then wait their turn here, and not by polling the file's lock.
	db.SetMaxOpenConns(1)
	s := &Store{db, path}
	if err := s.migrate(ctx, upgrades); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the history %s: %w", path, err), db.Close())
	}
	return s, nil
}

// Close releases the file. All that was recorded is on disk already.
func (s *Store) Close() error { return s.db.Close() }

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// readOnly takes no write lock.
var readOnly = &sql.TxOptions{ReadOnly: true}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // after a full disk, SQLite has rolled back by itself
		return err
	}
	return tx.Commit()
}

// failure names the file in an error.
func (s *Store) failure(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s the history %s: %w", doing, s.path, err)
}

// eachRow scans each row of a query into the same targets, and then calls use.
func eachRow(ctx context.Context, q querier, query string, args, targets []any, use func() error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}
