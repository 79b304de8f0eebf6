package compiler

import (
	"errors"
	"fmt"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

func tableExistsCheck() *check {
	return columnCheck(tableExists, plan.Fields{}.With("exists", plan.Flag(true)), judgeTableExists)
}

func judgeTableExists(s *scope) (verdict, error) {
	found := s.Found
	v := verdict{observed: plan.Fields{}.With("exists", plan.Flag(found.Table != nil || found.Fault != nil))}
	if found.Table != nil && found.Fault == nil {
		v.passed = true
		v.reason = s.subject.readingNotes()
		return v, nil
	}
	if found.Fault != nil {
		v.observed = v.observed.With("readable", plan.Flag(false))
	}
	err := found.absence(s.Subject)
	if reason, ok := errors.AsType[mismatch](err); ok {
		v.reason = string(reason)
		return v, nil
	}
	return v, err
}

// absence says why there is no table: as a mismatch if the data is to blame, else as a fault.
func (f *Found) absence(subject contract.Subject) error {
	hint := ""
	if f.Near != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", f.Near)
	}
	switch {
	case f.Fault != nil && f.Fault.Kind == plan.Malformed:
		return mismatch(f.Fault.Error())
	case f.Fault != nil:
		return f.Fault
	case subject.File != nil:
		return mismatchf("there is no file %s%s", subject, hint)
	case subject.Table.IsGlob():
		return mismatchf("no table that this login can see matches %s", subject)
	default:
		return mismatchf("the catalog shows no table %s to this login%s", subject, hint)
	}
}
