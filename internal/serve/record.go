package serve

import (
	"context"
	"errors"

	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/internal/notify"
	"github.com/assay-sql/assay/plan"
)

// record writes a run with its alerts, unless the history has given an error already. If it is not written, the run
// has one more error, and its alerts are sent all the same.
func (j *job) record(ctx context.Context, entry history.Entry, historyErr error) (plan.Run, error) {
	run := plan.Run{Schedule: entry.Schedule, Report: entry.Report}
	outbox := j.server.outbox
	var standings history.Standings
	var messages []history.Message
	entry.Announce = func(id int64) (history.Alerts, error) {
		var err error
		run.ID = id
		standings, messages, err = notify.Announce(run, j.standings, j.server.Config.Notify)
		outbox.Number(messages)
		waiting, settled := outbox.State()
		return history.Alerts{Standings: standings, Waiting: append(waiting, messages...), Settled: settled}, err
	}
	if historyErr == nil {
		_, historyErr = j.server.keeper.Record(ctx, entry)
	}
	if historyErr != nil {
		run.ID = 0
		run.Report.Tables = append(run.Report.Tables, plan.Unchecked(plan.HistorySubject, "history", historyErr))
		// The alerts are now the other server's to send.
		if errors.Is(historyErr, history.ErrInUse) {
			j.server.fail(historyErr)
			return run, historyErr
		}
		if _, err := entry.Announce(0); err != nil {
			j.log.Error("alert not written", "error", err.Error())
			return run, historyErr
		}
	}
	j.standings = standings
	outbox.Add(messages)
	for _, courier := range j.server.couriers {
		courier.Wake()
	}
	return run, historyErr
}
