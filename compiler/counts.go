package compiler

import (
	"errors"
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// ifFilterAdmits is value for the rows that the check's filter admits, and NULL for the others.
// A CASE, unlike an AND, keeps the engine from evaluating value for those.
func (s *scope) ifFilterAdmits(value string) string {
	if s.filter == "" {
		return value
	}
	return "CASE WHEN " + s.filter + " THEN " + value + " END"
}

func (s *scope) countAll() string {
	if s.filter == "" {
		return s.Dialect.Count("*")
	}
	return s.countValues("1")
}

func (s *scope) countValues(value string) string { return s.Dialect.Count(s.ifFilterAdmits(value)) }

func (s *scope) countIf(condition string) string {
	if s.tuning.CountWhere != nil && s.filter == "" {
		return s.tuning.CountWhere(condition)
	}
	return s.countValues("CASE WHEN " + condition + " THEN 1 END")
}

// countRows counts those of the given rows that the check's filter admits.
func (s *scope) countRows(among dialects.Select) (int64, error) {
	if s.keyRowCount != nil && s.filter == "" && slices.Equal(among.Where, s.covered.Where) {
		used := s.used
		counts, err := s.count(*s.keyRowCount)
		if err == nil {
			return counts[0], nil
		}
		if errors.Is(err, errPending) {
			return 0, err
		}
		s.used = used
	}
	m := s.filteredMeasurement(among).with("rows", s.countAll())
	m.free = s.hasFreeRowCount() && s.filter == "" && len(among.Where) == 0
	counts, err := s.count(m)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

func (s *scope) hasFreeRowCount() bool {
	return s.tuning.FreeRowCount && s.subject.table != nil && s.subject.table.Kind == schema.Stored
}

// total adds counts up. It is zero, not NULL, if there are none.
func total(count string) string { return "COALESCE(SUM(" + count + "), 0)" }
