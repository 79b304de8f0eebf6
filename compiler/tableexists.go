package compiler

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

func tableExistsCheck() *check {
	return gate(tableExists, plan.Fields{}.With("exists", plan.Flag(true)), func(s *scope) (verdict, error) {
		table := s.Found.Table
		v := verdict{passed: table != nil && s.Found.Fault == nil, observed: plan.Fields{}.With("exists", plan.Flag(table != nil || s.Found.Fault != nil))}
		if s.Found.Fault != nil {
			v.observed = v.observed.With("readable", plan.Flag(false))
		}
		if !v.passed {
			err := s.Found.absence(s.Subject)
			if reason, ok := errors.AsType[mismatch](err); ok {
				v.reason, err = string(reason), nil
			}
			return v, err
		}
		if table.Staged != nil {
			v.reason = strings.Join(table.Staged.Notes, "; ")
		}
		return v, nil
	})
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
