package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// findings gathers what a check of the column contract has to say about each column.
type findings struct {
	failures, remarks []string
	blocking          bool
	// advisoryPass is set by a remark that the user should act on.
	advisoryPass bool
	// The rest comes from asking the data.
	errs      []error
	offending []string
	columns   []column
}

func (f *findings) fail(advisory bool, format string, args ...any) {
	f.failures = append(f.failures, fmt.Sprintf(format, args...))
	f.blocking = f.blocking || !advisory
}

func (f *findings) remark(format string, args ...any) {
	f.remarks = append(f.remarks, fmt.Sprintf(format, args...))
}

func (f *findings) verdict(field string, observed plan.Datum) verdict {
	passed := len(f.failures) == 0
	return verdict{
		passed:   passed,
		advisory: !f.blocking && (!passed || f.advisoryPass),
		observed: plan.Fields{}.With(field, observed),
		reason:   strings.Join(slices.Concat(f.failures, f.remarks), "; "),
	}
}

// countInData puts a question that the catalog cannot answer to the data, and returns the number of offending rows.
// It returns zero while there is no answer. conclude then sees to it that no verdict is given.
func (s *scope) countInData(f *findings, c column, offending string) int64 {
	if s.Options.OnlyColumns {
		f.errs = append(f.errs, needsData)
		return 0
	}
	rows, err := s.countInTable(c, offending)
	f.errs = append(f.errs, err)
	if rows > 0 {
		f.offending = append(f.offending, offending)
		f.columns = append(f.columns, c)
	}
	return rows
}

// countInTable counts the rows of the whole table in which a column meets a condition.
func (s *scope) countInTable(c column, condition string) (int64, error) {
	counts, err := s.count(newMeasurement(dialects.Select{From: s.subject.sql}).with(c.name, s.countIf(condition)))
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// conclude gives the verdict of a check that may have asked the data. What the catalog alone has shown to be wrong
// stands even if the data may not be read.
func (s *scope) conclude(f *findings, field string, observed plan.Fields) (verdict, error) {
	v := f.verdict(field, observed)
	if err := firstFailure(f.errs...); err != nil && (v.passed || !errors.Is(err, needsData)) {
		return verdict{}, err
	}
	if len(f.offending) > 0 {
		v.failing = &failingRows{dialects.Select{From: s.subject.sql}.Filtered(anyOf(f.offending...)), f.columns}
	}
	return v, nil
}
