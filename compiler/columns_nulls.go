package compiler

import (
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func judgeNullability(s *scope) (verdict, error) {
	columns, err := s.listed(func(c contract.Column) bool { return c.Nullable != nil })
	if err != nil {
		return verdict{}, err
	}
	var f findings
	var observed plan.Fields
	askedData := false
	for _, c := range columns {
		declared := c.actual.stored.Nullability
		nullable := declared == schema.Nullable || declared == schema.Undeclarable
		switch {
		case declared == schema.Undeclarable && !*c.Nullable:
			nulls := s.countInData(&f, c.actual, s.isAbsent(c.actual))
			askedData = true
			nullable = nulls > 0
			if nullable {
				f.fail(c.Advisory, "%q has %s", c.Name, wording.Counted(nulls, "NULL", "NULLs"))
			}
		case nullable && !*c.Nullable:
			f.fail(c.Advisory, "%q is nullable, where the contract says that it is not", c.Name)
		case !nullable && *c.Nullable:
			// No reader breaks on a column that holds fewer NULLs than it may.
			f.fail(true, "%q is NOT NULL, where the contract says that it is nullable", c.Name)
		}
		observed = append(observed, plan.Field{Name: c.Name, Value: plan.Flag(nullable)})
	}
	if askedData {
		f.remark("nothing can be declared here, so NULLs were counted in the data")
	}
	return s.conclude(&f, "nullable", observed)
}
