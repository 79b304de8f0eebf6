package history

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"iter"
	"math"
	"time"

	"github.com/assay-sql/assay/plan"
)

// Filter picks runs. Its zero value picks the latest one.
type Filter struct {
	// Run, Schedule and Table narrow the choice if they are set. Table also leaves the other tables out of each report.
	Run      int64
	Schedule string
	Table    func(name string) bool
	// Newest, if set, leaves out the runs after that one.
	Newest int64
	Limit  int
}

// Latest returns the latest run that a filter picks, or nil.
func (s *Store) Latest(ctx context.Context, filter Filter) (*plan.Run, error) {
	for run, err := range s.Runs(ctx, filter) {
		if err != nil {
			return nil, err
		}
		return &run, nil
	}
	return nil, nil
}

// Runs yields the latest runs that a filter picks, newest first. It reads each in a transaction of its own, so that
// a slow reader, such as a pager, keeps no writer waiting.
func (s *Store) Runs(ctx context.Context, filter Filter) iter.Seq2[plan.Run, error] {
	return func(yield func(plan.Run, error) bool) {
		names, err := tableNames(ctx, s.db, filter.Table)
		newest := cmp.Or(filter.Run, filter.Newest, math.MaxInt64)
		for left := max(filter.Limit, 1); left > 0 && err == nil; left-- {
			var run plan.Run
			run, err = s.readRun(ctx, filter, newest, names)
			if errors.Is(err, sql.ErrNoRows) || err == nil && !yield(run, nil) {
				return
			}
			newest = run.ID - 1
		}
		if err != nil {
			yield(plan.Run{}, s.failure("read", err))
		}
	}
}

func (s *Store) readRun(ctx context.Context, filter Filter, newest int64, names sql.NullString) (plan.Run, error) {
	var run plan.Run
	err := s.transact(ctx, readOnly, func(tx *sql.Tx) error {
		var started, duration int64
		var failOn string
		err := tx.QueryRowContext(ctx, `SELECT id, schedule, started, duration, fail_on FROM runs
			WHERE id BETWEEN ?1 AND ?2 AND ?3 IN ('', schedule)
			  AND (?4 IS NULL OR EXISTS (
				SELECT 1 FROM run_tables INDEXED BY run_tables_by_run WHERE run = runs.id AND name IN (SELECT value FROM json_each(?4))
			  ))
			ORDER BY id DESC LIMIT 1`, filter.Run, newest, filter.Schedule, names).Scan(&run.ID, &run.Schedule, &started, &duration, &failOn)
		if err != nil {
			return err
		}
		run.Report = &plan.Report{Started: time.UnixMicro(started).UTC(), Duration: time.Duration(duration) * time.Microsecond, FailOn: plan.ParseSeverity(failOn)}
		run.Report.Tables, err = readTables(ctx, tx, run.ID, names)
		return err
	})
	return run, err
}

// tableNames returns the names that match as a JSON list, or NULL for all.
func tableNames(ctx context.Context, q querier, matches func(string) bool) (sql.NullString, error) {
	if matches == nil {
		return sql.NullString{}, nil
	}
	var name string
	names := []string{}
	err := eachRow(ctx, q, `SELECT DISTINCT name FROM run_tables`, nil, []any{&name}, func() error {
		if matches(name) {
			names = append(names, name)
		}
		return nil
	})
	list, listErr := json.Marshal(names)
	return sql.NullString{String: string(list), Valid: true}, errors.Join(err, listErr)
}

func readTables(ctx context.Context, q querier, run int64, names sql.NullString) ([]plan.TableReport, error) {
	var (
		tables           []plan.TableReport
		id, lastID       int64
		table            plan.TableReport
		window           plan.Window
		r                plan.Result
		status, severity string
		sqlID, rowsSQLID int64
	)
	statements, err := readStatements(ctx, q, run)
	if err != nil {
		return nil, err
	}
	err = eachRow(ctx, q, `SELECT t.id, t.name, t.source, t.contract, t.window_column, t.window_since, t.window_reason,
			ifnull(r.name, ''), ifnull(r.kind, ''), ifnull(r.status, ''), ifnull(r.severity, ''), ifnull(r.observed, '{}'),
			ifnull(r.expected, '{}'), ifnull(r.reason, ''), ifnull(r.sql, 0), ifnull(r.rows_sql, 0)
		FROM run_tables t LEFT JOIN results r ON r.run_table = t.id
		WHERE t.run = ?1 AND (?2 IS NULL OR t.name IN (SELECT value FROM json_each(?2))) ORDER BY t.id, r.id`,
		[]any{run, names},
		[]any{
			&id, &table.Table, &table.Source, &table.Contract, &window.Column, &window.Since, &window.Reason,
			&r.Name, &r.Kind, &status, &severity, (*storedFields)(&r.Observed), (*storedFields)(&r.Expected), &r.Reason, &sqlID, &rowsSQLID,
		},
		func() error {
			if id != lastID {
				table.Window = nil
				if window.Column != "" {
					table.Window = new(window)
				}
				tables = append(tables, table)
				lastID = id
			}
			switch current := &tables[len(tables)-1]; status {
			case "":
			case skipStatus:
				current.Skipped = append(current.Skipped, plan.Skip{Name: r.Name, Reason: r.Reason})
			default:
				r.Status = statusOf(status)
				r.Severity = plan.ParseSeverity(severity)
				r.SQL = statements[sqlID]
				r.RowsSQL = statements[rowsSQLID]
				current.Results = append(current.Results, r)
			}
			return nil
		})
	return tables, err
}

// readStatements reads each query of a run once, however many results rest on it.
func readStatements(ctx context.Context, q querier, run int64) (map[int64]string, error) {
	statements := map[int64]string{}
	var id int64
	var text string
	err := eachRow(ctx, q, `WITH own AS (SELECT r.sql, r.rows_sql FROM run_tables t JOIN results r ON r.run_table = t.id WHERE t.run = ?)
		SELECT id, sql FROM statements WHERE id IN (SELECT sql FROM own UNION SELECT rows_sql FROM own)`,
		[]any{run}, []any{&id, &text}, func() error {
			statements[id] = text
			return nil
		})
	return statements, err
}

func statusOf(text string) plan.Status {
	switch text {
	case plan.Pass.String():
		return plan.Pass
	case plan.Fail.String():
		return plan.Fail
	default:
		return plan.Error
	}
}
