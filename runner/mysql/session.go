package mysql

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	dialect "github.com/assay-sql/assay/dialects/mysql"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

const (
	// oldestMySQL is the oldest that passes the tests. 8.0.19 ignores case in a pattern whatever the collation, and
	// 8.0.22 finds 18446744073709551615 among keys that hold -1.
	oldestMySQL = "8.0.25"
	// oldestMariaDB is the first with the setting system_versioning_asof.
	oldestMariaDB = "10.3.4"
)

// server is what has to be known of a server before it is asked anything else.
type server struct{ dialect.Dialect }

func describe(ctx context.Context, db *sql.DB) (server, error) {
	var version string
	var lowerCase int
	// LIMIT overrides an sql_select_limit of zero.
	err := db.QueryRowContext(ctx, "SELECT VERSION(), @@lower_case_table_names LIMIT 1").Scan(&version, &lowerCase)
	if err != nil {
		return server{}, err
	}
	var s server
	s.MariaDB = strings.Contains(version, "MariaDB")
	s.Tables = map[int]schema.Folding{1: schema.FoldsLower, 2: schema.CaseBlind}[lowerCase]
	if s.MariaDB {
		// MariaDB greets a client as 5.5.5-10.11.6, for the sake of old replicas, and a proxy may repeat that.
		return s, runner.RequireVersion("MariaDB", strings.TrimPrefix(version, "5.5.5-"), oldestMariaDB)
	}
	return s, runner.RequireVersion("MySQL", version, oldestMySQL)
}

// A sort needs room for fifteen keys of the greatest length, which for a LONGTEXT is more than servers give.
// Only a query that has failed for want of it gets that much.
const (
	outOfSortMemory = 1038
	largeSortBuffer = "SET sort_buffer_size = 268435456"
)

// operators has || join texts and a division by zero raise a warning, so that both mean what they do on other engines.
const operators = "PIPES_AS_CONCAT,ERROR_FOR_DIVISION_BY_ZERO"

// ONLY_FULL_GROUP_BY keeps a contract's SQL from reading an arbitrary row. But it also refuses views that others can
// read, on MariaDB even one that groups by a primary key. Only a query that has failed for a view's sake goes without.
const (
	notInGroupBy  = 1055
	looseGrouping = "SET sql_mode = '" + operators + "'"
)

func (s server) hasUserGrouping(query plan.Query) bool {
	return slices.ContainsFunc(query.UserSQL, func(sql string) bool { return s.Syntax().MayHaveWord(sql, "group") })
}

// prelude goes before each query, so that neither the server's defaults nor an earlier query can change an answer.
// Any login may make these settings.
func (s server) prelude(timeout time.Duration) string {
	settings := []string{
		"NAMES utf8mb4", "autocommit = 1", "time_zone = '+00:00'", "sql_mode = '" + operators + ",ONLY_FULL_GROUP_BY'",
		"div_precision_increment = 30", // or 1/30000 is 0.0000
		"sql_select_limit = 18446744073709551615", "sql_auto_is_null = 0",
		"group_concat_max_len = 1073741824",
		// Sorting looks at no more of a value than this, and so may part equal values that GROUP BY should join.
		"max_sort_length = 8388608", "sort_buffer_size = DEFAULT",
		"sql_notes = 0",
	}
	millis := min(max(timeout.Milliseconds(), 1), 1<<31-1)
	if s.MariaDB {
		settings = append(settings, "tx_read_only = 1", "tx_isolation = 'READ-COMMITTED'", fmt.Sprintf("max_statement_time = %de-3", millis),
			"default_regex_flags = ''", "system_versioning_asof = DEFAULT", "max_error_count = 65535")
	} else {
		settings = append(settings, "transaction_read_only = 1", "transaction_isolation = 'READ-COMMITTED'", fmt.Sprintf("max_execution_time = %d", millis))
	}
	return "SET " + strings.Join(settings, ", ")
}
