package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// A check is written as if its measurements were at hand. One that is not ends the check early with errPending and
// is noted as wanted; the check runs again in the next round.
var errPending = errors.New("a measurement is pending")

// mismatch ends a check as a failure, because the table is not what the check presumes.
type mismatch string

func (m mismatch) Error() string { return string(m) }

func mismatchf(format string, args ...any) error { return mismatch(fmt.Sprintf(format, args...)) }

// skipped ends a check with no result.
type skipped string

func (s skipped) Error() string { return string(s) }

const needsData = skipped("it reads data, and only the columns were asked for")

// verdict is a check's judgement.
type verdict struct {
	passed bool
	// advisory lowers the result's severity.
	advisory  bool
	observed  plan.Fields
	reason    string
	offenders *offenders
	baselines plan.BaselineNames
}

// round is one pass over a job's checks.
type round struct {
	*Job
	syntax   dialects.Syntax
	subject  *relation
	setup    []string
	readings plan.Readings
	wanted   wishList
	// rowSource is a key's measurement that starts with the number of rows that the contract covers.
	rowSource *measurement
	window    *window
	windowErr error
}

func newRound(j *Job, readings plan.Readings) *round {
	r := &round{Job: j, syntax: j.Dialect.Syntax(), readings: readings, setup: j.Setup()}
	r.subject = r.newRelation(j.Subject, j.Found, j.Spec.Columns)
	return r
}

// scope is one check's view of a round.
type scope struct {
	*round
	check *check
	name  string
	// covered selects the rows that the contract covers, and own is the check's own condition, or "".
	covered dialects.Select
	own     string
	// used holds the measurements that the verdict rests on, and catalogSQL the catalog's query if it rests on that.
	used       []measurement
	catalogSQL string
	// remark is added to the verdict's reason.
	remark string
}

func (s *scope) judge() (verdict, error) {
	if s.check.gate {
		return s.check.judge(s)
	}
	if s.Options.OnlyColumns {
		return verdict{}, needsData
	}
	var err error
	if s.covered, err = s.coveredRows(); err != nil {
		return verdict{}, err
	}
	if s.own, err = s.check.where.render(s.Dialect, s.Spec.Vars, ""); err != nil {
		return verdict{}, err
	}
	// The mark comes first, so that it cannot move past rows that arrive after the checks have looked.
	if _, err := s.openWindow(); errors.Is(err, errPending) {
		return verdict{}, err
	}
	converted := s.requireConverted()
	v, err := s.check.judge(s)
	v.reason = strings.Join(nonEmpty([]string{v.reason, s.remark}), "; ")
	return v, firstFailure(converted, err)
}

// leaks reports whether the check's own SQL could change the other measurements of a query.
func (s *scope) leaks() bool {
	return s.check != nil && slices.ContainsFunc(slices.Concat(s.check.where.names(), s.check.sql.names()), func(name string) bool {
		return slices.Contains(s.syntax.Leaky, strings.ToLower(name))
	})
}

func (r *round) coveredRows() (dialects.Select, error) {
	where, err := r.Spec.where.render(r.Dialect, r.Spec.Vars, "")
	return dialects.Select{From: r.subject.sql}.Filtered(where), err
}

// isLarge is true for a stored table on which planning can save more than it costs.
func (s *scope) isLarge() bool {
	table := s.subject.table
	return table != nil && table.Kind != schema.Computed && (table.EstimatedRows >= smallTable || s.Options.Eager)
}

// when is value for the rows that the check's own condition admits, and NULL for the others.
// A CASE, unlike an AND, keeps the engine from evaluating value for those.
func (s *scope) when(value string) string {
	if s.own == "" {
		return value
	}
	return "CASE WHEN " + s.own + " THEN " + value + " END"
}

func (s *scope) countAll() string {
	if s.own == "" {
		return "COUNT(*)"
	}
	return "COUNT(" + s.when("1") + ")"
}

func (s *scope) countIf(condition string) string {
	if counter, ok := s.Dialect.(dialects.ConditionCounter); ok && s.own == "" && !s.Options.Plain {
		return counter.CountWhere(condition)
	}
	return "COUNT(" + s.when("CASE WHEN "+condition+" THEN 1 END") + ")"
}

// rows counts those of the given rows that the check's own condition admits.
func (s *scope) rows(among dialects.Select) (int64, error) {
	if s.rowSource != nil && s.own == "" && slices.Equal(among.Where, s.covered.Where) {
		counts, err := s.count(*s.rowSource)
		if err == nil {
			return counts[0], nil
		}
		if errors.Is(err, errPending) {
			return 0, err
		}
		s.used = s.used[:max(len(s.used)-1, 0)]
	}
	m := s.over(among).with("rows", s.countAll())
	m.free = s.countsForFree() && s.own == "" && len(among.Where) == 0
	counts, err := s.count(m)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

func (s *scope) countsForFree() bool {
	_, free := s.Dialect.(dialects.FreeCounter)
	return free && !s.Options.Plain && s.subject.table != nil && s.subject.table.Kind == schema.Stored
}

// toProbe selects the rows that the check is about, as they are stored.
func (s *scope) toProbe() dialects.Select {
	return dialects.Select{From: s.subject.name}.Filtered(s.covered.Where...).Filtered(s.own)
}

// spare returns an alias that is no column's name in any case, since it might take that column's place.
func (s *scope) spare(alias string) string {
	isTaken := func(name string) bool { return strings.EqualFold(name, alias) }
	for alias = "assay_" + alias; slices.ContainsFunc(s.subject.names, isTaken) || slices.ContainsFunc(s.check.columns, isTaken); {
		alias += "_"
	}
	return alias
}
