package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
)

// trackRecord is how one check has fared. Of all runs but the latest it keeps only what its sparkline draws.
type trackRecord struct {
	check  string
	latest plan.Point
	// levels come newest first.
	levels []level
}

// tableRecord keeps a table's checks in the order in which they were first seen.
type tableRecord struct {
	checks []*trackRecord
	byName map[string]*trackRecord
}

type trackRecords map[plan.TableID]*tableRecord

// add takes a run that is older than all so far.
func (t trackRecords) add(run plan.Run) {
	for _, table := range run.Report.Tables {
		for _, result := range table.Results {
			point := plan.Point{At: run.Report.Started, Status: result.Status, Observed: result.Observed}
			record := t.of(plan.TableID{Source: table.Source, Name: table.Table}, result.Name)
			if len(record.levels) == 0 {
				record.latest = point
			}
			record.levels = append(record.levels, levelOf(point))
		}
	}
}

func (t trackRecords) of(id plan.TableID, check string) *trackRecord {
	if t[id] == nil {
		t[id] = &tableRecord{byName: map[string]*trackRecord{}}
	}
	table := t[id]
	if table.byName[check] == nil {
		table.byName[check] = &trackRecord{check: check}
		table.checks = append(table.checks, table.byName[check])
	}
	return table.byName[check]
}

func (s Style) writeTrackRecords(w io.Writer, records trackRecords) error {
	out := bufio.NewWriter(w)
	byName := func(a, b plan.TableID) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Source, b.Source))
	}
	for _, id := range slices.SortedFunc(maps.Keys(records), byName) {
		fmt.Fprintf(out, "\n%s\n", strings.TrimSpace(s.paint(bold, printable.Text(id.Name))+"  "+s.paint(faint, shownSource(id.Source))))
		rows := [][]cell{{{"CHECK", faint}, {"PASSED", faint}, {"LATEST", faint}, {"OLDEST TO NEWEST", faint}}}
		for _, record := range records[id].checks {
			rows = append(rows, s.trackRow(record))
		}
		widths := widthsOf(rows...)
		for _, row := range rows {
			fmt.Fprintln(out, "  "+s.align(row, widths))
		}
	}
	return out.Flush()
}

func (s Style) trackRow(record *trackRecord) []cell {
	var observed plan.Fields
	if _, isNumber := measure(record.latest); isNumber {
		observed = record.latest.Observed
	}
	levels := slices.Clone(record.levels)
	slices.Reverse(levels)
	return []cell{
		{text: printable.Text(record.check)}, {text: fmt.Sprintf("%d of %d", countPasses(levels), len(levels))},
		{text: fmt.Sprintf("%-5s  %s", record.latest.Status, clip(observed.String()))}, {text: s.sparkline(levels)},
	}
}
