// Package plan is the plain data that passes between the compiler, the runner and the reports: queries, what they
// measured, and the results of judging those measurements.
package plan

import (
	"fmt"
	"math/big"
	"strconv"
)

// Query is one statement, exactly as it is sent.
type Query struct {
	SQL   string
	Parts []Part
	// Probe is true for a query that only informs the choice of a strategy, and reads few rows.
	Probe bool
	// UserSQL holds the contract's own SQL that it may contain, as that was written.
	UserSQL []string
}

// Part says which columns of a query's answer make up one measurement.
type Part struct {
	Measurement MeasurementID
	Columns     []int
}

// MeasurementID is made of a measurement's rendered SQL, so that equal ones are shared and different ones cannot be confused.
type MeasurementID string

// Value is one cell of an answer, as exact text.
type Value struct {
	Text string
	Null bool
}

// Row is one row of an answer.
type Row []Value

// Count reads a number of rows. NULL is not zero: an engine's privacy policy may give it in place of a small count.
func (v Value) Count() (int64, error) {
	if n, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
		return n, nil
	}
	if n, ok := v.Number(); ok && n.IsInt() && n.Num().IsInt64() {
		return n.Num().Int64(), nil
	}
	return 0, &Fault{Kind: Rejected, Message: "the engine answered a count with something else", Cause: fmt.Errorf("got %q", v.Text)}
}

// Number reads an exact, finite number.
func (v Value) Number() (*big.Rat, bool) {
	if v.Null {
		return nil, false
	}
	return ParseNumber(v.Text)
}

// Reading is what came of asking for a measurement.
type Reading struct {
	Rows  []Row
	Fault *Fault
	// BatchSize is the number of measurements that the query took.
	BatchSize int
}

// Readings hold all that has been measured of one table.
type Readings map[MeasurementID]Reading

// Record deals a query's answer, or its fault, out to the measurements that it took.
func (r Readings) Record(query Query, rows []Row, fault *Fault) {
	for _, part := range query.Parts {
		reading := Reading{Fault: fault, BatchSize: len(query.Parts)}
		for _, row := range rows {
			var own Row
			for _, column := range part.Columns {
				if column >= len(row) {
					reading.Fault = &Fault{Kind: Rejected, Message: "the engine answered with too few columns"}
					break
				}
				own = append(own, row[column])
			}
			reading.Rows = append(reading.Rows, own)
		}
		r[part.Measurement] = reading
	}
}
