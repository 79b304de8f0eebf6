package report

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
)

// Caption says which run it is.
func Caption(r plan.Run) string {
	if r.ID == 0 {
		return printable.Text(r.Schedule)
	}
	return strings.TrimPrefix(fmt.Sprintf("%s, run %d", printable.Text(r.Schedule), r.ID), ", ")
}

// Runs writes one line for each run. It goes through them twice, first for the widths of the columns, and keeps none.
func (s Style) Runs(w io.Writer, runs iter.Seq2[plan.Run, error]) error {
	return s.writeRuns(w, runs, func(plan.Run) {})
}

// RunsAndTrends adds to Runs how each check of each table has fared. The runs come newest first.
func (s Style) RunsAndTrends(w io.Writer, runs iter.Seq2[plan.Run, error]) error {
	records := trackRecords{}
	if err := s.writeRuns(w, runs, records.add); err != nil {
		return err
	}
	return s.writeTrackRecords(w, records)
}

func (s Style) writeRuns(w io.Writer, runs iter.Seq2[plan.Run, error], written func(plan.Run)) error {
	heading := []cell{{"RUN", faint}, {"STARTED", faint}, {"SCHEDULE", faint}, {"OUTCOME", faint}, {"CHECKS", faint}}
	widths := widthsOf(heading)
	for run, err := range runs {
		if err != nil {
			return err
		}
		widths.fit(runRow(run))
	}
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, s.align(heading, widths))
	for run, err := range runs {
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(out, s.align(runRow(run), widths)); err != nil {
			return err
		}
		written(run)
	}
	return out.Flush()
}

func runRow(r plan.Run) []cell {
	outcome := r.Report.Outcome()
	return []cell{
		{text: fmt.Sprint(r.ID)}, {text: formatTime(r.Report.Started)}, {text: cmp.Or(printable.Text(r.Schedule), "-")},
		{verdictOf(outcome), outcomeColours[outcome]}, {text: summaryOf(r.Report)},
	}
}

type jsonRun struct {
	ID       int64     `json:"id"`
	Schedule string    `json:"schedule,omitempty"`
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"duration_seconds"`
	Outcome  string    `json:"outcome"`
	jsonReport
}

// RunsJSON writes the runs as a JSON list, one at a time. Each is the object that JSON writes, with when and how it ran.
func RunsJSON(w io.Writer, runs iter.Seq2[plan.Run, error]) error {
	var item bytes.Buffer
	encoder := newJSONEncoder(&item, "  ")
	before := "[\n  "
	end := "[]\n"
	for run, err := range runs {
		if err != nil {
			return err
		}
		item.Reset()
		item.WriteString(before)
		r := run.Report
		if err := encoder.Encode(jsonRun{run.ID, run.Schedule, r.Started.UTC(), r.Duration.Seconds(), OutcomeName(r.Outcome()), jsonOf(r)}); err != nil {
			return err
		}
		if _, err := w.Write(bytes.TrimSpace(item.Bytes())); err != nil {
			return err
		}
		before = ",\n  "
		end = "\n]\n"
	}
	_, err := io.WriteString(w, end)
	return err
}
