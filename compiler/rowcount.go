package compiler

import (
	"math/big"

	"github.com/assay-sql/assay/plan"
)

func parseRowCount(e entry) []*check {
	fields := e.value.Fields(boundKeys...)
	b := parseBounds(fields).requireCounts(fields)
	return []*check{{expected: b.expected, judge: func(s *scope) (verdict, error) {
		rows, err := s.rows(s.covered)
		if err != nil {
			return verdict{}, err
		}
		v := b.judge("the row count", "rows", big.NewRat(rows, 1))
		v.observed = plan.Fields{}.With("rows", plan.Count(rows))
		return v, nil
	}}}
}
