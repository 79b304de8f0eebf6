package compiler

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// Read says which tables one of the job's queries reads.
func (j *Job) Read(query plan.Query) dialects.Read {
	syntax := j.Dialect.Syntax()
	read := dialects.Read{SQL: query.SQL}
	read.HasSubqueries = slices.ContainsFunc(query.UserSQL, syntax.MayReadTables)
	for _, table := range j.tables() {
		if strings.Contains(query.SQL, syntax.QuoteName(table.Name)) {
			read.Tables = append(read.Tables, table)
		}
	}
	return read
}
