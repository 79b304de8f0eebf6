package compiler

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// terms are the settings of a kind of expectation, such as a range's bounds.
type terms interface {
	// implies reports whether all that meets these terms meets the other's, on the same columns and rows.
	implies(other terms, same Equivalence) bool
}

// demand is one thing that a check asks of a table. A primary key makes several: to be unique, and no NULL in each column.
type demand struct {
	terms   terms
	columns []string
	// allowance is how many rows may break it.
	allowance plan.Allowance
	// holdsForFewerRows is true if any part of a table that meets it meets it too. That is not so of a count or a share.
	holdsForFewerRows bool
}

// Rule is one check of an expectation, for comparing contracts.
type Rule struct {
	Name, Kind string
	Columns    []string
	Severity   plan.Severity
	// Settings are all that it was given, to show what has changed.
	Settings plan.Fields

	demands []demand
	// where holds the conditions that narrow the rule: the contract's, then its own.
	where []string
	// final and file say how the rule's own contract reads its rows.
	final bool
	file  *schema.File
}

// Equivalence says which names mean the same. The first of each pair is that of the rule which may imply the other.
type Equivalence struct {
	Columns  func(a, b string) bool
	Subjects func(a, b contract.Subject) bool
	// Files compares how two are read. Either may be nil.
	Files func(a, b *schema.File) bool
}

// Rules lists the expectations that can run.
func (s *Spec) Rules() []Rule {
	var rules []Rule
	for _, c := range s.checks {
		if len(c.demands) == 0 {
			continue
		}
		rule := Rule{Name: c.name, Kind: c.kind, Columns: c.columns, Severity: c.severity, demands: c.demands, final: s.Final, file: s.Subject.File}
		rule.where = nonEmpty([]string{s.where.text, c.where.text})
		rule.Settings = c.expected.With("severity", plan.Text(c.severity.String()))
		if len(rule.where) > 0 {
			rule.Settings = rule.Settings.With("where", plan.Text(strings.Join(rule.where, " AND ")))
		}
		rule.Settings = append(rule.Settings, c.moreSettings...)
		rules = append(rules, rule)
	}
	return rules
}

// NotNull is the blocking rule that a column holds no NULL in any row.
func NotNull(column string) Rule { return Rule{demands: []demand{noNulls(column)}} }

// FollowsFrom reports whether every table that passes all of some rules passes this one.
func (r Rule) FollowsFrom(premises []Rule, same Equivalence) bool {
	for _, wanted := range r.demands {
		if !slices.ContainsFunc(premises, func(premise Rule) bool { return premise.impliesDemand(wanted, r, same) }) {
			return false
		}
	}
	return true
}

// impliesDemand reports whether the rule implies one of another's demands.
func (r Rule) impliesDemand(wanted demand, other Rule, same Equivalence) bool {
	// What holds for the rows that FINAL leaves need not hold for a plain SELECT.
	readsAlike := (!r.final || other.final) && same.Files(r.file, other.file)
	if r.Severity > other.Severity || !readsAlike || !isSubset(r.where, other.where, isSameSQL) {
		return false
	}
	sameRows := isSubset(other.where, r.where, isSameSQL)
	return slices.ContainsFunc(r.demands, func(own demand) bool {
		return (sameRows || own.holdsForFewerRows) && slices.EqualFunc(own.columns, wanted.columns, same.Columns) &&
			isNoLarger(own.allowance, wanted.allowance) && own.terms.implies(wanted.terms, same)
	})
}

func isSameSQL(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
