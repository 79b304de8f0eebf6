package compiler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// measurement is some columns of one query's answer. They are always taken together, from one state of the table.
type measurement struct {
	query dialects.Select
	// statement, if set, is sent as it is in place of query, and only its success counts. It needs alone.
	statement string
	// labels name the columns for a reviewer.
	labels []string
	// why explains a choice of strategy to a reviewer.
	why []string
	// probe is true if it only informs that choice.
	probe bool
	// alone keeps the measurement out of the queries of others.
	alone bool
	// filter, if set, admits all the rows that any of the columns looks at.
	filter string
	// free is true if the engine has the answer without a scan.
	free bool
}

// newMeasurement starts one over some rows.
func newMeasurement(rows dialects.Select) measurement { return measurement{query: rows} }

// filteredMeasurement starts one over those rows that the check's filter admits. Each column must see to that too,
// since the query may be shared with other checks.
func (s *scope) filteredMeasurement(rows dialects.Select) measurement {
	return measurement{query: rows, filter: s.filter}
}

func (m measurement) with(label, expression string) measurement {
	m.labels = append(slices.Clip(m.labels), label)
	m.query.Columns = append(slices.Clip(m.query.Columns), expression)
	return m
}

func (m measurement) id() plan.MeasurementID {
	return plan.MeasurementID(m.statement + m.query.Identity() + m.filter)
}

// measureRows returns the rows of a measurement.
func (s *scope) measureRows(m measurement) ([]plan.Row, error) {
	id := m.id()
	reading, taken := s.readings[id]
	if !taken || isWorthRetrying(reading) {
		// Halving the batch each time finds the measurement that is to blame in few scans.
		s.pending.add(id, m, s, reading.BatchSize/2)
		return nil, errPending
	}
	// In WHERE, the engine may apply the filter to rows that another condition was meant to keep from it.
	if m.filter != "" && isFault(reading.Fault, plan.Rejected) {
		m.filter = ""
		return s.measureRows(m)
	}
	if !m.probe {
		s.used = append(s.used, m)
	}
	if reading.Fault != nil {
		return nil, reading.Fault
	}
	return reading.Rows, nil
}

// isWorthRetrying is true if the fault may lie with another measurement in the same query.
func isWorthRetrying(reading plan.Reading) bool {
	return reading.BatchSize > 1 && isFault(reading.Fault, plan.Rejected, plan.Denied, plan.OutOfMemory)
}

func isFault(fault *plan.Fault, kinds ...plan.FaultKind) bool {
	return fault != nil && slices.Contains(kinds, fault.Kind)
}

// faultOf returns nil unless the error is the engine's.
func faultOf(err error) *plan.Fault {
	fault, _ := errors.AsType[*plan.Fault](err)
	return fault
}

// abandonsShortcut is true if a shortcut's fault may be its own. It must not cost a verdict that the plain plan
// would have reached.
func (s *scope) abandonsShortcut(err error) bool {
	if !isFault(faultOf(err), plan.Rejected, plan.OutOfMemory) {
		return false
	}
	s.used = nil
	return true
}

// measure returns the one row of an aggregate measurement.
func (s *scope) measure(m measurement) (plan.Row, error) {
	rows, err := s.measureRows(m)
	if err != nil {
		return nil, err
	}
	if len(rows) != 1 {
		return nil, fmt.Errorf("the engine answered an aggregate with %d rows", len(rows))
	}
	return rows[0], nil
}

// count is measure for a measurement of counts.
func (s *scope) count(m measurement) ([]int64, error) {
	row, err := s.measure(m)
	if err != nil {
		return nil, err
	}
	counts := make([]int64, len(row))
	for i, value := range row {
		if counts[i], err = value.Count(); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

// firstFailure prefers a real error to errPending, after several measurements have been asked for at once.
func firstFailure(errs ...error) error {
	var pending error
	for _, err := range errs {
		if errors.Is(err, errPending) {
			pending = err
		} else if err != nil {
			return err
		}
	}
	return pending
}
