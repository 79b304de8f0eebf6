package integration

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/dialects/clickhouse"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// clickHouseShop starts a server of its own, since the logins' grants and policies name their databases.
func clickHouseShop(t *testing.T, statements ...string) *harness.Sandbox {
	t.Helper()
	t.Parallel()
	server, _ := privateServer(t, harness.ClickHouse)
	box, err := server.CreateSchema(t.Context(), "shop")
	must(t, err)
	box.Engine = harness.ClickHouse
	must(t, box.Run(t.Context(), append([]string{"CREATE DATABASE shard_1", "CREATE DATABASE shard_2"}, statements...)...))
	return through(t, box, func(*url.URL) {})
}

func wantResult(t *testing.T, box *harness.Sandbox, contract, want string) {
	t.Helper()
	results := check(t, box, contract, assay.Options{}).Tables[0].Results
	if last := results[len(results)-1]; !meets(last, want) {
		t.Errorf("%s at %s: want %q, got %s", contract, box.URL, want, describe(last))
	}
}

func TestClickHouseRowPolicies(t *testing.T) {
	box := clickHouseShop(t)
	for _, name := range []string{"policed", "closed", "open", "free", "other", "shard_1.policed", "shard_2.policed"} {
		must(t, box.Run(t.Context(), "CREATE TABLE "+name+" (id Int64) ENGINE = MergeTree ORDER BY id", "INSERT INTO "+name+" VALUES (1), (-1)"))
	}
	must(t, box.Run(t.Context(),
		"CREATE TABLE policed_memory ENGINE = Memory AS SELECT * FROM free", "CREATE VIEW policed_view AS SELECT * FROM free",
		"CREATE VIEW over_policed AS SELECT * FROM policed", "CREATE VIEW scalar AS SELECT (SELECT min(id) FROM policed) AS id",
		"CREATE VIEW among AS SELECT * FROM free WHERE id IN (SELECT id FROM over_policed)",
		"CREATE TABLE merged AS free ENGINE = Merge(shop, '^(open|policed)$')", "CREATE VIEW over_merged AS SELECT * FROM merged",
		"CREATE VIEW in_table AS SELECT * FROM free WHERE id IN policed", "CREATE VIEW by_function AS SELECT * FROM merge(shop, '^policed$')",
		"CREATE TABLE sharded AS free ENGINE = Distributed(two_shards, '', policed)",
		"CREATE VIEW as_filtered DEFINER = filtered SQL SECURITY DEFINER AS SELECT * FROM policed",
		"CREATE VIEW as_admin DEFINER = admin SQL SECURITY DEFINER AS SELECT * FROM policed"))
	// The first login may list the policies, and the second may not.
	for _, user := range []string{"filtered", "filtered_reader"} {
		login := through(t, box, asUser(user))
		testRowPolicy(t, login, "closed", "policed_memory", "policed_view", "scalar", "among", "merged", "over_merged", "sharded", "as_filtered", "in_table", "by_function")
		for _, rule := range []string{
			"expression: id NOT IN policed OR id > 0", "expression: id NOT IN (shop.policed) OR id > 0",
			`sql: {query: "SELECT count() FROM merge('shop', '^poli.ed$') WHERE id < 0"}`, `sql: {query: "SELECT count() FROM merge('^policed$') WHERE id < 0"}`,
		} {
			wantResult(t, login, "table: free\nexpect:\n- "+rule, hiddenRows)
		}
		wantResult(t, login, `{table: free, expect: [expression: "id IN other AND id IN (SELECT id FROM merge('^other$'))"]}`, "pass")
		wantResult(t, login, "{table: open, "+positiveIDs, "fail failing_rows=1")
		wantResult(t, login, "{table: as_admin, "+positiveIDs, "fail failing_rows=1")
		wantResult(t, login, "{table: policed, strict: true, columns: [id]}", "pass")
	}
	for _, limit := range []string{"max_rows_to_read=1", "force_primary_key=1"} {
		limited := through(t, through(t, box, asUser("filtered")), withOptions(limit))
		wantResult(t, limited, "{table: policed, where: id < -5, "+positiveIDs, hiddenRows)
	}
	wantResult(t, box, "{table: policed, "+positiveIDs, "fail failing_rows=1")
	wantResult(t, box, "{table: as_filtered, "+positiveIDs, hiddenRows)
	// The catalog, the list of policies, and a scan of each table.
	wantQueries(t, box, 4, "{table: free, expect: [row_count: {min: 2}]}\n---\n{table: other, expect: [row_count: {min: 2}]}")
}

