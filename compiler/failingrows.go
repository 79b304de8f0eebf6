package compiler

import (
	"errors"
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// failingRows are those that failed a check.
type failingRows struct {
	rows dialects.Select
	// columns hold the offending values.
	columns []column
}

// showFailingRows offers the query that lists them, and fetches some if samples were asked for.
func (s *scope) showFailingRows(result *plan.Result, failing *failingRows) {
	result.RowsSQL = s.pasteable(dialects.Layout(failing.rows.Selecting("*").SQL()))
	if s.Options.Samples == 0 {
		return
	}
	sample := newMeasurement(s.Dialect.Limit(failing.rows, s.Options.Samples))
	for _, c := range slices.Concat(s.primaryKey(), failing.columns) {
		if !slices.Contains(sample.labels, c.name) {
			sample = sample.with(c.name, s.Dialect.Text(c.original()))
		}
	}
	if len(sample.labels) == 0 {
		return
	}
	rows, err := s.measureRows(sample)
	if err != nil && !errors.Is(err, errPending) {
		result.Fault = asFault(err)
		result.Reason += "; no samples: " + result.Fault.Error()
	}
	for _, row := range rows {
		var fields plan.Fields
		for i, value := range row {
			var datum plan.Datum = plan.Text(value.Text)
			if value.Null {
				datum = plan.Null{}
			}
			fields = fields.With(sample.labels[i], datum)
		}
		result.Samples = append(result.Samples, fields)
	}
}

// primaryKey returns the columns of the contract's primary key, if it has one and they all exist.
func (s *scope) primaryKey() []column {
	for _, c := range s.Spec.checks {
		if c.kind == primaryKey {
			key, _ := s.subject.columns(c.columns)
			return key
		}
	}
	return nil
}
