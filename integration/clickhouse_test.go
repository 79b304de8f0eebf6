package integration

import (
	"crypto/tls"
	"encoding/pem"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
)

// withLateDuplicate makes a table whose one duplicate lies in its last rows, where a scan cut short does not reach.
func withLateDuplicate(t *testing.T) *harness.Sandbox {
	t.Helper()
	ownServer(t, harness.ClickHouse)
	box := newSandbox(t, harness.ClickHouse)
	must(t, box.Run(t.Context(), "CREATE TABLE t ENGINE = MergeTree ORDER BY id AS SELECT least(number, 299998) AS id FROM numbers(300000)"))
	return box
}

const lateDuplicate = "{table: t, expect: [primary_key: id, aggregate: {function: count_distinct, column: id, min: 299999, max: 299999}]}"

func wantLateDuplicate(t *testing.T, box *harness.Sandbox) {
	t.Helper()
	for name, box := range plans(box, lateDuplicate) {
		report := check(t, box, lateDuplicate, assay.Options{})
		conformanceCase{Want: map[string]string{"primary_key": "fail duplicate_keys=1 duplicate_rows=1"}}.compare(t, name, report)
	}
}

func asUser(name string) func(*url.URL) {
	return func(u *url.URL) { u.User = url.UserPassword(name, harness.Password) }
}

func withOptions(query string) func(*url.URL) { return func(u *url.URL) { u.RawQuery = query } }

func overHTTP(t *testing.T, box *harness.Sandbox) *harness.Sandbox {
	t.Helper()
	address, err := serverOf(t, harness.ClickHouse).(*harness.ClickHouseServer).Address(t.Context(), "8123/tcp")
	must(t, err)
	return through(t, box, func(u *url.URL) { u.Scheme, u.Host = "clickhouse+http", address })
}

func TestClickHouseOverHTTP(t *testing.T) {
	t.Parallel()
	box := overHTTP(t, withLateDuplicate(t))
	wantLateDuplicate(t, box)
	wantLateDuplicate(t, through(t, box, asUser("reader")))
	wantFault(t, check(t, box, "{table: t, expect: [expression: nonsense(id)]}", assay.Options{}), plan.Rejected)
	testTimeOut(t, box)
	// This login may set no time limit, so only the client's KILL QUERY ends the query.
	testSignal(t, through(t, box, asUser("reader")), syscall.SIGINT)
}

// TestClickHouseOverTLS ends the TLS in a proxy, so it tests the client's side: the handshake and whom it trusts.
func TestClickHouseOverTLS(t *testing.T) {
	t.Parallel()
	native := withLateDuplicate(t)
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}), 0o600))
	for _, box := range []*harness.Sandbox{native, overHTTP(t, native)} {
		untrusting := through(t, box, func(u *url.URL) {
			target := u.Host
			proxy := harness.StartProxy(tls.NewListener(listen(t), &tls.Config{Certificates: issuer.TLS.Certificates}), func() string { return target })
			t.Cleanup(proxy.Close)
			u.Host, u.RawQuery = proxy.Address(), "secure=true"
		})
		wantLateDuplicate(t, through(t, untrusting, withOptions("secure=true&ca_file="+authority)))
		wantFault(t, check(t, untrusting, lateDuplicate, assay.Options{}), plan.SignIn)
	}
}

func TestClickHouseSettingsCannotProduceAPass(t *testing.T) {
	t.Parallel()
	box := withLateDuplicate(t)
	wantLateDuplicate(t, through(t, box, asUser("reader")))
	for _, settings := range []string{
		"count_distinct_implementation=uniq", "use_query_cache=1", "final=1", "limit=1", "offset=1",
		"max_rows_to_group_by=10&group_by_overflow_mode=any", "max_rows_to_group_by=10&group_by_overflow_mode=break",
		"max_rows_to_read=20000&read_overflow_mode=break", "max_result_rows=1&result_overflow_mode=break&max_block_size=1",
		"additional_table_filters=" + url.QueryEscape("{'t':'id<5'}"),
	} {
		for name, box := range plans(through(t, box, withOptions(settings)), lateDuplicate) {
			results := check(t, box, lateDuplicate, assay.Options{}).Tables[0].Results
			for _, result := range results {
				if result.Kind == "primary_key" && result.Status == plan.Pass || result.Kind != "primary_key" && result.Status == plan.Fail {
					t.Errorf("%s, %s: %s", settings, name, describe(result))
				}
			}
		}
	}
	// Where the setting can be put right, the limit behind it becomes an error. Where not, the login is refused.
	wantFault(t, check(t, through(t, box, asUser("sloppy")), lateDuplicate, assay.Options{}), plan.Rejected)
	report := check(t, through(t, box, asUser("sloppy_reader")), lateDuplicate, assay.Options{})
	if wantFault(t, report, plan.SignIn); !strings.Contains(report.Tables[0].Results[0].Reason, "read_overflow_mode = break") {
		t.Errorf("the reason does not name the setting: %s", describe(report.Tables[0].Results[0]))
	}
}

