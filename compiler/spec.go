// Package compiler turns contracts into SQL, and measurements into verdicts.
//
// It is pure: it has no connection, clock or environment. Prepare validates a contract. A Job binds it to one
// table, and Job.Next answers one question: given the readings so far, which queries come next? When none do, it
// gives the results.
//
// Each kind of expectation is one file, kind_*.go, and one line in kinds.go. The files columns*.go hold the column
// contract, key*.go the ways to count duplicates, and files*.go all that is known of data files. The others plan the
// queries. docs/design.md follows a contract through them.
package compiler

import (
	"errors"
	"slices"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

// Spec is a valid contract, lowered to checks.
type Spec struct {
	*contract.Contract
	where  fragment
	checks []*check
}

// check is one result to come.
type check struct {
	name, kind  string
	namedByUser bool
	severity    plan.Severity
	where       fragment
	// columns are those that the check is about, which its default name lists.
	columns []string
	// expected is shown with the result. A comparison of contracts shows moreSettings too.
	expected, moreSettings plan.Fields
	// sql holds the user's own SQL, besides where.
	sql     fragment
	related *Related

	judge func(*scope) (verdict, error)
	// demands are what a table that passes is known to meet.
	demands []demand

	// aboutColumns is true if it holds the catalog to the contract, whatever rows the contract covers. Such checks run
	// first, and a blocking failure of one stops the table.
	aboutColumns bool
	// isKey is true for a primary key or a unique rule.
	isKey bool
	// provable is true if the catalog may make a query needless.
	provable bool
	// needsTypes is true if it reads its columns as numbers or times.
	needsTypes bool
	// countsInvalid is true if it counts each value that is not of its column's type, where other checks fail outright.
	countsInvalid bool
}

// tableTerms are the settings of a kind that judges the table as a whole.
type tableTerms interface {
	terms
	judge(*scope) (verdict, error)
}

func tableCheck(t tableTerms, columns []string, expected plan.Fields) *check {
	return &check{columns: columns, expected: expected, judge: t.judge, demands: []demand{{terms: t, columns: columns}}}
}

// Related is another table or file that a check reads.
type Related struct {
	Subject contract.Subject
	columns []string
}

// Prepare validates a contract's expectations and records their mistakes in problems.
// The Spec may be used only if there were none.
func Prepare(c *contract.Contract, problems *contract.Problems) *Spec {
	spec := &Spec{Contract: c, checks: columnChecks(c)}
	spec.where = parseFragment(c.Where.ReportingTo(problems), c.Vars)
	taken := map[string]bool{}
	for _, name := range columnCheckNames {
		taken[name] = true
	}
	for _, expectation := range c.Expect {
		for _, parsed := range parseExpectation(c, expectation, problems) {
			if parsed.namedByUser && taken[parsed.name] {
				problems.Add(expectation.Fields.Get("name").Position(), "another check is named %q", parsed.name)
			}
			taken[parsed.name] = taken[parsed.name] || parsed.namedByUser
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

// Skip adds a rule from another format that every run lists as skipped.
func (s *Spec) Skip(name, reason string) { s.addUnsupported(name, skipped(reason)) }

// Refuse adds a rule from another format that every run reports as an error, so that the contract cannot pass.
func (s *Spec) Refuse(name, reason string) { s.addUnsupported(name, errors.New(reason)) }

func (s *Spec) addUnsupported(name string, why error) {
	s.checks = append(s.checks, &check{
		name: name, kind: "unsupported", provable: true, judge: func(*scope) (verdict, error) { return verdict{}, why },
	})
}
