package clickhouse

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	driver "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// exactSettings are those under which answers are whole and exact. With any other value the server may cut a scan
// short, leave rows or a shard out, approximate or answer from the past, and say nothing.
var exactSettings = map[string]string{
	"read_overflow_mode": "throw", "read_overflow_mode_leaf": "throw", "group_by_overflow_mode": "throw",
	"sort_overflow_mode": "throw", "result_overflow_mode": "throw", "timeout_overflow_mode": "throw",
	"timeout_overflow_mode_leaf": "throw", "set_overflow_mode": "throw", "join_overflow_mode": "throw",
	"transfer_overflow_mode": "throw", "distinct_overflow_mode": "throw",
	"limit": "0", "offset": "0", "additional_table_filters": "{}", "additional_result_filter": "",
	"partial_result_on_first_cancel": "0", "empty_result_for_aggregation_by_empty_set": "0",

	// These leave out a shard, a replica's share, a part, a file or the rows that do not parse.
	"skip_unavailable_shards": "0", "distributed_group_by_no_merge": "0", "optimize_skip_unused_shards": "0",
	"parallel_replicas_count": "0", "parallel_replica_offset": "0", "ignore_cold_parts_seconds": "0",
	"s3_ignore_file_doesnt_exist": "0", "azure_ignore_file_doesnt_exist": "0", "hdfs_ignore_file_doesnt_exist": "0",
	"engine_file_empty_if_not_exists": "0", "input_format_allow_errors_num": "0", "input_format_allow_errors_ratio": "0",
	// A SELECT from a queue gets one batch, and may take it from its real consumer.
	"stream_like_engine_allow_direct_select": "0",

	// These show another state of the table.
	"use_query_cache": "0", "apply_deleted_mask": "1", "apply_patch_parts": "1",
	"final": "0", "do_not_merge_across_partitions_select_final": "0", skipIndexesIfFinal: "0",
	"iceberg_snapshot_id": "0", "iceberg_timestamp_ms": "0", "iceberg_metadata_staleness_ms": "0", "paimon_target_snapshot_id": "-1",
	"delta_lake_snapshot_version": "-1", "delta_lake_snapshot_start_version": "-1", "delta_lake_snapshot_end_version": "-1",

	// These estimate, trust what nothing enforces, or answer where they should fail.
	"count_distinct_implementation": "uniqExact", "optimize_trivial_approximate_count_query": "0",
	"optimize_using_constraints": "0", "query_plan_convert_join_to_in": "0", "decimal_check_overflow": "1",
	"dynamic_throw_on_type_mismatch": "1", "variant_throw_on_type_mismatch": "1",
}

// A skip index can hide a row's newest version from FINAL, except in the exact mode that newer servers default to.
const (
	skipIndexesIfFinal = "use_skip_indexes_if_final"
	skipIndexesExactly = "use_skip_indexes_if_final_exact_mode"
)

// currentSettings have a query see the latest writes. A login that is stuck without them can still read every table
// that has no replicas.
var currentSettings = map[string]string{sequential: "1", replicaDelay: "1", staleFallback: "0"}

const (
	sequential    = "select_sequential_consistency"
	replicaDelay  = "max_replica_delay_for_distributed_queries"
	staleFallback = "fallback_to_stale_replicas_for_distributed_queries"
)

// isStale is true if one of the currentSettings has another value, which the login may not change.
func isStale(current []plan.Row, setting string) bool {
	return slices.ContainsFunc(current, func(row plan.Row) bool {
		return row[0].Text == setting && row[1].Text != currentSettings[setting] && !mayChange(row)
	})
}

// mayChange is false for a setting that is fixed, or whose least allowed value is above the one that is wanted.
func mayChange(setting plan.Row) bool {
	name, fixed, floor := setting[0].Text, setting[2].Text != "0", setting[5]
	return !fixed && (floor.Null || floor.Text == "0" || floor.Text == currentSettings[name])
}

const compilesPatterns = "compile_regular_expressions"

func isOn(current []plan.Row, setting string) bool {
	return slices.ContainsFunc(current, func(row plan.Row) bool { return row[0].Text == setting && row[1].Text == "1" })
}

// helpfulSettings are made where the login may.
func helpfulSettings(timeout time.Duration) map[string]string {
	return map[string]string{
		"readonly":           "1",
		"max_execution_time": fmt.Sprint(int64((timeout + time.Second - 1) / time.Second)),
		"log_comment":        runner.Tag,
		"max_query_size":     "67108864", "max_ast_elements": "5000000", "max_expanded_ast_elements": "5000000",
		"aggregate_functions_null_for_empty":           "0", // or a count of no rows is NULL, and so an error
		"cancel_http_readonly_queries_on_client_close": "1",
	}
}

// settingsQuery asks what each setting is, whether this version has it, and whether the login may change it.
// It needs nothing that an old server lacks, so that one can be told by its version.
func settingsQuery() string {
	names := []string{skipIndexesExactly, compilesPatterns}
	for _, settings := range []map[string]string{exactSettings, currentSettings, helpfulSettings(0)} {
		names = append(names, slices.Sorted(maps.Keys(settings))...)
	}
	from := " FROM system.settings WHERE name IN ('" + strings.Join(names, "', '") + "')"
	return "SELECT name, value, readonly, max, (SELECT COUNT(*)" + from + "), min, version()" + from
}

// chooseSettings refuses a login that is stuck with a setting under which a pass would prove nothing.
func chooseSettings(current []plan.Row, timeout time.Duration) (driver.Settings, error) {
	settings, helpful := driver.Settings{}, helpfulSettings(timeout)
	var stuck []string
	for _, row := range current {
		name, value, fixed, ceiling := row[0].Text, row[1].Text, row[2].Text != "0", row[3]
		switch exact, matters := exactSettings[name]; {
		case matters && value == exact, name == skipIndexesExactly, name == compilesPatterns, name == skipIndexesIfFinal && isOn(current, skipIndexesExactly):
		case matters && fixed:
			stuck = append(stuck, name+" = "+value)
		case matters:
			settings[name] = exact
		case currentSettings[name] != "":
			if mayChange(row) {
				settings[name] = currentSettings[name]
			}
		case !fixed && ceiling.Null && (name != "readonly" || value == "0"):
			settings[name] = helpful[name]
		}
	}
	// The very settings in question can cut this answer short too, so it must be seen to be whole.
	if len(current) == 0 || current[0][4].Text != fmt.Sprint(len(current)) {
		stuck = append(stuck, "a limit or an offset on every result")
	}
	if len(stuck) > 0 {
		return nil, &plan.Fault{Kind: plan.SignIn, Message: "this login has " + strings.Join(stuck, ", ") + ", under which answers may be partial"}
	}
	return settings, nil
}
