package runner

import "github.com/assay-sql/assay/internal/lazy"

const blank = `(?:\s|--[^\r\n]*\n)*`

var startsAsSelect = lazy.Regexp(`(?i)^` + blank + `(?:EXPLAIN (?:ANALYZE |\([A-Z ,]+\) )?` + blank + `)?SELECT\b`)

// IsSelect reports whether a statement is a SELECT, or asks for the plan of one. It stands in for a read-only session,
// on an engine that takes one statement at a time and lets none write from inside a query.
func IsSelect(statement string) bool { return startsAsSelect().MatchString(statement) }
