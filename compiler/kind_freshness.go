package compiler

import (
	"fmt"
	"strings"
	"time"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// defaultMaxFuture allows for clocks that disagree.
const defaultMaxFuture = time.Hour

type freshness struct {
	column            string
	maxAge, maxFuture time.Duration
	// zone is where values without one were written, or nil for UTC.
	zone *time.Location
}

func parseFreshness(e entry) []*check {
	fields := e.value.Fields("column", "max_age", "max_future", "timezone")
	f := freshness{column: fields.Require("column").Text(), maxAge: fields.Require("max_age").Duration(), maxFuture: defaultMaxFuture}
	expected := plan.Fields{}.With("column", plan.Text(f.column)).With("max_age", plan.Text(fields.Get("max_age").Text()))
	if node := fields.Get("max_future"); node.Present() {
		f.maxFuture = node.Duration()
		expected = expected.With("max_future", plan.Text(node.Text()))
	}
	if name := fields.Get("timezone").Text(); name != "" {
		var err error
		if f.zone, err = time.LoadLocation(name); err != nil || name == "Local" {
			fields.Get("timezone").Errorf("unknown time zone %q: use a name such as Europe/Berlin", name)
		}
		expected = expected.With("timezone", plan.Text(name))
	}
	c := tableCheck(f, []string{f.column}, expected)
	c.needsTypes = true
	return []*check{c}
}

func (f freshness) implies(other terms, _ Equivalence) bool {
	laxer, ok := other.(freshness)
	return ok && f.maxAge <= laxer.maxAge && f.maxFuture <= laxer.maxFuture && isSameZone(f.zone, laxer.zone)
}

// No zone is not the same as UTC, on an engine that displays times in a zone of its own.
func isSameZone(a, b *time.Location) bool {
	return (a == nil) == (b == nil) && a.String() == b.String()
}

func (f freshness) judge(s *scope) (verdict, error) {
	c, err := s.subject.orderedColumn(f.column, instants)
	if err != nil {
		return verdict{}, err
	}
	zoned := c.Type.Kind == schema.TimestampTZ || c.Type.NamesZone()
	newest := c.Operand
	newest.SQL = "MAX(" + s.ifFilterAdmits(c.SQL) + ")"
	row, err := s.measure(s.filteredMeasurement(s.covered).
		with("values", s.countValues(c.SQL)).
		with("newest", s.Dialect.Micros(newest, f.zone != nil && !zoned)))
	if err != nil {
		return verdict{}, err
	}
	point, finite := row[1].Number()
	if row[0].Text == "0" || !finite || !floor(point).Num().IsInt64() {
		v := verdict{observed: plan.Fields{}.With("newest", plan.Null{}).With("age_seconds", plan.Null{})}
		v.reason = fmt.Sprintf("the newest %q is infinite", f.column)
		if row[0].Text == "0" {
			v.reason = fmt.Sprintf("%q has no values%s", f.column, c.hint)
		}
		return v, nil
	}
	at := timeAt(point)
	if f.zone != nil && !zoned {
		at = time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), f.zone)
	}
	return f.judgeNewest(at, c.Type.Kind == schema.Date, s.Options.Now), nil
}

func (f freshness) judgeNewest(newest time.Time, isDate bool, now time.Time) verdict {
	shown, last := newest.UTC().Format(time.RFC3339Nano), newest
	if isDate {
		shown, last = newest.Format(dateLayout), nearestInDay(newest, now)
	}
	v := verdict{observed: plan.Fields{}.With("newest", plan.Text(shown)).With("age_seconds", plan.Count(now.Unix()-last.Unix()))}
	switch age := now.Sub(last); {
	case age > f.maxAge:
		v.reason = fmt.Sprintf("the newest %q is %s old", f.column, roughly(now.Unix()-last.Unix()))
	case age < -f.maxFuture:
		v.reason = fmt.Sprintf("the newest %q is %s in the future, more than max_future allows", f.column, roughly(last.Unix()-now.Unix()))
	default:
		v.passed = true
	}
	return v
}

// nearestInDay is the moment of a day that is nearest to now, since a date is fresh until its day ends.
func nearestInDay(start, now time.Time) time.Time {
	switch end := start.AddDate(0, 0, 1); {
	case now.Before(start):
		return start
	case now.After(end):
		return end
	default:
		return now
	}
}

// roughly writes a number of seconds in its two largest units.
func roughly(seconds int64) string {
	const day = 24 * 60 * 60
	switch {
	case seconds >= day:
		return strings.TrimSuffix(fmt.Sprintf("%dd %dh", seconds/day, seconds%day/3600), " 0h")
	case seconds >= 3600:
		return strings.TrimSuffix(fmt.Sprintf("%dh %dm", seconds/3600, seconds%3600/60), " 0m")
	default:
		return (time.Duration(seconds) * time.Second).String()
	}
}
