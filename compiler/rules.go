package compiler

import (
	"errors"
	"math/big"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// Unsupported is the kind of a rule from another format that assay cannot run.
const Unsupported = "unsupported"

// Skip adds a rule that every run lists as skipped.
func (s *Spec) Skip(name, reason string) { s.addUnrun(name, skipped(reason)) }

// Refuse adds a rule that every run reports as an error, so that the contract cannot pass.
func (s *Spec) Refuse(name, reason string) { s.addUnrun(name, errors.New(reason)) }

func (s *Spec) addUnrun(name string, why error) {
	s.checks = append(s.checks, &check{
		name: name, kind: Unsupported, provable: true, judge: func(*scope) (verdict, error) { return verdict{}, why },
	})
}

// Rule is what one check of an expectation demands, for comparing contracts.
type Rule struct {
	Name, Kind string
	Columns    []string
	Severity   plan.Severity
	// Where holds the conditions that narrow the rule: the contract's, then its own.
	Where []string
	// SQL is the user's own expression or query.
	SQL      string
	Expected plan.Fields
	// Final and File say how the rule's own contract reads its rows.
	Final bool
	File  *schema.File
	// Related is the other table or file that the rule reads, if any.
	Related *Related
}

// Rules lists the expectations that can run.
func (s *Spec) Rules() []Rule {
	var rules []Rule
	for _, c := range s.checks {
		if c.gate || c.kind == Unsupported {
			continue
		}
		rule := Rule{Name: c.name, Kind: c.kind, Columns: c.columns, Severity: c.severity, SQL: c.sql.text, Expected: c.expected, Related: c.related}
		rule.Final, rule.File = s.Final, s.Subject.File
		for _, where := range []fragment{s.where, c.where} {
			if where.text != "" {
				rule.Where = append(rule.Where, where.text)
			}
		}
		rules = append(rules, rule)
	}
	return rules
}

// Point reads a bound as a place on its scale, and names the scale. Only points on one scale can be compared.
func Point(bound string) (point *big.Rat, scale string, ok bool) {
	point, sc, ok := parsePoint(bound)
	return point, sc.String(), ok
}
