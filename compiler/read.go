package compiler

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// Read says which tables one of the job's queries reads.
func (j *Job) Read(query plan.Query) dialects.Read {
	read := dialects.Read{SQL: query.SQL, HasSubqueries: j.Spec.hasSubqueries()}
	candidates := []*Found{j.Found}
	for _, related := range j.Spec.Related() {
		candidates = append(candidates, j.Related[related])
	}
	for _, found := range candidates {
		if found != nil && found.Table != nil && strings.Contains(query.SQL, j.Dialect.Syntax().QuoteName(found.Table.Name)) {
			read.Tables = append(read.Tables, found.Table)
		}
	}
	return read
}

func (s *Spec) hasSubqueries() bool {
	hasFrom := func(f fragment) bool {
		return slices.ContainsFunc(f.names(), func(name string) bool { return strings.EqualFold(name, "from") })
	}
	return hasFrom(s.where) || slices.ContainsFunc(s.checks, func(c *check) bool { return hasFrom(c.where) || hasFrom(c.sql) })
}