func TestClickHouseShardThatChanged(t *testing.T) {
	box := clickHouseShop(t,
		"CREATE TABLE shard_1.part (id Int64, x Int32) ENGINE = MergeTree ORDER BY id", "CREATE TABLE shard_2.part AS shard_1.part",
		"CREATE TABLE t AS shard_1.part ENGINE = Distributed(two_shards, '', part, id)",
		"CREATE VIEW v AS SELECT toString(x) AS x, count() AS n FROM t GROUP BY ALL")
	reader := through(t, box, asUser("filtered_reader"))
	wantResult(t, reader, "table: t", "pass")
	wantResult(t, reader, "table: v", "pass")
	must(t, box.Run(t.Context(), "ALTER TABLE shard_2.part MODIFY COLUMN x String"))
	wantResult(t, reader, "table: t", `error: "x" is declared as Int32, but read from String`)
	// This comes last, since the ClickHouse that is built from chDB may crash after a shard's error.
	must(t, box.Run(t.Context(), "ALTER TABLE shard_2.part DROP COLUMN x"))
	wantResult(t, reader, "table: t", "error: may have changed")
}

func TestClickHouseAsksForTheLatestWrites(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	const stale = "select_sequential_consistency=0&max_replica_delay_for_distributed_queries=0&fallback_to_stale_replicas_for_distributed_queries=1"
	for _, login := range []*harness.Sandbox{box, through(t, box, withOptions(stale))} {
		rows, err := login.Query(t.Context(), "SELECT value FROM system.settings WHERE name IN ('select_sequential_consistency', "+
			"'max_replica_delay_for_distributed_queries', 'fallback_to_stale_replicas_for_distributed_queries') ORDER BY name")
		if must(t, err); fmt.Sprint(rows) != "[[{0 false}] [{1 false}] [{1 false}]]" {
			t.Errorf("the settings are %v", rows)
		}
	}
}

func TestClickHouseWritesThatHaveNotArrived(t *testing.T) {
	box := clickHouseShop(t,
		"CREATE TABLE plain (id Int64) ENGINE = MergeTree ORDER BY id", "CREATE TABLE shard_1.part AS plain", "CREATE TABLE shard_2.part AS plain",
		"CREATE TABLE sharded AS plain ENGINE = Distributed(two_shards, '', part, id)",
		"CREATE TABLE lone (id Int64) ENGINE = ReplicatedMergeTree('/lone', 'a') ORDER BY id",
		"CREATE TABLE first (id Int64) ENGINE = ReplicatedMergeTree('/pair', 'a') ORDER BY id",
		"CREATE TABLE second (id Int64) ENGINE = ReplicatedMergeTree('/pair', 'b') ORDER BY id", "SYSTEM STOP FETCHES second",
		"CREATE VIEW over_second AS SELECT * FROM second", "CREATE MATERIALIZED VIEW into_second TO second AS SELECT * FROM plain",
		"CREATE TABLE any_replica AS plain ENGINE = Distributed(two_shards, shop, second)")
	// The ClickHouse that is built from chDB cannot replicate, so there the replicas are cut off and take no write.
	if err := box.Run(t.Context(), "INSERT INTO first SETTINGS insert_keeper_max_retries = 0 VALUES (-1)"); err != nil && !strings.Contains(err.Error(), "readonly mode") {
		t.Fatal(err)
	}
	reader, narrow := through(t, box, asUser("reader")), through(t, box, asUser("filtered_reader"))
	wantResult(t, reader, "{table: second, "+positiveIDs, "error: this replica is behind")
	wantResult(t, reader, "{table: second, columns: [id]}", "pass")
	wantResult(t, reader, "{table: lone, "+positiveIDs, "pass")
	wantResult(t, reader, "{table: any_replica, "+positiveIDs, "error: cannot rule out a replica that lags")
	for _, table := range []string{"second", "over_second", "into_second"} {
		wantResult(t, narrow, "{table: "+table+", "+positiveIDs, "error: SELECT ON system.replicas")
	}
	for _, table := range []string{"plain", "sharded"} {
		wantResult(t, narrow, "{table: "+table+", "+positiveIDs, "pass")
	}

	must(t, box.Run(t.Context(), "SYSTEM STOP DISTRIBUTED SENDS sharded", "INSERT INTO sharded SETTINGS prefer_localhost_replica = 0 VALUES (-1)"))
	wantResult(t, reader, "{table: sharded, "+positiveIDs, "error: still wait to be sent")
	must(t, box.Run(t.Context(), "SYSTEM START DISTRIBUTED SENDS sharded", "SYSTEM FLUSH DISTRIBUTED sharded"))
	wantResult(t, reader, "{table: sharded, "+positiveIDs, "fail failing_rows=1")
}

