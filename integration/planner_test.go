package integration

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
)

// TestPlanner gives the planner a table that is large enough to plan for, with three repeated keys, and holds it to
// the strategy that each engine was measured to be quickest with.
func TestPlanner(t *testing.T) {
	const contract = `
table: t
expect:
  - unique: id
  - unique: digest
  - unique: scattered
  - unique: [kind, id]
  - pattern: {column: kind, regex: '^(a|bb)$'}
  - pattern: {column: digest, regex: '^[0-9a-f]{32}$'}
  - references: {columns: parent_id, table: parent, to: id}
`
	const repeats = "fail duplicate_keys=3 duplicate_rows=3"
	want := map[string]string{
		"unique(id)": repeats, "unique(digest)": repeats, "unique(scattered)": repeats, "unique(kind, id)": repeats,
		"pattern(kind)": "fail failing_rows=20001 rows=60003", "references(parent_id)": "fail failing_rows=600 rows=60003",
	}
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		strategies, listed := plannedStrategies[engine]
		if !listed {
			t.Fatal("plannedStrategies does not say what this engine should do")
		}
		box := newSandbox(t, engine)
		g := generatorOf(t, box)
		must(t, box.Create(t.Context(), parseTable("t(id bigint, digest string, scattered bigint, kind string, parent_id bigint)", nil)))
		must(t, box.Create(t.Context(), parseTable("parent(id bigint)", nil)))
		const id = "(n % 60000)"
		must(t, box.Run(t.Context(),
			"INSERT INTO t SELECT "+id+", "+fmt.Sprintf(g.Digest, id)+", "+fmt.Sprintf(g.Random, id)+
				", CASE n % 3 WHEN 0 THEN 'a' WHEN 1 THEN 'bb' ELSE 'A' END, n % 100 FROM "+fmt.Sprintf(g.Numbers, 60_003),
			"INSERT INTO parent SELECT n % 99 FROM "+fmt.Sprintf(g.Numbers, 200)))
		analyze(t, box, "t")
		report := checkUnrefused(t, box, contract, assay.Options{})
		conformanceCase{Want: want}.compare(t, "planned", report)
		for i, result := range report.Tables[0].Results[1:] {
			if !strings.Contains(result.SQL, strategies[i]) {
				t.Errorf("want %s, got %s", strategies[i], describe(result))
			}
		}
	})
}

const grouped, sorted = "HAVING COUNT(*) > 1", "SQL_BIG_RESULT"

// plannedStrategies holds part of the SQL of each of TestPlanner's expectations.
var plannedStrategies = map[*harness.Engine][7]string{
	harness.DuckDB:     {"Bitmap", "Hash screen", "Distinct count", "Hash screen", "Once for each", `regexp_matches("digest"`, "By an inner join"},
	harness.ClickHouse: {"ADD PROJECTION", "Hash screen", "Distinct count", "Hash screen", "Once for each", `match("digest"`, "GLOBAL IN"},
	harness.Postgres:   {"Bit words", "Hash screen", "Distinct count", "Hash screen", "Once for each", "rtrim(", "NOT EXISTS"},
	harness.MySQL:      {sorted, sorted, sorted, sorted, "REGEXP", "REGEXP", "NOT EXISTS"},
	harness.MariaDB:    {sorted, sorted, sorted, sorted, "REGEXP", "REGEXP", "NOT EXISTS"},
	harness.Trino:      {grouped, grouped, grouped, grouped, "regexp_like", "regexp_like", "NOT EXISTS"},
	harness.Snowflake:  {grouped, grouped, grouped, grouped, "REGEXP_LIKE", "REGEXP_LIKE", "NOT EXISTS"},
}

// generatorOf makes do with standard SQL on an engine that the benchmark leaves out.
func generatorOf(t *testing.T, box *harness.Sandbox) *harness.Generator {
	if box.Engine.Generator != nil {
		return box.Engine.Generator
	}
	digits := parseTable("digits(d bigint)", nil)
	for d := range 250 {
		digits.Rows = append(digits.Rows, []*string{new(fmt.Sprint(d))})
	}
	must(t, box.Create(t.Context(), digits))
	return &harness.Generator{
		Numbers: "(SELECT a.d * 250 + b.d AS n FROM digits AS a, digits AS b WHERE a.d * 250 + b.d < %d) AS numbers",
		Digest:  "MD5(CAST(%s AS VARCHAR))", Random: "%s * 2654435761",
	}
}

// TestClickHouseAdviceIsTaken runs what the plan suggests, and has the server insist on using it.
func TestClickHouseAdviceIsTaken(t *testing.T) {
	t.Parallel()
	const contract = "{table: t, expect: [unique: id]}"
	box := newSandbox(t, harness.ClickHouse)
	for _, idType := range []string{"Int64", "Nullable(Int32)"} {
		must(t, box.Run(t.Context(), "CREATE OR REPLACE TABLE t (id "+idType+") ENGINE = MergeTree ORDER BY tuple() AS SELECT number FROM numbers(60000)"))
		query := check(t, box, contract, assay.Options{}).Tables[0].Results[1].SQL
		for line := range strings.Lines(query) {
			if advice, ok := strings.CutPrefix(strings.TrimSpace(line), "--   "); ok {
				must(t, box.Run(t.Context(), strings.TrimSuffix(advice, ";")+" SETTINGS mutations_sync = 1"))
			}
		}
		must(t, box.Run(t.Context(), query+"\nSETTINGS force_optimize_projection = 1", "INSERT INTO t VALUES (7)"))
		conformanceCase{Want: map[string]string{"unique(id)": "fail duplicate_keys=1"}}.compare(t, idType, check(t, box, contract, assay.Options{}))
	}
}

// TestPostgresEstimates sizes up a partitioned table that was never analysed, while another one is locked.
func TestPostgresEstimates(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.Postgres)
	if box.Run(t.Context(), "SELECT pg_stat_force_next_flush()") != nil {
		t.Skip("before version 15 the running count of rows arrives when it will")
	}
	must(t, box.Run(t.Context(),
		"CREATE TABLE locked (id bigint) PARTITION BY HASH (id)", "CREATE TABLE t (id bigint) PARTITION BY HASH (id)",
		"CREATE TABLE part PARTITION OF t FOR VALUES WITH (MODULUS 1, REMAINDER 0)",
		"INSERT INTO t SELECT generate_series(1, 60000); SELECT pg_stat_force_next_flush()"))
	must(t, box.Read(func(db *sql.DB) error {
		tx, err := db.BeginTx(t.Context(), nil)
		must(t, err)
		_, err = tx.ExecContext(t.Context(), "LOCK TABLE locked")
		must(t, err)
		report := check(t, box, "{table: t*, expect: [primary_key: id]}", assay.Options{Timeout: 20 * time.Second})
		results := report.Tables[0].Results
		if last := results[len(results)-1]; !report.Passed() || !strings.Contains(last.SQL, "Bit words, since about 60000 rows") {
			t.Errorf("want a pass by bit words, got %s", describe(last))
		}
		return tx.Rollback()
	}))
}
