package compiler

import (
	"slices"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func judgeTypes(s *scope) (verdict, error) {
	columns, err := s.listed(func(c contract.Column) bool { return c.Type != nil })
	if err != nil {
		return verdict{}, err
	}
	var f findings
	var observed plan.Fields
	var lengthless []string
	for _, c := range columns {
		if c.actual.stored.Written != nil {
			observed = append(observed, plan.Field{Name: c.Name, Value: s.judgeWrittenType(&f, c)})
			continue
		}
		actual := c.actual.stored.Type
		expected := s.subject.table.Resolve(s.Dialect.Types(), *c.Type, actual)
		observed = append(observed, plan.Field{Name: c.Name, Value: plan.Text(actual.Raw)})
		switch fit := schema.Compare(expected, actual); {
		case expected.Admits(c.actual.stored.Holds):
			// A domain or a named enum belongs to the family of its values.
		case fit == schema.Differs:
			f.fail(c.Advisory, "%q is %s, not %s", c.Name, actual, expected)
		case fit == schema.Widened && !c.AllowWidening:
			f.fail(c.Advisory, "%q is %s, wider than %s (allow_widening would accept that)", c.Name, actual, expected)
		case fit == schema.Widened:
			f.advisoryPass = true
			f.remark("%q has widened from %s to %s", c.Name, expected, actual)
		case expected.LengthDropped:
			lengthless = append(lengthless, c.Name)
		}
	}
	if len(lengthless) > 0 {
		f.remark("the length of %s is not declared on this engine: a length expectation checks it", quotedList(lengthless))
	}
	if columns[0].actual.stored.Written != nil {
		f.remark("a text file declares no types, so every value was read")
	}
	return s.settle(&f, "types", observed)
}

// judgeWrittenType holds each value in a text file to the contract's type, and returns the type observed.
func (s *scope) judgeWrittenType(f *findings, c listedColumn) plan.Text {
	if c.actual.Type.Kind == schema.Other {
		f.fail(c.Advisory, "a text file cannot be held to the type %s of %q", c.Type, c.Name)
		return plan.Text(textType.Raw)
	}
	// That staging saw every value convert does not count, or the verdict would hang on how they are spelt.
	if s.Options.OnlyColumns && !c.actual.Type.Kind.IsText() {
		f.errs = append(f.errs, needsData)
	}
	if unconverted := c.actual.unconverted(); unconverted != "" {
		if n := s.askData(f, c.actual, unconverted); n > 0 {
			f.fail(c.Advisory, "%q has %s not %s%s", c.Name, wording.Counted(n, "value that is", "values that are"), c.Type, c.actual.doubt())
			return plan.Text(textType.Raw)
		}
	}
	return plan.Text(c.Type.Raw)
}

// requireConverted fails a check that would take a text file's ill-typed values for NULLs. It can come to that when
// types_match is advisory or the run keeps going, and it shares that check's measurements.
func (s *scope) requireConverted() error {
	if s.subject.table == nil || s.subject.table.Staged == nil {
		return nil
	}
	names := slices.Concat(s.Spec.where.names(), s.check.where.names(), s.check.sql.names())
	for _, name := range names {
		// Left as text, the engine would cast it in the user's SQL, and so choose one of the readings.
		if stored := s.subject.find(name); stored != nil && stored.Written != nil && stored.Written.Ambiguous {
			return mismatchf("column %q: %s", name, stored.Written.Doubt)
		}
	}
	if !s.check.countsRows {
		names = append(names, s.check.columns...)
	}
	var errs []error
	for _, name := range names {
		if s.subject.find(name) == nil {
			continue
		}
		if c, _ := s.subject.column(name); c.unconverted() != "" {
			whole := &scope{round: s.round, name: s.name}
			counts, err := whole.count(whole.offending(c, c.unconverted()))
			if err == nil && counts[0] > 0 {
				err = mismatchf("%q has %s not %s", name, wording.Counted(counts[0], "value that is", "values that are"), c.Type)
			}
			errs = append(errs, err)
		}
	}
	return firstFailure(errs...)
}

// offending measures the rows of the whole table in which a column meets a condition.
func (s *scope) offending(c column, condition string) measurement {
	return of(dialects.Select{From: s.subject.sql}).with(c.name, s.countIf(condition))
}
