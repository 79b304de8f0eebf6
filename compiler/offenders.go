package compiler

import (
	"errors"
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// offenders are the rows that failed a check.
type offenders struct {
	rows dialects.Select
	// columns hold the offending values.
	columns []column
}

// showOffenders offers the query that lists the failing rows, and fetches some if samples were asked for.
func (s *scope) showOffenders(result *plan.Result, o *offenders) {
	result.RowsSQL = s.withSetup(dialects.Layout(o.rows.Selecting("*").SQL()))
	if s.Options.Samples == 0 {
		return
	}
	o.rows.Limit = s.Options.Samples
	sample := of(o.rows)
	for _, c := range slices.Concat(s.primaryKey(), o.columns) {
		if c.present != c.SQL {
			c.Operand = dialects.Operand{SQL: c.present, Type: textType}
		}
		if !slices.Contains(sample.labels, c.name) {
			sample = sample.with(c.name, s.Dialect.Text(c.Operand))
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
			key, _ := s.subject.columns(c.key)
			return key
		}
	}
	return nil
}
