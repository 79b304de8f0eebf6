package compiler

import (
	"math/big"

	"github.com/assay-sql/assay/plan"
)

type rowCount struct{ bounds bounds }

func parseRowCount(e entry) []*check {
	fields := e.value.Fields(boundKeys...)
	r := rowCount{parseBounds(fields).requireCounts(fields)}
	return []*check{tableCheck(r, nil, r.bounds.expected)}
}

func (r rowCount) implies(other terms, _ Equivalence) bool {
	wider, ok := other.(rowCount)
	return ok && r.bounds.implies(wider.bounds)
}

func (r rowCount) judge(s *scope) (verdict, error) {
	rows, err := s.countRows(s.covered)
	if err != nil {
		return verdict{}, err
	}
	v := r.bounds.judge("the row count", big.NewRat(rows, 1))
	v.observed = plan.Fields{}.With("rows", plan.Count(rows))
	return v, nil
}
