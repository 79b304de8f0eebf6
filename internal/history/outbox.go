package history

import (
	"context"

	"github.com/assay-sql/assay/plan"
)

// Standings hold what the alerts of one schedule have last said of each table.
type Standings map[plan.TableID]plan.Outcome

// Message is an alert on its way to one channel. A later one has a higher ID.
type Message struct {
	ID      int64
	Channel string
	Body    string
}

// Alerts are the state of the alerts after a run. The server works from its own copy, so that they go out whatever
// becomes of the history, and reads this one only at its start.
type Alerts struct {
	Standings Standings
	Waiting   []Message
	// Settled holds, by channel, the ID up to which none waits any more.
	Settled map[string]int64
}

const deleteSettled = `DELETE FROM outbox WHERE channel = ? AND id <= ?`

func (w *writer) alerts(schedule string, alerts Alerts) {
	w.exec(`DELETE FROM standings WHERE schedule = ?`, schedule)
	for table, outcome := range alerts.Standings {
		w.exec(`INSERT INTO standings (schedule, source, name, outcome) VALUES (?, ?, ?, ?)`, schedule, table.Source, table.Name, outcome)
	}
	for channel, id := range alerts.Settled {
		w.exec(deleteSettled, channel, id)
	}
	for _, m := range alerts.Waiting {
		w.exec(`INSERT INTO outbox (id, channel, created, body) VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET channel = excluded.channel, body = excluded.body`, m.ID, m.Channel, w.started, m.Body)
	}
}

// Standings returns those of a schedule's latest recorded run.
func (s *Store) Standings(ctx context.Context, schedule string) (Standings, error) {
	all := Standings{}
	var table plan.TableID
	var outcome plan.Outcome
	err := eachRow(ctx, s.db, `SELECT source, name, outcome FROM standings WHERE schedule = ?`, []any{schedule}, []any{&table.Source, &table.Name, &outcome}, func() error {
		all[table] = outcome
		return nil
	})
	return all, s.failure("read", err)
}

// Waiting returns the undelivered alerts, oldest first.
func (s *Store) Waiting(ctx context.Context) ([]Message, error) {
	var messages []Message
	var m Message
	err := eachRow(ctx, s.db, `SELECT id, channel, body FROM outbox ORDER BY id`, nil, []any{&m.ID, &m.Channel, &m.Body}, func() error {
		messages = append(messages, m)
		return nil
	})
	return messages, s.failure("read", err)
}
