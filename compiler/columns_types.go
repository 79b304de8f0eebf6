package compiler

import (
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func judgeTypes(s *scope) (verdict, error) {
	columns, err := s.listed(func(c contract.Column) bool { return c.Type != nil })
	if err != nil {
		return verdict{}, err
	}
	var f findings
	observed, isText := s.judgeTypesOfText(&f, columns)
	if isText {
		return s.conclude(&f, "types", observed)
	}
	var lengthless []string
	for _, c := range columns {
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
	return s.conclude(&f, "types", observed)
}
