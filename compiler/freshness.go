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
		f.maxFuture, expected = node.Duration(), expected.With("max_future", plan.Text(node.Text()))
	}
	if name := fields.Get("timezone").Text(); name != "" {
		var err error
		if f.zone, err = time.LoadLocation(name); err != nil || name == "Local" {
			fields.Get("timezone").Errorf("unknown time zone %q: use a name such as Europe/Berlin", name)
		}
		expected = expected.With("timezone", plan.Text(name))
	}
	return []*check{{columns: []string{f.column}, needsTypes: true, expected: expected, judge: f.judge}}
}

func (f freshness) judge(s *scope) (verdict, error) {
	c, err := s.subject.orderedColumn(f.column, instants)
	if err != nil {
		return verdict{}, err
	}
	zoned := c.Type.Kind == schema.TimestampTZ || c.Type.NamesZone()
	newest := c.Operand
	newest.SQL = "MAX(" + s.when(c.SQL) + ")"
	row, err := s.measure(s.over(s.covered).
		with("values", "COUNT("+s.when(c.SQL)+")").
		with("newest", s.Dialect.Micros(newest, f.zone != nil && !zoned)))
	if err != nil {
		return verdict{}, err
	}
	point, finite := row[1].Number()
	if row[0].Text == "0" || !finite || !floor(point).Num().IsInt64() {
		v := verdict{observed: plan.Fields{}.With("newest", plan.Null{}).With("age_seconds", plan.Null{})}
		if v.reason = fmt.Sprintf("the newest %q is infinite", f.column); row[0].Text == "0" {
			v.reason = fmt.Sprintf("%q has no values%s", f.column, c.doubt())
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
		// A date is fresh until its day ends.
		if shown, last = newest.Format(dateLayout), newest.AddDate(0, 0, 1); last.After(now) && !newest.After(now) {
			last = now
		} else if newest.After(now) {
			last = newest
		}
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
