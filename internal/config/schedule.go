package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

// scheduleKeys are the keys of an entry of `schedules`. The first three must be there.
var scheduleKeys = []string{
	"name", "cron", "contracts", "timezone", "source", "since", "vars", "select", "fail_on", "keep_going", "timeout",
	"concurrency", "retries", "skip_unsupported",
}

// SinceLast asks for a run that starts at the mark.
const SinceLast = "last"

// defaultRetries is how often a scheduled run tries a source again that it cannot reach.
const defaultRetries = 3

// Schedule is a run that `assay serve` repeats.
type Schedule struct {
	Name string
	// Cron is the timetable as written.
	Cron     string
	Location *time.Location
	// Source is a name from the same file, or "".
	Source    string
	Contracts []string
	// Since is SinceLast or "".
	Since                      string
	Vars                       contract.Vars
	Select                     []string
	FailOn                     plan.Severity
	KeepGoing, SkipUnsupported bool
	// Timeout and Concurrency are zero for their defaults.
	Timeout     time.Duration
	Concurrency int
	Retries     int

	timetable cron.Schedule
}

// Next returns the first time after t at which the schedule is due.
func (s Schedule) Next(t time.Time) time.Time { return s.timetable.Next(t.In(s.Location)) }

func (c *Config) decodeSchedules(list contract.Node) {
	for _, entry := range list.List() {
		fields := entry.Fields(scheduleKeys...)
		s := c.decodeSchedule(fields)
		if s.Name != "" && slices.ContainsFunc(c.Schedules, func(other Schedule) bool { return other.Name == s.Name }) {
			fields.Get("name").Errorf("another schedule is named %q", s.Name)
		}
		c.Schedules = append(c.Schedules, s)
	}
}

func (c *Config) decodeSchedule(fields contract.Fields) Schedule {
	s := Schedule{
		Name:            decodeName(fields.Require("name")),
		Cron:            fields.Require("cron").Text(),
		Location:        decodeLocation(fields.Get("timezone")),
		Source:          fields.Get("source").Text(),
		Since:           fields.Get("since").OneOf(SinceLast),
		Vars:            contract.Vars{},
		Select:          fields.Get("select").Names(),
		KeepGoing:       fields.Get("keep_going").Bool(),
		SkipUnsupported: fields.Get("skip_unsupported").Bool(),
		Timeout:         fields.Get("timeout").Duration(),
		Concurrency:     fields.Get("concurrency").Count(),
		Retries:         defaultRetries,
	}
	var err error
	if s.timetable, err = parseCron(s.Cron); err != nil && s.Cron != "" {
		fields.Get("cron").Errorf("cron %q: %v", s.Cron, err)
	}
	if err := c.CheckSourceName(s.Source); err != nil && s.Source != "" {
		fields.Get("source").Errorf("%v", err)
	}
	for _, path := range fields.Require("contracts").Names() {
		s.Contracts = append(s.Contracts, c.resolve(path))
	}
	vars := fields.Get("vars").AnyFields()
	for _, name := range vars.Keys() {
		s.Vars[name] = plainText(vars.Get(name))
	}
	s.FailOn = plan.ParseSeverity(fields.Get("fail_on").OneOf(plan.Blocking.String(), plan.Advisory.String()))
	if retries := fields.Get("retries"); retries.Present() {
		s.Retries = retries.Count()
	}
	for _, key := range []string{"timeout", "concurrency"} {
		if node := fields.Get(key); strings.HasPrefix(node.Text(), "0") && strings.Trim(node.Text(), "0.smhdw") == "" {
			node.Errorf("%s must be more than zero", key)
		}
	}
	return s
}

func decodeLocation(node contract.Node) *time.Location {
	name := node.Text()
	location, err := time.LoadLocation(name)
	if err != nil {
		node.Errorf("%q is not a time zone such as UTC or Europe/Berlin", name)
	}
	return cmp.Or(location, time.UTC)
}

func parseCron(text string) (cron.Schedule, error) {
	if strings.Contains(text, "TZ=") {
		return nil, errors.New(`give the time zone as "timezone"`)
	}
	// The library would take an interval that is too short, or negative, as one second.
	if interval, ok := strings.CutPrefix(text, "@every "); ok {
		every, err := contract.ParseDuration(interval)
		if err == nil && every < time.Second {
			err = errors.New("the interval must be 1s or more")
		}
		return cron.Every(every), err
	}
	timetable, err := cron.ParseStandard(text)
	if err != nil {
		return nil, fmt.Errorf("%w (it is minute, hour, day, month and weekday 0-6, or @hourly, @daily, @every 15m)", err)
	}
	if timetable.Next(time.Now()).IsZero() {
		return nil, errors.New("there is no such day")
	}
	return timetable, nil
}
