package compiler

import (
	"cmp"

	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// A text file declares no types, so a value may fail to be of its column's. This file alone knows how that is read.

// withOrigin completes a text file's column. One with no value at all takes the assumed type.
func (r *relation) withOrigin(c column, assumed schema.Type) column {
	written := c.stored.Written
	if written == nil {
		return c
	}
	c.SQL = r.syntax.Quote(cmp.Or(written.Exact, c.stored.Name))
	if c.Type.Kind == schema.Unknown && assumed.Kind != schema.Unknown {
		c.SQL, c.Type = "CAST("+c.SQL+" AS "+assumed.Raw+")", assumed
	}
	if text := r.syntax.Quote(written.Column); text != c.SQL {
		c.text = text
	}
	c.untyped = !written.Declared
	if written.Doubt != "" {
		c.hint = ": " + written.Doubt
	}
	return c
}

// judgeTypesOfText holds each value of a text file to the contract's type. It returns false for any other table.
func (s *scope) judgeTypesOfText(f *findings, columns []listedColumn) (observed plan.Fields, isText bool) {
	if columns[0].actual.stored.Written == nil {
		return nil, false
	}
	for _, c := range columns {
		found := textType.Raw
		if s.holdsItsType(f, c) {
			found = c.Type.Raw
		}
		observed = append(observed, plan.Field{Name: c.Name, Value: plan.Text(found)})
	}
	f.remark("a text file declares no types, so every value was read")
	return observed, true
}

func (s *scope) holdsItsType(f *findings, c listedColumn) bool {
	if c.actual.Type.Kind == schema.Other {
		f.fail(c.Advisory, "a text file cannot be held to the type %s of %q", c.Type, c.Name)
		return false
	}
	// That staging saw every value convert does not count, or the verdict would hang on how they are spelt.
	if s.Options.OnlyColumns && !c.actual.Type.Kind.IsText() {
		f.errs = append(f.errs, needsData)
	}
	if c.actual.invalid() == "" {
		return true
	}
	invalid := s.countInData(f, c.actual, c.actual.invalid())
	if invalid > 0 {
		f.fail(c.Advisory, "%q has %s not %s%s", c.Name, valuesThatAre(invalid), c.Type, c.actual.hint)
	}
	return invalid == 0
}

func valuesThatAre(n int64) string { return wording.Counted(n, "value that is", "values that are") }

// refuseInvalidValues fails a check that would take invalid values for NULLs. It can come to that when types_match is
// advisory or the run keeps going, and it shares that check's measurements.
func (s *scope) refuseInvalidValues() error {
	if stagingOf(s.subject.table).Relation == "" {
		return nil
	}
	var names []string
	for _, f := range s.userSQL() {
		names = append(names, f.names()...)
	}
	for _, name := range names {
		// Left as text, the engine would cast it in the user's SQL, and so choose one of the readings.
		if stored := s.subject.find(name); stored != nil && stored.Written != nil && stored.Written.Ambiguous {
			return mismatchf("column %q: %s", name, stored.Written.Doubt)
		}
	}
	if !s.check.countsInvalid {
		names = append(names, s.check.columns...)
	}
	var errs []error
	for _, name := range names {
		if s.subject.find(name) != nil {
			errs = append(errs, s.refuseInvalidIn(name))
		}
	}
	return firstFailure(errs...)
}

func (s *scope) refuseInvalidIn(name string) error {
	c, _ := s.subject.column(name)
	if c.invalid() == "" {
		return nil
	}
	whole := &scope{round: s.round, name: s.name}
	invalid, err := whole.countInTable(c, c.invalid())
	if invalid > 0 {
		return mismatchf("%q has %s not %s", name, valuesThatAre(invalid), c.Type)
	}
	return err
}
