package compiler

import (
	"math/big"
	"strings"
	"time"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// scale is a line that ordered values lie on. A point on it is an exact number, so bounds are compared, rounded and
// clamped in Go, and alike for every engine.
type scale int

const (
	numbers scale = iota
	// instants are microseconds since 1970, in UTC.
	instants
	// timesOfDay are microseconds since midnight.
	timesOfDay
)

const (
	dateLayout      = "2006-01-02"
	timeLayout      = "15:04:05.999999999"
	timestampLayout = dateLayout + " " + timeLayout
	microsPerDay    = int64(24 * time.Hour / time.Microsecond)
)

func (sc scale) String() string { return [...]string{"a number", "a date or timestamp", "a time"}[sc] }

// assumedType stands in for a column's type when nothing is known of it.
func (sc scale) assumedType() schema.Type {
	return schema.Portable([...]string{"decimal", "timestamp", "time"}[sc])
}

func scaleOf(kind schema.Kind) (scale, bool) {
	switch {
	case kind.IsInstant():
		return instants, true
	case kind == schema.Time:
		return timesOfDay, true
	default:
		return numbers, kind.IsNumber()
	}
}

// parsePoint reads a number, a date, a timestamp or a time, to the microsecond. A timestamp without a zone is UTC.
func parsePoint(text string) (*big.Rat, scale, bool) {
	if n, ok := plan.ParseNumber(strings.ReplaceAll(text, "_", "")); ok {
		return n, numbers, true
	}
	if day := len(dateLayout); len(text) > day && text[day] == 'T' {
		text = text[:day] + " " + text[day+1:]
	}
	for _, clock := range []string{"15:04:05", "15:04"} {
		if t, err := time.Parse(dateLayout+" "+clock, "1970-01-01 "+text); err == nil {
			return pointAt(t), timesOfDay, t.Nanosecond()%1000 == 0
		}
		for _, zone := range []string{"", "Z07:00", "Z07", "Z0700", " Z07:00", " UTC"} {
			if t, err := time.Parse(dateLayout+" "+clock+zone, text); err == nil {
				return pointAt(t), instants, t.Nanosecond()%1000 == 0 && t.UTC().Year() >= 1 && t.UTC().Year() <= 9999
			}
		}
	}
	t, err := time.Parse(dateLayout, text)
	return pointAt(t), instants, err == nil && t.Year() >= 1
}

// IsBound reports whether text is a number, a date, a timestamp or a time, as a bound is written.
func IsBound(text string) bool {
	_, _, ok := parsePoint(text)
	return ok
}

func pointAt(t time.Time) *big.Rat { return big.NewRat(t.UnixMicro(), 1) }

func timeAt(point *big.Rat) time.Time {
	micros := floor(point)
	fraction := new(big.Rat).Sub(point, micros)
	nanos := floor(fraction.Mul(fraction, big.NewRat(1000, 1)))
	return time.UnixMicro(micros.Num().Int64()).Add(time.Duration(nanos.Num().Int64())).UTC()
}

// format writes a point as results show it.
func (sc scale) format(point *big.Rat) string {
	switch sc {
	case instants:
		return timeAt(point).Format(time.RFC3339Nano)
	case timesOfDay:
		return timeAt(point).Format(timeLayout)
	default:
		return plan.FormatNumber(point)
	}
}

func (sc scale) datum(point *big.Rat) plan.Datum {
	if sc == numbers {
		return plan.Number(sc.format(point))
	}
	return plan.Text(sc.format(point))
}

// gridOf returns the points that a type can hold, if they are evenly spaced.
func gridOf(t schema.Type) (schema.Grid, bool) {
	if t.Kind == schema.Date {
		first, last := time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
		return schema.Grid{Min: pointAt(first), Max: pointAt(last), Step: big.NewRat(microsPerDay, 1)}, true
	}
	return t.Grid()
}

func floor(n *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(n.Num(), n.Denom())) }

// roundDown returns the greatest multiple of step that is not above n.
func roundDown(n, step *big.Rat) *big.Rat {
	steps := floor(new(big.Rat).Quo(n, step))
	return steps.Mul(steps, step)
}
