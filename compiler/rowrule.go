package compiler

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
)

// rowRule is a condition that no row may meet.
type rowRule struct {
	// failing is true for a row that breaks the rule. Where it is NULL the row passes.
	failing string
	// columns hold the offending values.
	columns []column
	// offence completes "3 rows have ...".
	offence string
	// alone gives the rule a query of its own, with failing in its WHERE clause.
	alone bool
	// shortcut, if set, may measure the same rows and failing rows more cheaply. It returns nil if it will not.
	shortcut func(rows dialects.Select) (*measurement, error)
	// proof says why no row can fail, if the catalog shows that.
	proof string
}

// valueRule is a rule about one column's values. It leaves NULLs to not_null, but a value in a text file that is not
// even of the column's type breaks it.
func valueRule(c column, failing, offence string) rowRule {
	return rowRule{failing: anyOf(failing, c.unconverted()), columns: []column{c}, offence: offence}
}

// rowCheck makes a check that counts the rows which break a rule, and allows the entry's tolerance of them.
func (e entry) rowCheck(columns []string, expected plan.Fields, rule func(*scope) (rowRule, error)) *check {
	return e.rowCheckAllowing(nil, columns, expected, rule)
}

func (e entry) rowCheckAllowing(share *big.Rat, columns []string, expected plan.Fields, rule func(*scope) (rowRule, error)) *check {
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
	return &check{columns: columns, countsRows: true, expected: expected, judge: func(s *scope) (verdict, error) {
		r, err := rule(s)
		if err != nil {
			return verdict{}, err
		}
		return s.judgeRows(r, allowance)
	}}
}

func parseTolerance(node contract.Node) plan.Allowance {
	text := node.Text()
	if text == "" {
		return plan.Allowance{}
	}
	if strings.HasSuffix(text, "%") {
		return plan.Allowance{Share: parseShare(node, true)}
	}
	rows, err := strconv.ParseInt(text, 10, 64)
	if err != nil || rows < 0 {
		node.Errorf("tolerance is a number of rows or a percentage such as 0.5%%, not %q", text)
	}
	return plan.Allowance{Rows: rows}
}

// parseShare reads 0.1 or 10%.
func parseShare(node contract.Node, atMostWhole bool) *big.Rat {
	text := node.Text()
	share, ok := plan.ParseShare(text)
	percent := strings.HasSuffix(text, "%")
	if text != "" && (!ok || share.Sign() < 0 || (atMostWhole || !percent) && share.Cmp(big.NewRat(1, 1)) > 0) {
		node.Errorf("%q is not a share such as 0.1 or 10%%", text)
	}
	return share
}

func (s *scope) judgeRows(rule rowRule, allowance plan.Allowance) (verdict, error) {
	rows, err := s.newRows()
	if err != nil {
		return verdict{}, err
	}
	if rule.proof != "" && !s.Options.Plain {
		return s.proveRows(rule, rows)
	}
	total, failing, err := s.countFailing(rule, rows)
	if err != nil {
		return verdict{}, err
	}
	v := verdict{
		passed:    allowance.Covers(failing, total),
		observed:  plan.Fields{}.With("failing_rows", plan.Count(failing)).With("rows", plan.Count(total)),
		offenders: &offenders{rows.Filtered(s.own, rule.failing), rule.columns},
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
	// An incremental run reads too few rows for a shortcut to pay.
	if rule.shortcut != nil && !s.Options.Plain && len(rows.Where) == len(s.covered.Where) {
		m, err := rule.shortcut(rows.Filtered(s.own))
		if err != nil {
			return 0, 0, err
		}
		if m != nil {
			counts, err := s.count(*m)
			if err == nil {
				return counts[0], counts[1], nil
			}
			if !s.abandonsShortcut(err) {
				return 0, 0, err
			}
		}
	}
	if rule.alone {
		total, totalErr := s.rows(rows)
		counts, err := s.count(of(rows.Filtered(s.own, rule.failing)).with("failing_rows", "COUNT(*)"))
		if err := firstFailure(err, totalErr); err != nil {
			return 0, 0, err
		}
		return total, counts[0], nil
	}
	counts, err := s.count(s.over(rows).with("rows", s.countAll()).with("failing_rows", s.countIf(rule.failing)))
	if err != nil {
		return 0, 0, err
	}
	return counts[0], counts[1], nil
}

// proveRows passes a rule on the catalog's word. It gives the number of rows only where that costs no scan.
func (s *scope) proveRows(rule rowRule, rows dialects.Select) (verdict, error) {
	v := verdict{passed: true, observed: plan.Fields{}.With("failing_rows", plan.Count(0)), reason: "proved by the catalog: " + rule.proof}
	readable := s.confirmReadable(rule.columns)
	if s.countsForFree() || s.scansAnyway() {
		total, err := s.rows(rows)
		v.observed = v.observed.With("rows", plan.Count(total))
		return v, firstFailure(readable, err)
	}
	return v, readable
}

// confirmReadable reads no row, but lets the engine refuse a login that may not read the columns.
func (s *scope) confirmReadable(columns []column) error {
	m := of(s.covered.Filtered(s.own, never))
	m.why = []string{"The catalog proves this. The query reads no row, and only confirms the right to read."}
	for _, c := range columns {
		m = m.with("readable", "COUNT("+c.SQL+")")
	}
	_, err := s.measure(m)
	return err
}

// scansAnyway reports whether some other check will read the rows that this one is about.
func (s *scope) scansAnyway() bool {
	return s.rowSource != nil || slices.ContainsFunc(s.Spec.checks, func(c *check) bool {
		return !c.gate && !c.provable && (c.where.text == "" || c.where.text == s.check.where.text)
	})
}

func numberOrText(text string) plan.Datum {
	if n, ok := plan.ParseNumber(text); ok {
		return plan.Number(plan.FormatNumber(n))
	}
	return plan.Text(text)
}
