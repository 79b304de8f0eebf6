package history

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/assay-sql/assay/plan"
)

// Entry is a run and what it leaves for later ones.
type Entry struct {
	// Schedule is "" for a run of the check command.
	Schedule string
	Report   *plan.Report
	Marks    map[Key]plan.Mark
	// StaleMarks are forgotten.
	StaleMarks []Key
	Baselines  map[Key]map[string]int64
	// Announce, if set, decides the run's alerts, given its number.
	Announce  func(run int64) (Alerts, error)
	Retention Retention
}

// Retention says how long runs are kept. Several configurations may share a history, so each removes only its own.
type Retention struct {
	// Config tells the configuration from others.
	Config string
	// Length is how long before a run the oldest one to keep may have started. Zero keeps all.
	Length time.Duration
}

// skipStatus stands for a check that was not attempted.
const skipStatus = "skip"

// Record writes all of an entry or none of it, and returns the run's number.
func (s *Store) Record(ctx context.Context, entry Entry) (int64, error) {
	var run int64
	err := s.transact(ctx, nil, func(tx *sql.Tx) error {
		w := &writer{ctx: ctx, tx: tx, started: entry.Report.Started.UnixMicro(), statements: map[string]int64{}}
		run = w.insert(`INSERT INTO runs (schedule, started, duration, fail_on, outcome, config) VALUES (?, ?, ?, ?, ?, ?)`,
			entry.Schedule, w.started, entry.Report.Duration.Microseconds(), entry.Report.FailOn.String(), entry.Report.Outcome(), entry.Retention.Config)
		for _, table := range entry.Report.Tables {
			w.table(run, table)
		}
		w.remember(entry)
		if entry.Announce != nil && w.err == nil {
			var alerts Alerts
			alerts, w.err = entry.Announce(run)
			w.alerts(entry.Schedule, alerts)
		}
		if entry.Retention.Length > 0 {
			w.prune(entry.Retention.Config, entry.Report.Started.Add(-entry.Retention.Length).UnixMicro())
		}
		return w.err
	})
	if err != nil {
		return 0, s.failure("write", err)
	}
	return run, nil
}

// writer does nothing after its first error.
type writer struct {
	ctx        context.Context
	tx         *sql.Tx
	err        error
	started    int64
	statements map[string]int64
}

func (w *writer) exec(statement string, args ...any) {
	if w.err == nil {
		_, w.err = w.tx.ExecContext(w.ctx, statement, args...)
	}
}

func (w *writer) insert(statement string, args ...any) (id int64) {
	if w.err == nil {
		w.err = w.tx.QueryRowContext(w.ctx, statement+" RETURNING id", args...).Scan(&id)
	}
	return id
}

func (w *writer) table(run int64, table plan.TableReport) {
	var window plan.Window
	if table.Window != nil {
		window = *table.Window
	}
	id := w.insert(`INSERT INTO run_tables (run, name, source, contract, window_column, window_since, window_reason) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		run, table.Table, table.Source, table.Contract, window.Column, window.Since, window.Reason)
	add := func(r plan.Result, status string) {
		w.exec(`INSERT INTO results (run_table, name, kind, status, severity, observed, expected, reason, sql, rows_sql) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			id, r.Name, r.Kind, status, r.Severity.String(), w.json(r.Observed), w.json(r.Expected), r.Reason, w.statement(r.SQL), w.statement(r.RowsSQL))
	}
	for _, result := range table.Results {
		add(result, result.Status.String())
	}
	for _, skip := range table.Skipped {
		add(plan.Result{Name: skip.Name, Reason: skip.Reason}, skipStatus)
	}
}

func (w *writer) json(fields plan.Fields) string {
	var text []byte
	if w.err == nil {
		text, w.err = json.Marshal(fields)
	}
	return string(text)
}

func (w *writer) statement(text string) sql.NullInt64 {
	if _, stored := w.statements[text]; !stored && text != "" {
		digest := sha256.Sum256([]byte(text))
		w.statements[text] = w.insert(`INSERT INTO statements (digest, last_used, sql) VALUES (?, ?, ?)
			ON CONFLICT (digest) DO UPDATE SET last_used = max(last_used, excluded.last_used)`, digest[:], w.started, text)
	}
	return sql.NullInt64{Int64: w.statements[text], Valid: text != ""}
}

// prune spares the baselines, since a check whose baseline was lost would pass, and the alerts still to be sent.
func (w *writer) prune(config string, before int64) {
	// A run whose configuration is not known goes by any file's retention, but not by the default that needs no file.
	w.exec(`DELETE FROM runs WHERE started < ?1 AND (config = ?2 OR config IS NULL AND ?2 != '')`, before, config)
	w.exec(`WITH kept AS (
		SELECT sql, rows_sql FROM runs JOIN run_tables t ON t.run = runs.id JOIN results ON run_table = t.id WHERE started < ?1
	) DELETE FROM statements
	WHERE last_used < ?1 AND id NOT IN (SELECT ifnull(sql, 0) FROM kept UNION SELECT ifnull(rows_sql, 0) FROM kept)`, before)
	w.exec(`DELETE FROM marks WHERE taken < (SELECT min(started) FROM runs)`)
}
