package integration

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
)

// partitioning is how an engine keeps a table by day, and tells which days a query would read.
type partitioning struct {
	// create makes the table t from a list of columns.
	create []string
	// explain goes before a query.
	explain string
	// readsOldRows is true of the plan for a query that reads the first day.
	readsOldRows func(plan string) bool
}

func mentions(text string) func(string) bool {
	return func(plan string) bool { return strings.Contains(plan, text) }
}

const mySQLPartitions = "CREATE TABLE t (id bigint NOT NULL, kind varchar(9), parent_id bigint, day date) PARTITION BY RANGE COLUMNS (day) " +
	"(PARTITION old_rows VALUES LESS THAN ('2026-01-01'), PARTITION new_rows VALUES LESS THAN (MAXVALUE))"

var duckDBScan = regexp.MustCompile(`(?s)"Table": "[^"]*\.t".*?\}`)

var partitionings = map[*harness.Engine]partitioning{
	harness.Postgres: {[]string{
		"CREATE TABLE t (id bigint NOT NULL, kind text, parent_id bigint, day date) PARTITION BY RANGE (day)",
		"CREATE TABLE old_rows PARTITION OF t FOR VALUES FROM (MINVALUE) TO ('2026-01-01')",
		"CREATE TABLE new_rows PARTITION OF t FOR VALUES FROM ('2026-01-01') TO (MAXVALUE)",
	}, "EXPLAIN", mentions("old_rows")},
	harness.MySQL:   {[]string{mySQLPartitions}, "EXPLAIN FORMAT=TRADITIONAL", mentions("old_rows")},
	harness.MariaDB: {[]string{mySQLPartitions}, "EXPLAIN PARTITIONS", mentions("old_rows")},
	harness.ClickHouse: {
		[]string{"CREATE TABLE t (id Int64, kind Nullable(String), parent_id Nullable(Int64), day Date) ENGINE = MergeTree PARTITION BY day ORDER BY tuple()"},
		"EXPLAIN ESTIMATE", regexp.MustCompile(`(?m)\tt\t[2-9]`).MatchString, // the number of parts
	},
	harness.Trino: {
		[]string{"CREATE TABLE t (id bigint, kind varchar, parent_id bigint, day date) WITH (partitioned_by = ARRAY['day'])"},
		"EXPLAIN", mentions("2025-12-31"),
	},
	// DuckDB has no partitions, but skips blocks of rows by a filter that reaches the scan.
	harness.DuckDB: {[]string{"CREATE TABLE t (id bigint NOT NULL, kind varchar, parent_id bigint, day date)"}, "EXPLAIN (FORMAT JSON)", func(plan string) bool {
		scans := duckDBScan.FindAllString(plan, -1)
		return strings.Count(strings.Join(scans, ""), "2026-01-0") < len(scans)
	}},
}

// TestFiltersPrune reads the engine's own plan for every query that is sent, probes too.
func TestFiltersPrune(t *testing.T) {
	skipIfShort(t)
	rules := []string{
		"not_null: id", "not_null: kind", "primary_key: id", "unique: [kind, id]", "row_count: {min: 1}", "range: {column: id, min: 0}",
		"pattern: {column: kind, regex: '^(a|bb)$'}", "references: {column: parent_id, table: parent, to: id}",
		"aggregate: {function: sum, column: id, min: 0}", "aggregate: {function: count_distinct, column: kind, max: 2}",
		"freshness: {column: day, max_age: 1000w}", "count: {of: nulls, column: kind, max: 0}", "count: {of: duplicates, columns: id, max: 0}",
	}
	const filter, other = "where: day >= DATE '2026-01-01'", "where: day = DATE '2026-01-02'"
	list := func(beside string) string { return "{" + strings.Join(rules, beside+"}, {") + beside + "}" }
	contracts := map[string]string{
		"each rule's filter":    "{table: t, expect: [" + list(", "+filter) + "]}",
		"the contract's filter": "{table: t, " + filter + ", expect: [" + list("") + "]}",
		"two filters":           "{table: t, expect: [{not_null: kind, " + filter + "}, {not_null: parent_id, " + other + "}]}",
	}
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		if engine == harness.Snowflake {
			t.Skip("the stand-in has no partitions, and no plan of Snowflake's")
		}
		box, layout := partitionedSandbox(t, engine)
		readsOldRows := func(query string) bool {
			rows, err := box.Query(t.Context(), layout.explain+" "+query)
			must(t, err)
			var plan strings.Builder
			for _, row := range rows {
				for _, value := range row {
					plan.WriteString(value.Text + "\t")
				}
				plan.WriteString("\n")
			}
			return layout.readsOldRows(plan.String())
		}
		if !readsOldRows("SELECT COUNT(DISTINCT kind) FROM t") {
			t.Fatal("the test cannot tell a scan of the whole table")
		}
		for name, contract := range contracts {
			for planName, box := range plans(box, contract) {
				report, queries := sent(t, box, contract, atNow)
				conformanceCase{Want: map[string]string{"not_null(kind)": "pass rows=60000"}}.compare(t, planName, report)
				for _, query := range queries {
					if isScan(query) && readsOldRows(query) {
						t.Errorf("%s, %s: every partition is read by\n%s", name, planName, query)
					}
				}
			}
		}

		// What the catalog proves must not bring the other partitions back.
		if engine == harness.ClickHouse || engine == harness.DuckDB || engine == harness.MySQL {
			_, queries := sent(t, box, "{table: t, expect: [not_null: id, {range: {column: id, min: 0}, "+filter+"}]}", assay.Options{})
			for _, query := range queries {
				if strings.Contains(query, "range(id)") && readsOldRows(query) {
					t.Errorf("every partition is read by\n%s", query)
				}
			}
		}
	})
}

func isScan(query string) bool {
	return strings.HasPrefix(query, "-- t: ") && !strings.Contains(query, "reads no row")
}

// partitionedSandbox holds 60,000 good rows on one day, and as many bad ones on an earlier day.
func partitionedSandbox(t *testing.T, engine *harness.Engine) (*harness.Sandbox, partitioning) {
	layout, listed := partitionings[engine]
	if !listed {
		t.Fatal("partitionings does not say how this engine keeps a table by day")
	}
	var box *harness.Sandbox
	if engine == harness.Trino {
		ownServer(t, engine)
		box = trinoSandbox(t, serverOf(t, engine).(*harness.TrinoServer), "hive")
	} else {
		box = newSandbox(t, engine)
	}
	numbers := fmt.Sprintf(engine.Generator.Numbers, 60_000)
	must(t, box.Run(t.Context(), layout.create...))
	must(t, box.Run(t.Context(),
		"INSERT INTO t SELECT -1, CASE WHEN n % 2 = 0 THEN 'z' END, n, DATE '2025-12-31' FROM "+numbers,
		"INSERT INTO t SELECT n, 'a', 1, DATE '2026-01-02' FROM "+numbers))
	must(t, box.Create(t.Context(), parseTable("parent(id bigint)", [][]*string{{new("1")}})))
	analyze(t, box, "t")
	return box, layout
}
