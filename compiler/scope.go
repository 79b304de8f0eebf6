package compiler

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// round is one pass over a job's checks.
type round struct {
	*Job
	syntax   dialects.Syntax
	tuning   dialects.Tuning
	subject  *relation
	setup    []string
	readings plan.Readings
	pending  pendingList
	// keyRowCount is a key's measurement that starts with the number of rows that the contract covers.
	keyRowCount *measurement
	window      *window
	windowErr   error
}

func newRound(j *Job, readings plan.Readings) *round {
	r := &round{Job: j, syntax: j.Dialect.Syntax(), readings: readings, setup: j.Setup()}
	if !j.Options.Plain {
		r.tuning = j.Dialect.Tuning()
	}
	r.subject = r.newRelation(j.Subject, j.Found, j.Spec.Columns)
	return r
}

// scope is one check's view of a round.
type scope struct {
	*round
	check *check
	name  string
	// covered selects the rows that the contract covers.
	covered dialects.Select
	// filter is the check's own where, or "".
	filter string
	// used holds the measurements that the verdict rests on, and catalogSQL the catalog's query if it rests on that.
	used       []measurement
	catalogSQL string
	// remark is added to the verdict's reason.
	remark string
}

func (s *scope) judge() (verdict, error) {
	if s.check.aboutColumns {
		return s.check.judge(s)
	}
	if s.Options.OnlyColumns {
		return verdict{}, needsData
	}
	var err error
	if s.covered, err = s.coveredRows(); err != nil {
		return verdict{}, err
	}
	if s.filter, err = s.filterOf(s.check.where); err != nil {
		return verdict{}, err
	}
	// The mark comes first, so that it cannot move past rows that arrive after the checks have looked.
	if _, err := s.openWindow(); errors.Is(err, errPending) {
		return verdict{}, err
	}
	invalid := s.refuseInvalidValues()
	v, err := s.check.judge(s)
	v.reason = strings.Join(nonEmpty([]string{v.reason, s.remark}), "; ")
	return v, firstFailure(invalid, err)
}

// userSQL lists the fragments that the check's queries may hold.
func (s *scope) userSQL() []fragment {
	if s.check == nil {
		return []fragment{s.Spec.where}
	}
	return []fragment{s.Spec.where, s.check.where, s.check.sql}
}

// mayAffectOthers reports whether the check's own SQL could change the other measurements of a query.
func (s *scope) mayAffectOthers() bool {
	return s.check != nil && (s.check.where.mentions(s.syntax.QueryWide...) || s.check.sql.mentions(s.syntax.QueryWide...))
}

func (r *round) coveredRows() (dialects.Select, error) {
	where, err := r.filterOf(r.Spec.where)
	return dialects.Select{From: r.subject.sql}.Filtered(where), err
}

// rowsToProbe selects the rows that the check is about, as they are stored.
func (s *scope) rowsToProbe() dialects.Select {
	return dialects.Select{From: s.subject.name}.Filtered(s.covered.Where...).Filtered(s.filter)
}

// isLarge is true for a stored table on which planning can save more than it costs.
func (s *scope) isLarge() bool {
	table := s.subject.table
	return table != nil && table.Kind != schema.Computed && table.EstimatedRows >= s.tuning.LargeTable
}

// unusedAlias returns an alias that is no column's name in any case, since it might take that column's place.
func (s *scope) unusedAlias(name string) string {
	alias := "assay_" + name
	isTaken := func(column string) bool { return strings.EqualFold(column, alias) }
	for slices.ContainsFunc(s.subject.names, isTaken) || slices.ContainsFunc(s.check.columns, isTaken) {
		alias += "_"
	}
	return alias
}
