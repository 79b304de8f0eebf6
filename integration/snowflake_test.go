package integration

import (
	"os"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/integration/standin/warehouse"
	"github.com/assay-sql/assay/plan"
)

func TestSnowflakeGoldenSQLParses(t *testing.T) {
	serverOf(t, harness.Snowflake)
	t.Parallel()
	golden, err := os.ReadFile("../compiler/testdata/snowflake.sql")
	must(t, err)
	parser, err := warehouse.StartPolyglot()
	if err != nil && os.Getenv("ASSAY_TEST_SNOWFLAKE") != "" {
		t.Skip(err)
	}
	must(t, err)
	defer parser.Close()
	for statement := range strings.SplitSeq(string(golden), ";\n\n") {
		if err := parser.Parse(statement); err != nil {
			t.Errorf("%v\n%s", err, statement)
		}
		if broken := strings.Replace(statement, "COUNT(", "COUNT((", 1); broken != statement && parser.Parse(broken) == nil {
			t.Errorf("the parser lets a stray bracket pass:\n%s", broken)
		}
	}
}

// TestSnowflakeIsStricterThanDuckDB holds the stand-in to refusing what DuckDB alone would let pass. On a real
// account it shows whether those beliefs about Snowflake are true.
func TestSnowflakeIsStricterThanDuckDB(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Snowflake)
	must(t, box.Run(t.Context(), "CREATE TABLE t (id INT, s VARCHAR, d DATE)", "INSERT INTO t VALUES (1, 'abc', '2026-01-01')"))
	for _, refused := range []string{
		`SELECT "id" FROM t`,
		`SELECT id FROM "t"`,
		`SELECT COUNT(*) AS rows FROM t`,
		`SELECT COUNT(*) FILTER (WHERE id > 0) FROM t`,
		`SELECT REGEXP_LIKE(s, '(?:abc)', 's') FROM t`,
		`SELECT DATE_PART(EPOCH_MICROSECOND, d) FROM t`,
		`SELECT 1; SELECT 2`,
	} {
		if _, err := box.Query(t.Context(), refused); err == nil {
			t.Errorf("%s was accepted", refused)
		}
	}
	rows, err := box.Query(t.Context(), `SELECT COUNT(*) FROM "T" WHERE "ID" = 1 AND NOT REGEXP_LIKE(s, 'b', 's') AND '\d' = 'd'`)
	if must(t, err); rows[0][0].Text != "1" {
		t.Errorf("got %v", rows)
	}
}

func TestSnowflakeDatabasesAndSchemas(t *testing.T) {
	t.Parallel()
	box, other := newSandbox(t, harness.Snowflake), newSandbox(t, harness.Snowflake)
	must(t, box.Run(t.Context(), "CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1), (2)"))
	must(t, other.Run(t.Context(), "CREATE TABLE t (code INT)", "INSERT INTO t VALUES (1)"))
	full := strings.ToLower(serverOf(t, harness.Snowflake).(*harness.SnowflakeServer).Database) + "." + other.Schema + ".t"
	report := check(t, box, `
{table: t, strict: true, columns: [id], expect: [references: {columns: id, table: `+full+`, to: code}]}
---
{table: `+full+`, strict: true, columns: [code], expect: [row_count: {max: 1}]}
---
{table: assay_no_such_database.s.gone, columns: [id]}`, assay.Options{})
	conformanceCase{Want: map[string]string{
		"references(id)": "fail failing_rows=1", "row_count": "pass rows=1",
		"gone/table_exists": "error: missing or not granted", "gone/columns_present": "skip",
	}}.compare(t, "planned", report)

	_, err := box.Query(t.Context(), "SELECT 1 FROM gone")
	if err == nil {
		t.Fatal("a missing table was read")
	}
	if fault := box.Source.Diagnose(err); fault == nil || fault.Kind != plan.Denied {
		t.Errorf("a missing table gave %v", err)
	}
}

// The stand-in shows every table's columns, so the test takes them out of the view.
func TestSnowflakeListsATableWithNoColumns(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Snowflake)
	must(t, box.Run(t.Context(), "CREATE TABLE bare (id INT)"))
	query, err := box.Source.Dialect().CatalogQuery(dialects.Lookup{})
	must(t, err)
	const view = "INFORMATION_SCHEMA.COLUMNS"
	rows, err := box.Query(t.Context(), strings.Replace(dialects.Layout(query), view, "(SELECT * FROM "+view+" WHERE table_name <> 'BARE')", 1))
	if must(t, err); len(rows) != 1 || rows[0][2].Text != "BARE" || !rows[0][5].Null {
		t.Errorf("got %v", rows)
	}
}

// This has never run on a live account, where the table would need an external volume.
func TestSnowflakeIcebergTypes(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Snowflake)
	if os.Getenv("ASSAY_TEST_SNOWFLAKE") != "" {
		t.Skip("the test has no external volume")
	}
	must(t, box.Run(t.Context(),
		"CREATE ICEBERG TABLE lake (i INT, l LONG, wide NUMBER(38,0), f FLOAT, d NUMBER(12,2), s STRING, b BINARY, u UUID, clock TIME, "+
			"wall TIMESTAMP_NTZ, instant TIMESTAMP_LTZ, fine TIMESTAMP_LTZ(9), ls ARRAY(LONG))",
		"CREATE TABLE plain (i NUMBER(10,0), l NUMBER(19,0), instant TIMESTAMP_LTZ(6))"))
	for _, c := range []struct{ table, types, want string }{
		{"lake", "i integer;l bigint;wide bigint;f real;d decimal(12,2);s string;b binary;u uuid;clock time;wall timestamp;instant timestamptz;ls array<bigint>", "pass"},
		{"lake", "i int;l long;wide integer;f double;s varchar(20);instant timestamptz(6);fine timestamptz_ns;ls list<long>", "pass"},
		{"lake", "i number(10,0);l decimal(19,0);s varchar(134217728);instant timestamp_ltz", "pass"},
		{"lake", "i bigint", "fail: not bigint"},
		{"lake", "l integer", "fail: wider than integer"},
		{"lake", "ls array<integer>", "fail: wider"},
		{"lake", "wall timestamptz", "fail"},
		{"lake", "instant timestamp", "fail"},
		{"lake", "instant timestamp_tz", "fail"},
		{"plain", "i integer", "fail"},
		{"plain", "l bigint", "fail"},
		{"plain", "instant timestamptz", "fail"},
	} {
		contract := "table: " + c.table + "\ncolumns:\n"
		for column := range strings.SplitSeq(c.types, ";") {
			name, spelling, _ := strings.Cut(column, " ")
			contract += "  - {name: " + name + ", type: '" + spelling + "'}\n"
		}
		conformanceCase{Want: map[string]string{"types_match": c.want}}.compare(t, c.table+": "+c.types, check(t, box, contract, assay.Options{}))
	}
}

// This has never run on a live account, where it needs the Enterprise Edition.
func TestSnowflakeRowAccessPolicy(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Snowflake)
	must(t, box.Run(t.Context(),
		"CREATE TABLE policed (id INT)", "INSERT INTO policed VALUES (1), (-1)", "CREATE TABLE free (id INT)", "INSERT INTO free VALUES (1), (-1)",
		"CREATE ROW ACCESS POLICY positive AS (n INT) RETURNS BOOLEAN -> n > 0", "ALTER TABLE policed ADD ROW ACCESS POLICY positive ON (id)",
		"CREATE VIEW over_policed AS SELECT id FROM policed"))
	testRowPolicy(t, box)
}