// No server here has replicas that work, or a SharedMergeTree. So a table takes the place of system.replicas, and
// changes after the first look at it.
func TestClickHouseJudgesAReplica(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, harness.ClickHouse)
	const idle = "2 AS total_replicas, 0 AS is_readonly, 0 AS is_session_expired, '' AS zookeeper_exception, 8 AS log_pointer, 7 AS log_max_index, " +
		"0 AS queue_size, 0 AS inserts_in_queue, 0 AS merges_in_queue, 0 AS part_mutations_in_queue, now() - 60 AS queue_oldest_time, " +
		"now() - 60 AS inserts_oldest_time, 'd' AS database, 't' AS table"
	const fetching = "1 AS queue_size, 1 AS inserts_in_queue"
	for _, c := range []struct {
		name, first, later string
		isCurrent          bool
	}{
		{"merging", "1 AS queue_size, 1 AS merges_in_queue", "1 AS is_readonly", true},
		{"done after a while", fetching, "0 AS queue_size", true},
		{"busy with later inserts", fetching, fetching + ", 20 AS log_max_index, now() + 60 AS inserts_oldest_time", true},
		{"stuck on an insert", fetching, fetching, false},
		{"stuck on replacing a partition", "1 AS queue_size", "1 AS queue_size", false},
		{"yet to read the log", "7 AS log_pointer", "7 AS log_pointer", false},
		{"without Keeper", "'lost' AS zookeeper_exception", "'lost' AS zookeeper_exception", false},
	} {
		state := c.first
		ask := func(query string) (answer [][]string, err error) {
			replicas := "(SELECT * REPLACE (" + state + ") FROM (SELECT " + idle + "))"
			query, state = strings.NewReplacer("system.replicas", replicas, "sleep(", "abs(").Replace(dialects.Layout(query)), c.later
			err = box.Read(func(db *sql.DB) error {
				rows, err := runner.QueryDatabase(t.Context(), db, query)
				for _, row := range rows {
					answer = append(answer, nil)
					for _, value := range row {
						answer[len(answer)-1] = append(answer[len(answer)-1], value.Text)
					}
				}
				return err
			})
			return answer, err
		}
		table := &schema.Table{Name: schema.Name{Schema: "d", Table: "t"}, Engine: "ReplicatedMergeTree"}
		err := clickhouse.Dialect{AcceptsPolicies: true}.ConfirmRows(ask, dialects.Read{Tables: []*schema.Table{table}})
		if c.isCurrent && err != nil || !c.isCurrent && !errors.Is(err, dialects.ErrBehind) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
	shared := dialects.Read{Tables: []*schema.Table{{Engine: "SharedMergeTree"}}}
	for _, isStuck := range []bool{false, true} {
		if err := (clickhouse.Dialect{AcceptsPolicies: true, ReadsStaleParts: isStuck}).ConfirmRows(nil, shared); errors.Is(err, dialects.ErrBehind) != isStuck {
			t.Errorf("a shared table, with a login that is stuck: %t: got %v", isStuck, err)
		}
	}
}

func TestClickHouseDataLakeCatalog(t *testing.T) {
	box := clickHouseShop(t, "CREATE TABLE writer (id Int64, note Nullable(String)) ENGINE = IcebergLocal('"+harness.ClickHouseLake+"')")
	db, err := sql.Open("clickhouse", box.URL+"?allow_insert_into_iceberg=1&allow_database_iceberg=1")
	must(t, err)
	defer db.Close()
	for _, statement := range []string{
		"INSERT INTO writer VALUES (1, 'a'), (-1, NULL)",
		"CREATE DATABASE lake ENGINE = DataLakeCatalog('http://127.0.0.1:8123/v1') SETTINGS catalog_type = 'rest', warehouse = 'w', vended_credentials = 0",
	} {
		_, err := db.ExecContext(t.Context(), statement)
		must(t, err)
	}
	const columns = "strict: true, columns: [{name: id, type: bigint, nullable: false}, {name: note, type: string, nullable: true}], "
	reader := through(t, box, asUser("filtered_reader"))
	for _, login := range []*harness.Sandbox{box, reader, through(t, box, addOption("show_data_lake_catalogs_in_system_tables", "1"))} {
		for _, name := range []string{`lake."sales.orders"`, "lake.sales*"} {
			conformanceCase{Want: map[string]string{"range(id)": "fail failing_rows=1 rows=2"}}.
				compare(t, name, check(t, login, "{table: '"+name+"', "+columns+positiveIDs, assay.Options{}))
		}
		wantResult(t, login, `table: 'lake."sales.refunds"'`, "fail: no table")
		wantResult(t, login, "table: nowhere.*", "fail: no table")
	}
	wantResult(t, through(t, reader, func(u *url.URL) { u.Path = "/lake" }), `{table: '"sales.orders"', `+positiveIDs, "fail failing_rows=1")
	// No run has the server list a lake that it does not name.
	wantResult(t, box, "{table: writer, expect: [sql: {query: SELECT COUNT(*) FROM system.tables WHERE database = 'lake'}]}", "pass")
}