// Each table holds one bad value, which the setting would hide.
func TestClickHouseSettingsCannotHideARow(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	const fails = "fail failing_rows=1"
	for _, c := range []struct {
		settings, keys, want string
		setup                []string
	}{
		{"enable_parallel_replicas=1&parallel_replicas_mode=sampling_key&parallel_replicas_count=3&parallel_replica_offset=1", "", fails, []string{
			"CREATE OR REPLACE TABLE t (id UInt8, v Int64) ENGINE = MergeTree ORDER BY id SAMPLE BY id",
			"INSERT INTO t VALUES (0, -1), (128, 1)",
		}},
		{"apply_patch_parts=0", "", fails, []string{
			"CREATE OR REPLACE TABLE t (id UInt8, v Int64) ENGINE = MergeTree ORDER BY id SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1",
			"INSERT INTO t VALUES (0, 1)", "UPDATE t SET v = -1 WHERE id = 0",
		}},
		{"optimize_using_constraints=1&convert_query_to_cnf=1", "where: v < 0,", fails, []string{
			"CREATE OR REPLACE TABLE t (v Int64, CONSTRAINT positive ASSUME v >= 0) ENGINE = MergeTree ORDER BY tuple()", "INSERT INTO t VALUES (-1)",
		}},
		{"use_skip_indexes_if_final=1&use_skip_indexes_if_final_exact_mode=0", "final: true, where: v < 0,", fails, []string{
			"CREATE OR REPLACE TABLE t (id UInt8, v Int64, INDEX by_v v TYPE minmax) ENGINE = ReplacingMergeTree ORDER BY id", "SYSTEM STOP MERGES t",
			"INSERT INTO t VALUES (0, -1), (1, -1)", "INSERT INTO t VALUES (0, 1)",
		}},
		{"input_format_allow_errors_num=5&input_format_allow_errors_ratio=1", "", "error: code 117", []string{
			"INSERT INTO FUNCTION file('" + box.Schema + ".csv', LineAsString) VALUES ('1'), ('minus one'), ('2')",
			"DROP TABLE t", "CREATE TABLE t (v Int64) AS file('" + box.Schema + ".csv', CSV, 'v Int64')",
		}},
	} {
		must(t, box.Run(t.Context(), c.setup...))
		report := check(t, through(t, box, withOptions(c.settings)), "{table: t, "+c.keys+" expect: [range: {column: v, min: 0}]}", assay.Options{})
		conformanceCase{Want: map[string]string{"range(v)": c.want}}.compare(t, c.settings, report)
	}
}

// The ClickHouse that is built from chDB may crash after the query that finds a shard missing.
func TestClickHouseKeyOnTwoShards(t *testing.T) {
	t.Parallel()
	_, box := privateServer(t, harness.ClickHouse)
	for _, shard := range []string{"shard_1", "shard_2"} {
		must(t, box.Run(t.Context(), "CREATE DATABASE IF NOT EXISTS "+shard,
			"CREATE OR REPLACE TABLE "+shard+".part (id Int64, boss Int64) ENGINE = MergeTree ORDER BY id"))
	}
	// Key 1 is on both shards, against the sharding key, and each shard refers to a row of the other.
	must(t, box.Run(t.Context(), "INSERT INTO shard_1.part VALUES (1, 3), (2, 3)", "INSERT INTO shard_2.part VALUES (1, 2), (3, 2)",
		"CREATE TABLE t (id Int64, boss Int64) ENGINE = Distributed(two_shards, '', part, id)"))
	const contract = "{table: t, expect: [primary_key: id, row_count: {min: 4, max: 4}, references: {columns: boss, table: t, to: id}]}"
	for _, settings := range []string{"", "optimize_skip_unused_shards=1", "distributed_group_by_no_merge=1"} {
		for name, box := range plans(through(t, box, withOptions(settings)), contract) {
			report := check(t, box, contract, assay.Options{})
			conformanceCase{Want: map[string]string{"primary_key": "fail duplicate_keys=1 duplicate_rows=1"}}.compare(t, name+" "+settings, report)
		}
	}
	must(t, box.Run(t.Context(), "DROP TABLE shard_2.part"))
	if check(t, through(t, box, withOptions("skip_unavailable_shards=1")), "{table: t, expect: [primary_key: id]}", assay.Options{}).Passed() {
		t.Error("the key passed with a shard missing")
	}
}

