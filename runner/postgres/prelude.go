package postgres

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay-sql/assay/runner"
)

// defaultSettings hold unless the URL gives another value.
var defaultSettings = []setting{
	{"application_name", runner.Tag},
	// Rows that a policy hides would pass unseen. This makes the query fail instead.
	{"row_security", "off"},
	// The server's default keeps the planner from sorting a large key in parallel.
	{"parallel_tuple_cost", "0.005"},
	// Compiling the catalog query, or an aggregate of some hundred rules, takes several times as long as running it.
	{"jit", "off"},
}

// fixedSettings hold whatever the URL says.
var fixedSettings = []setting{
	{"client_encoding", "UTF8"},
	{"standard_conforming_strings", "on"},
	{"timezone", "UTC"},
	{"datestyle", "ISO"},
	{"extra_float_digits", "1"},
	// Above zero, a scan of a GIN index returns a random part of its rows.
	{"gin_fuzzy_search_limit", "0"},
}

// leastWorkMem lets the sort of a large key merge far fewer runs than the usual 4MB does.
const leastWorkMem = "32MB"

var isolationLevels = []string{"read uncommitted", "read committed", "repeatable read", "serializable"}

// prelude sets each query's transaction up. Settings made there, unlike a session's, pass through a pooler, do not
// reach its next client, and cannot be undone by an earlier query.
type prelude struct {
	begin  string
	sql    string
	values [][]byte
	// application is the application_name that it sets.
	application string
}

func newPrelude(timeout time.Duration, given []setting) prelude {
	p := prelude{begin: "BEGIN READ ONLY"}
	set := func(s setting) string {
		p.values = append(p.values, []byte(s.name), []byte(s.value))
		return fmt.Sprintf("pg_catalog.set_config($%d, $%d, true)", len(p.values)-1, len(p.values))
	}
	calls := []string{
		// Without this a query goes on to its end after the client has gone. Some systems refuse the setting.
		"CASE WHEN pg_catalog.version() LIKE '%linux%' THEN " + set(setting{"client_connection_check_interval", "1s"}) + " END",
		"CASE WHEN pg_catalog.pg_size_bytes(pg_catalog.current_setting('work_mem')) < pg_catalog.pg_size_bytes('" +
			leastWorkMem + "') THEN " + set(setting{"work_mem", leastWorkMem}) + " END",
	}
	limit := setting{"statement_timeout", fmt.Sprint(min(max(timeout.Milliseconds(), 1), 1<<31-1))}
	settings := slices.Concat(defaultSettings, given, fixedSettings, []setting{limit})
	// Another role comes last, since it may lack the right to make the other settings.
	rank := map[string]int{"session_authorization": 1, "role": 2}
	slices.SortStableFunc(settings, func(a, b setting) int { return rank[a.name] - rank[b.name] })
	for _, s := range settings {
		calls = append(calls, set(s))
		if s.name == "application_name" {
			p.application = s.value
		}
		// This default is read only as a transaction begins.
		if s.name == "default_transaction_isolation" && slices.Contains(isolationLevels, strings.ToLower(s.value)) {
			p.begin = "BEGIN READ ONLY ISOLATION LEVEL " + s.value
		}
	}
	p.sql = "SELECT " + strings.Join(calls, ", ")
	return p
}
