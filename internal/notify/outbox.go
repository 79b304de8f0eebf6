package notify

import (
	"maps"
	"slices"
	"sync"

	"github.com/assay-sql/assay/internal/history"
)

// Outbox holds the alerts that wait, in memory. Its methods may be called from several goroutines.
type Outbox struct {
	mutex   sync.Mutex
	lastID  int64
	waiting map[string][]history.Message
	settled map[string]int64
}

// NewOutbox starts with the alerts that an earlier process has left.
func NewOutbox(waiting []history.Message) *Outbox {
	o := &Outbox{waiting: map[string][]history.Message{}, settled: map[string]int64{}}
	o.Add(waiting)
	return o
}

// Add puts alerts behind those of their channels.
func (o *Outbox) Add(messages []history.Message) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, message := range messages {
		o.waiting[message.Channel] = append(o.waiting[message.Channel], message)
		o.lastID = max(o.lastID, message.ID)
	}
}

// Pending counts a channel's alerts.
func (o *Outbox) Pending(channel string) int {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return len(o.waiting[channel])
}

// State returns all that a history must hold of the outbox, whichever writes it has missed.
func (o *Outbox) State() (waiting []history.Message, settled map[string]int64) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return slices.Concat(slices.Collect(maps.Values(o.waiting))...), maps.Clone(o.settled)
}

// Number gives each of the messages its ID.
func (o *Outbox) Number(messages []history.Message) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for i := range messages {
		o.lastID++
		messages[i].ID = o.lastID
	}
}

func (o *Outbox) oldest(channel string) (history.Message, bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.waiting[channel]) == 0 {
		return history.Message{}, false
	}
	return o.waiting[channel][0], true
}

// settle takes the oldest alert of a channel out.
func (o *Outbox) settle(channel string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.settled[channel] = max(o.settled[channel], o.waiting[channel][0].ID)
	o.waiting[channel] = o.waiting[channel][1:]
}