func TestClickHouseSplitsAKeyThatDoesNotFit(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	must(t, box.Run(t.Context(), "CREATE TABLE t ENGINE = MergeTree ORDER BY tuple() AS SELECT hex(MD5(toString(number % 999997))) AS id FROM numbers(1000000)"))
	const contract = "{table: t, expect: [primary_key: id, row_count: {min: 1000000}]}"
	tight := through(t, box, withOptions("max_memory_usage=40000000&max_bytes_ratio_before_external_group_by=0"))
	for _, plain := range []bool{false, true} {
		report, queries := sent(t, tight, contract, assay.Options{Options: compiler.Options{Plain: plain}})
		conformanceCase{Want: map[string]string{"primary_key": "fail duplicate_keys=3 duplicate_rows=3"}}.compare(t, "tight", report)
		if !strings.Contains(strings.Join(queries, ""), "Part 4 of") {
			t.Errorf("the key was not split, with plain %t", plain)
		}
	}
	wantFault(t, check(t, tight, "{table: t, expect: [aggregate: {function: count_distinct, column: id, min: 1}]}", assay.Options{}), plan.OutOfMemory)
}

func TestClickHouseGrants(t *testing.T) {
	t.Parallel()
	ownServer(t, harness.ClickHouse)
	box := newSandbox(t, harness.ClickHouse)
	must(t, box.Run(t.Context(), "CREATE DATABASE IF NOT EXISTS guarded",
		"CREATE OR REPLACE TABLE guarded.t (id Int64, secret String) ENGINE = Memory", "CREATE OR REPLACE TABLE guarded.locked (id Int64) ENGINE = Memory"))
	partial := through(t, box, func(u *url.URL) { asUser("partial")(u); u.Path = "/guarded" })
	report := check(t, partial, `
{table: t, strict: true, columns: [id], expect: [primary_key: id, expression: secret = '']}
---
{table: locked, expect: [not_null: id, row_count: {min: 0}]}
`, assay.Options{})
	conformanceCase{Want: map[string]string{
		"no_unexpected_columns": "error: only some columns", "primary_key": "pass", "expression": "error: may not read",
		"not_null(id)": "error: may not read", "row_count": "error: may not read",
	}}.compare(t, "partial", report)

	const strict = "{table: derived, strict: true, columns: [id]}"
	for _, kind := range []string{"MATERIALIZED", "ALIAS", "EPHEMERAL"} {
		must(t, box.Run(t.Context(), "CREATE OR REPLACE TABLE guarded.derived (id Int64, secret Int64 "+kind+" 1) ENGINE = MergeTree ORDER BY id"))
		conformanceCase{Want: map[string]string{"no_unexpected_columns": "error: only some columns"}}.compare(t, kind, check(t, partial, strict, assay.Options{}))
	}
	// This comment looks like one more column in the DDL, so even a login that sees them all is put to the proof.
	must(t, box.Run(t.Context(), "CREATE TABLE derived (id AggregateFunction(sum, Int64) COMMENT ', `') ENGINE = Memory"))
	for _, whole := range []*harness.Sandbox{box, overHTTP(t, box)} {
		report, queries := sent(t, through(t, whole, asUser("reader")), strict, assay.Options{})
		if !report.Passed() || !strings.Contains(strings.Join(queries, ""), "DESCRIBE TABLE") {
			t.Errorf("a read-only login should pass by the proof: %v", queries)
		}
	}
}

// Each statement is first seen to work without assay's settings, so that only those can be why it is refused.
func TestClickHouseSQLCannotWrite(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	must(t, box.Create(t.Context(), parseTable("t(id bigint)", nil)))
	const readOnly = "ClickHouse code 164"
	for _, statement := range []string{
		"INSERT INTO t VALUES (1)", "WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM x", "ALTER TABLE t DELETE WHERE id = 2",
		"CREATE OR REPLACE TABLE u (id Int64) ENGINE = Memory", "SELECT 0 SETTINGS readonly = 0",
	} {
		must(t, box.Run(t.Context(), statement))
		if _, err := box.Query(t.Context(), statement); err == nil || box.Source.Diagnose(err).Code != readOnly {
			t.Errorf("%s: want %s, got %v", statement, readOnly, err)
		}
	}

	// This is a query that has an effect outside the server: a request, to the server itself.
	const request = "SELECT COUNT(*) FROM url('http://127.0.0.1:8123/ping', LineAsString)"
	must(t, box.Run(t.Context(), request))
	const settings = "SELECT 0 SETTINGS readonly = 0"
	must(t, box.Run(t.Context(), "SELECT ("+settings+")"))
	for query, want := range map[string]string{request: "error: " + readOnly, settings: "error: invalid SQL", "SELECT COUNT(*) - 2 FROM t": "pass"} {
		report := check(t, box, "{table: t, expect: [sql: {query: "+yamlText(query)+"}]}", assay.Options{})
		conformanceCase{Want: map[string]string{"sql": want}}.compare(t, query, report)
	}
}

func TestClickHouseSessionIsTagged(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	for _, box := range []*harness.Sandbox{box, through(t, box, addOption("readonly", "1"))} {
		rows, err := box.Query(t.Context(), "SELECT getSetting('log_comment'), getSetting('readonly'), getSetting('max_execution_time')")
		must(t, err)
		if got := rows[0][0].Text + " " + rows[0][1].Text + " " + rows[0][2].Text; got != "assay 1 600" {
			t.Errorf("the session is %q", got)
		}
	}
}
