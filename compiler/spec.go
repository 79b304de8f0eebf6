// Package compiler turns contracts into SQL, and measurements into verdicts.
//
// It is pure: it has no connection, clock or environment. Prepare validates a contract. A Job binds it to one
// table, and Job.Next answers one question: given the readings so far, which queries come next? When none do, it
// gives the results. Each kind of expectation is one file and one line of the table in kinds.go.
package compiler

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// Spec is a valid contract, lowered to checks.
type Spec struct {
	*contract.Contract
	where  fragment
	checks []*check
}

// check is one result to come.
type check struct {
	name, kind string
	// named is true if the user chose the name.
	named    bool
	severity plan.Severity
	where    fragment
	expected plan.Fields
	// columns are those that the check is about, which its default name lists.
	columns []string
	// needsTypes is true if text from a file has to become numbers or times first.
	needsTypes bool
	// sql holds the user's own SQL, besides where.
	sql     fragment
	related *Related
	// gate marks the column contract, whose first blocking failure stops the table.
	gate bool
	// countsRows is true if it deals with ill-typed values in its columns by itself, row by row.
	countsRows bool
	// provable is true if the catalog may make a query needless.
	provable bool
	// key holds the columns of a primary key or a unique rule.
	key   []string
	judge func(*scope) (verdict, error)
}

// Related is another table or file that a check reads.
type Related struct {
	Subject contract.Subject
	Columns []string
}

// Prepare validates a contract's expectations and records their mistakes in problems.
// The Spec may be used only if there were none.
func Prepare(c *contract.Contract, problems *contract.Problems) *Spec {
	spec := &Spec{Contract: c, checks: columnChecks(c)}
	spec.where = parseFragment(c.Where.ReportingTo(problems), c.Vars, false)
	taken := map[string]bool{}
	for _, name := range columnCheckNames {
		taken[name] = true
	}
	for _, expectation := range c.Expect {
		for _, parsed := range parseExpectation(c, expectation, problems) {
			if parsed.named && taken[parsed.name] {
				problems.Add(expectation.Fields.Get("name").Position(), "another check is named %q", parsed.name)
			}
			taken[parsed.name] = taken[parsed.name] || parsed.named
			spec.checks = append(spec.checks, parsed)
		}
	}
	return spec
}

// Related lists the other tables and files that the checks read.
func (s *Spec) Related() []*Related {
	var related []*Related
	for _, c := range s.checks {
		if c.related != nil {
			related = append(related, c.related)
		}
	}
	return related
}

// Uses reports whether the contract has an expectation of this kind.
func (s *Spec) Uses(kind string) bool {
	return slices.ContainsFunc(s.checks, func(c *check) bool { return c.kind == kind })
}

// FileUse says what the contract wants from its own file.
func (s *Spec) FileUse(file schema.File) schema.FileUse {
	use := schema.FileUse{File: file, Declared: map[string]schema.Type{}}
	for _, column := range s.Columns {
		use.Named = append(use.Named, column.Name)
		if column.Type != nil {
			use.Declared[column.Name] = *column.Type
		}
	}
	if s.Incremental != nil {
		use.Inferred = append(use.Inferred, s.Incremental.Column)
	}
	use.Inferred = append(use.Inferred, s.where.names()...)
	for _, c := range s.checks {
		use.Named = append(use.Named, c.columns...)
		use.Inferred = slices.Concat(use.Inferred, c.where.names(), c.sql.names())
		use.InferAll = use.InferAll || slices.ContainsFunc(c.sql.names(), func(name string) bool { return strings.EqualFold(name, "columns") })
		if c.needsTypes {
			use.Inferred = append(use.Inferred, c.columns...)
		}
	}
	return use
}

// FileUse says what a check wants from a related file.
func (r *Related) FileUse() schema.FileUse {
	return schema.FileUse{File: *r.Subject.File, Named: r.Columns, Inferred: r.Columns}
}
