-- Format 2 of the history. It is released, so it never changes: a later format is an upgrade in format.go.
-- Times are microseconds since 1970, in UTC.

CREATE TABLE runs (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  schedule TEXT NOT NULL, -- '' for the check command
  started  INTEGER NOT NULL,
  duration INTEGER NOT NULL,
  fail_on  TEXT NOT NULL,
  outcome  INTEGER NOT NULL, -- the exit code
  -- The configuration file that the run was recorded under, as seen from the history, or '' for none. Only that file's
  -- retention removes the run. NULL means that it is not known, and then any file's does.
  config   TEXT
) STRICT;
CREATE INDEX runs_by_schedule ON runs (schedule, id);
CREATE INDEX runs_by_age ON runs (started);

CREATE TABLE run_tables (
  id            INTEGER PRIMARY KEY,
  run           INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  name          TEXT NOT NULL,
  source        TEXT NOT NULL,
  contract      TEXT NOT NULL,
  window_column TEXT NOT NULL, -- '' unless the run was incremental
  window_since  TEXT NOT NULL,
  window_reason TEXT NOT NULL
) STRICT;
CREATE INDEX run_tables_by_run ON run_tables (run);
CREATE INDEX run_tables_by_name ON run_tables (name, source, run);

-- Many results rest on one query, and most runs repeat it.
CREATE TABLE statements (
  id        INTEGER PRIMARY KEY,
  digest    BLOB NOT NULL UNIQUE,
  last_used INTEGER NOT NULL,
  sql       TEXT NOT NULL
) STRICT;
CREATE INDEX statements_by_age ON statements (last_used);

CREATE TABLE results (
  id        INTEGER PRIMARY KEY,
  run_table INTEGER NOT NULL REFERENCES run_tables ON DELETE CASCADE,
  name      TEXT NOT NULL,
  kind      TEXT NOT NULL,
  status    TEXT NOT NULL, -- pass, fail, error or skip
  severity  TEXT NOT NULL,
  observed  TEXT NOT NULL, -- JSON
  expected  TEXT NOT NULL, -- JSON
  reason    TEXT NOT NULL,
  sql       INTEGER, -- an id in statements
  rows_sql  INTEGER
) STRICT;
CREATE INDEX results_by_table ON results (run_table);

CREATE TABLE marks (
  key        TEXT PRIMARY KEY,
  taken      INTEGER NOT NULL,
  value      TEXT NOT NULL,
  rows_below INTEGER NOT NULL
) STRICT;

CREATE TABLE baselines (
  key       TEXT NOT NULL,
  name      TEXT NOT NULL,
  taken     INTEGER NOT NULL,
  row_count INTEGER NOT NULL,
  PRIMARY KEY (key, name)
) STRICT;

-- What the alerts have last said of each table.
CREATE TABLE standings (
  schedule TEXT NOT NULL,
  source   TEXT NOT NULL, -- '' for a file, and where no source could be opened
  name     TEXT NOT NULL,
  outcome  INTEGER NOT NULL,
  PRIMARY KEY (schedule, source, name)
) STRICT;

-- Alerts that are not yet delivered.
CREATE TABLE outbox (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  channel TEXT NOT NULL,
  created INTEGER NOT NULL,
  body    TEXT NOT NULL
) STRICT;
