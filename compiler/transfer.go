package compiler

import (
	"fmt"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// TransferRowCount is the kind of check that a Transfer adds.
const TransferRowCount = "transfer_row_count"

// Transfer is what a pipeline step reports of a copy into a table.
type Transfer struct {
	SourceRows, TransferredRows int64
}

func (t *Transfer) check() *check {
	expected := plan.Fields{}.With("source_row_count", plan.Count(t.SourceRows)).With("transferred_row_count", plan.Count(t.TransferredRows))
	return &check{name: TransferRowCount, kind: TransferRowCount, expected: expected, judge: func(s *scope) (verdict, error) {
		rows, err := s.countRows(dialects.Select{From: s.subject.sql})
		if err != nil {
			return verdict{}, err
		}
		v := verdict{passed: *t == Transfer{SourceRows: rows, TransferredRows: rows}, observed: plan.Fields{}.With("rows", plan.Count(rows))}
		if !v.passed {
			v.reason = fmt.Sprintf("the source had %d rows, %d were transferred, and the table has %d", t.SourceRows, t.TransferredRows, rows)
		}
		return v, nil
	}}
}
