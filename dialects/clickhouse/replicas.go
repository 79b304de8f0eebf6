package clickhouse

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/dialects"
)

// confirmCurrent returns an error if a table may not yet show all that was written to it before the run.
func (d Dialect) confirmCurrent(ask dialects.Ask, r route) error {
	isReplicated := strings.HasPrefix(r.engine, "Replicated")
	switch {
	case strings.HasPrefix(r.engine, "Shared") && d.ReadsStaleParts:
		return fmt.Errorf("%w: this login cannot set select_sequential_consistency, so set it to 1 in its profile", dialects.ErrBehind)
	case isReplicated && r.isShard && d.ReadsStaleShards:
		return fmt.Errorf("%w: this login cannot rule out a replica that lags, so set max_replica_delay_for_distributed_queries to 1 "+
			"and fallback_to_stale_replicas_for_distributed_queries to 0 in its profile", dialects.ErrBehind)
	case isReplicated && !r.isShard:
		return d.awaitReplica(ask, r.source)
	case r.engine == distributedEngine:
		return d.awaitSends(ask, r.source)
	default:
		return nil
	}
}

// awaitReplica waits for this server's replica to carry out what the table's log holds now. Sequential consistency
// is no help here, since it covers only inserts with a quorum that are made one at a time.
func (d Dialect) awaitReplica(ask dialects.Ask, table source) error {
	const isIdle = "log_pointer > log_max_index AND queue_size = merges_in_queue + part_mutations_in_queue"
	const isConnected = "NOT is_readonly AND NOT is_session_expired AND zookeeper_exception = ''"
	replica := d.rowsAbout("system.replicas", table.name)
	state := replica.Selecting("total_replicas = 1 OR ("+isConnected+" AND "+isIdle+")", "log_max_index", "toUnixTimestamp(now())")
	rows, err := ask(state.SQL())
	switch {
	case dialects.IsRefusal(err), err == nil && len(rows) == 0:
		return fmt.Errorf("%w: the table is replicated, and this login cannot see how far this replica is: grant it SELECT ON system.replicas", dialects.ErrBehind)
	case err != nil, rows[0][0] == "1":
		return err
	}
	// On a table that is written all the time the queue is never empty, so later entries do not count.
	lastEntry, start := rows[0][1], rows[0][2]
	caughtUp := replica.Filtered(isConnected, "log_pointer > "+lastEntry,
		"(inserts_in_queue = 0 OR toUnixTimestamp(inserts_oldest_time) > "+start+")",
		"(queue_size = inserts_in_queue + merges_in_queue + part_mutations_in_queue OR toUnixTimestamp(queue_oldest_time) > "+start+")")
	return await(ask, caughtUp.Selecting("COUNT(*)"), "this replica is behind the others, or cut off from them")
}

// awaitSends waits for the rows that an INSERT into a Distributed table has left on this server, to be sent on later.
func (d Dialect) awaitSends(ask dialects.Ask, table source) error {
	allSent := d.rowsAbout("system.distribution_queue", table.name).Selecting("COALESCE(SUM(data_files), 0) = 0")
	if err := await(ask, allSent, "inserted rows still wait to be sent to their shards"); !dialects.IsRefusal(err) {
		return err
	}
	return nil
}

// await asks until the answer is 1, for about four seconds. The server does the waiting.
func await(ask dialects.Ask, isReady dialects.Select, problem string) error {
	const attempts = 10
	for attempt := range attempts {
		// The pauses grow, which also makes each attempt a new question.
		rows, err := ask(fmt.Sprintf("SELECT %s, sleep(0.%d)", isReady.Bracketed(), attempt))
		if err != nil || len(rows) == 1 && rows[0][0] == "1" {
			return err
		}
	}
	return fmt.Errorf("%w: %s", dialects.ErrBehind, problem)
}
