package harness

// Generator is the SQL with which an engine makes large tables by itself. An engine that has one is in the benchmark.
// In each format, %s stands for an integer expression unless it says otherwise.
type Generator struct {
	// Rows is the size of the benchmark's tables.
	Rows int64
	// Numbers is a relation whose bigint column n counts from 0 to below %d.
	Numbers string
	// Quotient divides its first %s by its second, rounding down.
	Quotient string
	// Text, Digest, UUID and Random turn an integer into its digits, 32 hexadecimal digits, a UUID and a bigint.
	// All but the first look random, and all give different values for different integers.
	Text, Digest, UUID, Random string
	// Timestamp is that many seconds after a fixed time.
	Timestamp string
	// Matches tests the text %s against the pattern literal %s, as a peer would.
	Matches string
	// Analyze, if set, gathers the statistics of the table %s.
	Analyze string
	// Indexed lists the statements that make the empty table %[1]s quick to search by id and by created_at.
	Indexed []string
	// Enforce, if set, makes the engine enforce id as the primary key of the table %s.
	Enforce string
	// CountsLists is true if a composite key is counted as COUNT(DISTINCT a, b), not as a row.
	CountsLists bool
	// JoinSuffix follows a peer's query that has a LEFT JOIN.
	JoinSuffix string
}
