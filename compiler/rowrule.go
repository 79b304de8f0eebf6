package compiler

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
)

// rowTerms are the settings of a kind that judges each row by itself.
type rowTerms interface {
	terms
	rule(*scope) (rowRule, error)
}

// rowRule is a condition that no row may meet.
type rowRule struct {
	// failing is true for a row that breaks the rule. Where it is NULL the row passes.
	failing string
	// columns hold the offending values.
	columns []column
	// failsInvalid is true if a value that is not even of its column's type breaks the rule too.
	failsInvalid bool
	// offence completes "3 rows have ...".
	offence string
	// isJoin gives the rule a query of its own, with failing in its WHERE clause.
	isJoin bool
	// shortcut, if set, may measure the same rows and failing rows more cheaply. It returns nil if it will not.
	shortcut func(rows dialects.Select) (*measurement, error)
	// proof says why no row can fail, if the catalog shows that.
	proof string
}

// valueRule is a rule about one column's values. It leaves NULLs to not_null.
func valueRule(c column, failing, offence string) rowRule {
	return rowRule{failing: failing, columns: []column{c}, failsInvalid: true, offence: offence}
}

// rowCheck makes a check that counts the rows which break a rule, and allows the entry's tolerance of them.
func (e entry) rowCheck(t rowTerms, columns []string, expected plan.Fields) *check {
	return e.rowCheckAllowing(nil, t, columns, expected)
}

// rowCheckAllowing allows a share of the rows on top of the tolerance.
func (e entry) rowCheckAllowing(share *big.Rat, t rowTerms, columns []string, expected plan.Fields) *check {
	tolerance := e.beside.Get("tolerance")
	allowance := parseTolerance(tolerance)
	if tolerance.Present() {
		expected = expected.With("tolerance", numberOrText(tolerance.Text()))
	}
	if share != nil && allowance.Share != nil {
		share = new(big.Rat).Add(share, allowance.Share)
	}
	if share != nil {
		allowance.Share = share
	}
	return &check{
		columns: columns, expected: expected, countsInvalid: true,
		demands: []demand{{terms: t, columns: columns, allowance: allowance, holdsForFewerRows: allowance.Share == nil}},
		judge: func(s *scope) (verdict, error) {
			rule, err := t.rule(s)
			if err != nil {
				return verdict{}, err
			}
			return s.judgeRows(rule.withInvalidValues(), allowance)
		},
	}
}

func (r rowRule) withInvalidValues() rowRule {
	for _, c := range r.columns {
		if r.failsInvalid && c.invalid() != "" {
			r.failing = anyOf(r.failing, c.invalid())
			r.shortcut = nil
		}
	}
	return r
}

func (s *scope) judgeRows(rule rowRule, allowance plan.Allowance) (verdict, error) {
	rows, err := s.newRows()
	if err != nil {
		return verdict{}, err
	}
	if rule.proof != "" {
		return s.proveRows(rule, rows)
	}
	total, failing, err := s.countFailing(rule, rows)
	if err != nil {
		return verdict{}, err
	}
	v := verdict{
		passed:   allowance.Covers(failing, total),
		observed: plan.Fields{}.With("failing_rows", plan.Count(failing)).With("rows", plan.Count(total)),
		failing:  &failingRows{rows.Filtered(s.filter, rule.failing), rule.columns},
	}
	if failing > 0 {
		v.reason = fmt.Sprintf("%s %s", wording.Counted(failing, "row has", "rows have"), rule.offence)
		if v.passed {
			v.reason += ", which is within what is allowed"
		}
	}
	return v, nil
}

func (s *scope) countFailing(rule rowRule, rows dialects.Select) (total, failing int64, err error) {
	counts, err := s.countByShortcut(rule, rows)
	if counts == nil && err == nil {
		if rule.isJoin {
			return s.countJoined(rule, rows)
		}
		counts, err = s.count(s.filteredMeasurement(rows).with("rows", s.countAll()).with("failing_rows", s.countIf(rule.failing)))
	}
	if err != nil {
		return 0, 0, err
	}
	return counts[0], counts[1], nil
}

// countByShortcut returns nothing if the rule has none that pays, or if the engine has refused it.
func (s *scope) countByShortcut(rule rowRule, rows dialects.Select) ([]int64, error) {
	// An incremental run reads too few rows for a shortcut to pay.
	if rule.shortcut == nil || len(rows.Where) > len(s.covered.Where) {
		return nil, nil
	}
	m, err := rule.shortcut(rows.Filtered(s.filter))
	if m == nil || err != nil {
		return nil, err
	}
	counts, err := s.count(*m)
	if s.abandonsShortcut(err) {
		return nil, nil
	}
	return counts, err
}

func (s *scope) countJoined(rule rowRule, rows dialects.Select) (total, failing int64, err error) {
	total, totalErr := s.countRows(rows)
	counts, err := s.count(newMeasurement(rows.Filtered(s.filter, rule.failing)).with("failing_rows", s.Dialect.Count("*")))
	if err := firstFailure(err, totalErr); err != nil {
		return 0, 0, err
	}
	return total, counts[0], nil
}

// proveRows passes a rule on the catalog's word. It gives the number of rows only where that costs no scan.
func (s *scope) proveRows(rule rowRule, rows dialects.Select) (verdict, error) {
	v := verdict{passed: true, observed: plan.Fields{}.With("failing_rows", plan.Count(0)), reason: "proved by the catalog: " + rule.proof}
	readable := s.confirmReadable(rule.columns)
	if s.hasFreeRowCount() || s.scansAnyway() {
		total, err := s.countRows(rows)
		v.observed = v.observed.With("rows", plan.Count(total))
		return v, firstFailure(readable, err)
	}
	return v, readable
}

// confirmReadable reads no row, but lets the engine refuse a login that may not read the columns.
func (s *scope) confirmReadable(columns []column) error {
	m := newMeasurement(s.covered.Filtered(s.filter, dialects.Never))
	m.why = []string{"The catalog proves this. The query reads no row, and only confirms the right to read."}
	for _, c := range columns {
		m = m.with("readable", s.Dialect.Count(c.SQL))
	}
	_, err := s.measure(m)
	return err
}

// scansAnyway reports whether some other check will read the rows that this one is about.
func (s *scope) scansAnyway() bool {
	return s.keyRowCount != nil || slices.ContainsFunc(s.Spec.checks, func(c *check) bool {
		return !c.aboutColumns && !c.provable && (c.where.text == "" || c.where.text == s.check.where.text)
	})
}
