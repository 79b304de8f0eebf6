package integration

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

func addOption(name, value string) func(*url.URL) {
	return func(u *url.URL) { *u = *harness.WithOption(*u, name, value) }
}

func TestPostgresGrants(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Postgres)
	role := box.Schema
	must(t, box.Run(t.Context(),
		fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", role, harness.Password),
		"CREATE TABLE t (id int, secret text NOT NULL)", "CREATE TABLE locked (id int PRIMARY KEY)",
		"CREATE TABLE filtered AS SELECT 1 AS id, n AS owner FROM generate_series(1, 2) AS n",
		"ALTER TABLE filtered ENABLE ROW LEVEL SECURITY", "CREATE POLICY mine ON filtered USING (owner = 1)",
		"GRANT USAGE ON SCHEMA "+box.Schema+" TO "+role, "GRANT SELECT (id) ON t TO "+role, "GRANT SELECT ON filtered TO "+role))
	t.Cleanup(func() { must(t, box.Run(context.Background(), "DROP OWNED BY "+role, "DROP ROLE "+role)) })
	const contracts = `
{table: t, strict: true, columns: [id], expect: [not_null: [id, secret], length: {column: secret, max: 1}]}
---
{table: locked, expect: [primary_key: id]}
---
{table: filtered, expect: [unique: id]}
`
	var options assay.Options
	options.KeepGoing = true
	limited := through(t, box, asUser(role))
	conformanceCase{Want: map[string]string{
		"no_unexpected_columns": "fail: secret", "not_null(id)": "pass", "not_null(secret)": "error: may not read",
		"length(secret)": "error: may not read", "primary_key": "error: may not read", "unique(id)": "error: row policy",
	}}.compare(t, "limited", check(t, limited, contracts, options))
	if !check(t, through(t, limited, addOption("row_security", "on")), "{table: filtered, expect: [unique: id]}", options).Passed() {
		t.Error("row_security=on should check the rows that the login sees")
	}
}

func TestPostgresSQLCannotWrite(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Postgres)
	must(t, box.Run(t.Context(), "CREATE TABLE t AS SELECT 1 AS id", "CREATE SEQUENCE s",
		"CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING 0'"))
	for _, query := range []string{
		"SELECT wipe()", "SELECT nextval('s')", "SELECT 0 INTO copy", "SELECT id FROM t FOR UPDATE",
		"WITH gone AS (DELETE FROM t RETURNING 0) SELECT * FROM gone",
		"SELECT length(set_config('transaction_read_only', 'off', false)) + wipe()",
	} {
		wantFault(t, check(t, box, "{table: t, expect: [sql: {query: "+yamlText(query)+"}]}", assay.Options{}), plan.Rejected)
	}
	// An older server lets a read-only transaction make a large object, which then goes with the rollback.
	check(t, box, "{table: t, expect: [sql: {query: SELECT lo_create(4242)}]}", assay.Options{})
	const unchanged = "{table: t, expect: [row_count: {min: 1}, sql: {query: SELECT COUNT(*) FROM pg_largeobject_metadata WHERE oid = 4242}]}"
	if !check(t, box, unchanged, assay.Options{}).Passed() {
		t.Error("the database was written to")
	}
}

func TestPostgresSplitsAKeyThatDoesNotFit(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Postgres)
	must(t, box.Run(t.Context(), "CREATE TABLE t AS SELECT md5((n % 99997)::text) AS id FROM generate_series(0, 99999) AS n", "ANALYZE t"))
	tight := through(t, through(t, box, addOption("work_mem", "1MB")), addOption("temp_file_limit", "0"))
	report, queries := sent(t, tight, "{table: t, expect: [primary_key: id, row_count: {min: 100000}]}", assay.Options{})
	conformanceCase{Want: map[string]string{"primary_key": "fail duplicate_keys=3 duplicate_rows=3"}}.compare(t, "tight", report)
	if !strings.Contains(strings.Join(queries, ""), "Part 4 of") {
		t.Error("the key was not split")
	}
}

func TestPostgresSessionIsTagged(t *testing.T) {
	t.Parallel()
	rows, err := newSandbox(t, harness.Postgres).Query(t.Context(),
		"SELECT current_setting('application_name'), current_setting('transaction_read_only'), current_setting('statement_timeout')")
	must(t, err)
	if got := rows[0][0].Text + " " + rows[0][1].Text + " " + rows[0][2].Text; got != "assay on 10min" {
		t.Errorf("the session is %q", got)
	}
}

