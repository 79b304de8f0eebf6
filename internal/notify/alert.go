// Package notify tells Slack and webhooks when a table starts failing, cannot be checked, or recovers.
//
// Alerts wait in memory until they are delivered. The history keeps a copy, for a restart.
package notify

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/internal/pipeline"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

// event is what has become of a table.
type event string

// The events.
const (
	eventFailing   event = "failing"
	eventUnchecked event = "error"
	eventRecovered event = "recovered"
	// eventRemoved closes the alert on a table that the schedule no longer checks.
	eventRemoved event = "removed"
)

// alert holds all the changes that one run found. It is a webhook's body.
type alert struct {
	Version int `json:"version"`
	// ID is the same in every attempt, so that a receiver can drop repeats.
	ID       string    `json:"id"`
	Schedule string    `json:"schedule"`
	Run      int64     `json:"run,omitempty"`
	Started  time.Time `json:"started"`
	Changes  []change  `json:"changes"`
}

// change is one table's event.
type change struct {
	Table string `json:"table"`
	// Source is set only where the name alone may not say which table is meant.
	Source string       `json:"source,omitempty"`
	Event  event        `json:"event"`
	Counts report.Tally `json:"counts"`
	Issues []issue      `json:"issues"`
}

// issue is a check that keeps its table from passing.
type issue struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	Reason string `json:"reason"`
	// Observed holds counts only.
	Observed plan.Fields `json:"observed"`
}

// Announce returns the standings after a run, and a message for each channel if they have changed.
func Announce(run plan.Run, before history.Standings, channels []config.Channel) (history.Standings, []history.Message, error) {
	// Nobody is told, so a channel that is added later hears of all that fails then.
	if len(channels) == 0 {
		return nil, nil, nil
	}
	after, changes := compare(before, run.Report)
	if len(changes) == 0 {
		return after, nil, nil
	}
	a := alert{Version: 1, ID: rand.Text(), Schedule: run.Schedule, Run: run.ID, Started: run.Report.Started.UTC(), Changes: changes}
	var messages []history.Message
	for _, channel := range channels {
		body, err := a.body(channel.Kind)
		if err != nil {
			return nil, nil, err
		}
		messages = append(messages, history.Message{Channel: channel.Name, Body: string(body)})
	}
	return after, messages, nil
}

func (a alert) body(kind config.ChannelKind) ([]byte, error) {
	if kind == config.Slack {
		return json.Marshal(slackMessageOf(a))
	}
	return json.Marshal(a)
}

// compare keeps a standing only for the tables that do not pass.
func compare(before history.Standings, result *plan.Report) (history.Standings, []change) {
	tables := report.ByTable(result)
	after := history.Standings{}
	changes := []change{}
	before = carryOver(before, tables)
	seen := map[plan.TableID]bool{}
	partial := false
	for _, table := range tables {
		seen[table.TableID] = true
		partial = partial || table.Outcome == plan.Incomplete && pipeline.IsPlaceholder(table.Name)
		if table.Outcome != plan.Passed {
			after[table.TableID] = table.Outcome
		}
		if table.Outcome != before[table.TableID] {
			changes = append(changes, changeOf(result, table))
		}
	}
	for _, id := range inOrder(before) {
		gone := change{Table: id.Name, Event: eventRemoved, Issues: []issue{}}
		switch placeholder := pipeline.IsPlaceholder(id.Name); {
		case seen[id]:
			continue
		case id.Name == plan.HistorySubject:
			changes = append(changes, change{Table: id.Name, Event: eventRecovered, Issues: []issue{}})
			continue
		case partial && (!placeholder || seen[plan.TableID{Name: plan.ContractsSubject}]):
			// The run could not tell which tables there are.
			after[id] = before[id]
			continue
		case placeholder && before[id] == plan.Incomplete:
			gone.Event = eventRecovered
		}
		if slices.ContainsFunc(tables, func(table report.Table) bool { return table.Source != "" && table.Source != id.Source }) {
			gone.Source = id.Source
		}
		changes = append(changes, gone)
	}
	return after, changes
}

// carryOver lets a table keep its standing when its source cannot be opened, and so has no address, or can be again.
// So does one that fails just as before under another address.
func carryOver(before history.Standings, tables []report.Table) history.Standings {
	standings := maps.Clone(before)
	for _, id := range inOrder(before) {
		if slices.ContainsFunc(tables, func(table report.Table) bool { return table.TableID == id }) {
			continue
		}
		var successor *report.Table
		for i, table := range tables {
			_, taken := standings[table.TableID]
			same := table.Source == "" || id.Source == "" || table.Outcome == before[id]
			if table.Name == id.Name && same && !taken && (successor == nil || successor.Outcome == plan.Passed) {
				successor = &tables[i]
			}
		}
		if successor != nil {
			standings[successor.TableID] = before[id]
			delete(standings, id)
		}
	}
	return standings
}

func inOrder(standings history.Standings) []plan.TableID {
	return slices.SortedFunc(maps.Keys(standings), func(a, b plan.TableID) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Source, b.Source))
	})
}

var outcomeEvents = map[plan.Outcome]event{plan.Passed: eventRecovered, plan.Failed: eventFailing, plan.Incomplete: eventUnchecked}

func changeOf(result *plan.Report, table report.Table) change {
	c := change{Table: table.Name, Event: outcomeEvents[table.Outcome], Counts: report.Count(result, table.Reports...), Issues: []issue{}}
	if table.Title != table.Name {
		c.Source = table.Source
	}
	for _, part := range table.Reports {
		for _, r := range part.Results {
			if !result.Blocks(r) {
				continue
			}
			counts := slices.DeleteFunc(slices.Clone(r.Observed), func(f plan.Field) bool {
				_, isCount := f.Value.(plan.Count)
				return !isCount
			})
			// A minimum or a maximum is one row's value.
			if r.Status == plan.Fail && r.Observed.Get("value") != nil && r.Kind != "count" {
				r.Reason = "its value is out of bounds"
			}
			c.Issues = append(c.Issues, issue{r.Name, r.Status.String(), r.Reason, counts})
		}
	}
	return c
}