func TestPostgresTuning(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Postgres)
	ownServer(t, harness.Postgres)
	role := box.Schema
	must(t, box.Run(t.Context(), fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", role, harness.Password), "ALTER ROLE "+role+" SET work_mem = '1GB'"))
	t.Cleanup(func() { must(t, box.Run(context.Background(), "DROP ROLE "+role)) })
	for want, change := range map[string]func(*url.URL){
		"32MB off": withOptions(""),
		"1MB on":   withOptions("Work_Mem=1MB&jit=on"),
		"2MB off":  withOptions("options=-c%20work_mem%3D2MB"),
		"1GB off":  asUser(role),
	} {
		rows, err := through(t, box, change).Query(t.Context(), "SELECT current_setting('work_mem') || ' ' || current_setting('jit')")
		if must(t, err); rows[0][0].Text != want {
			t.Errorf("got %s, want %s", rows[0][0].Text, want)
		}
	}
}

func TestPostgresReadsAGINIndexWhole(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Postgres)
	must(t, box.Run(t.Context(), "CREATE TABLE t AS SELECT -n AS id, ARRAY[1] AS tags FROM generate_series(1, 20000) AS n", "CREATE INDEX ON t USING gin (tags)"))
	fuzzy := through(t, through(t, box, addOption("gin_fuzzy_search_limit", "10")), addOption("enable_seqscan", "off"))
	report := check(t, fuzzy, `{table: t, where: "tags @> ARRAY[1]", expect: [range: {column: id, min: 0}]}`, assay.Options{})
	conformanceCase{Want: map[string]string{"range(id)": "fail failing_rows=20000"}}.compare(t, "fuzzy", report)
}

func TestPostgresKeepsNoAdvisoryLock(t *testing.T) {
	t.Parallel()
	conn, err := newSandbox(t, harness.Postgres).Source.Connect(t.Context(), runner.Session{Timeout: time.Minute, Concurrency: 1})
	must(t, err)
	defer conn.Close()
	for divisor, fails := range []bool{true, false} {
		_, err := conn.Query(t.Context(), plan.Query{SQL: fmt.Sprintf("SELECT pg_try_advisory_lock(%d)::int / %[1]d", divisor)})
		if (err != nil) != fails {
			t.Fatalf("dividing by %d gave %v", divisor, err)
		}
		rows, err := conn.Query(t.Context(), plan.Query{SQL: "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"})
		if must(t, err); len(rows) > 0 {
			t.Errorf("the session still holds %v", rows)
		}
	}
}

func TestPostgresURL(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Postgres)
	must(t, box.Run(t.Context(), "CREATE TABLE t (id int)"))
	const contract = "{table: t, columns: [id]}"
	conformanceCase{Want: map[string]string{"table_exists": "error: neither a server setting", "columns_present": "skip"}}.
		compare(t, "keepalives", check(t, through(t, box, addOption("keepalives", "1")), contract, assay.Options{}))

	u, err := url.Parse(box.URL)
	must(t, err)
	options := u.Query()
	password, _ := u.User.Password()
	for name, value := range map[string]string{"host": u.Hostname(), "port": u.Port(), "user": u.User.Username(), "password": password, "dbname": u.Path[1:]} {
		options.Set(name, value)
	}
	hostless := *box
	hostless.Source, err = engines.Open("postgres://?" + options.Encode())
	if must(t, err); !check(t, &hostless, contract, assay.Options{}).Passed() {
		t.Error("a URL of nothing but options should reach the table")
	}
}

func TestPostgresIdleSessionIsTagged(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Postgres)
	conn, err := through(t, box, addOption("application_name", box.Schema)).Source.Connect(t.Context(), runner.Session{Timeout: time.Minute, Concurrency: 1})
	must(t, err)
	defer conn.Close()
	_, err = conn.Query(t.Context(), plan.Query{SQL: "SELECT 1"})
	must(t, err)
	rows, err := box.Query(t.Context(), "SELECT pid FROM pg_stat_activity WHERE application_name = '"+box.Schema+"'")
	if must(t, err); len(rows) != 1 {
		t.Errorf("%d sessions have the name", len(rows))
	}
}
