package history

import (
	"io"
	"iter"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

func TestFilters(t *testing.T) {
	store := create(t, tempPath(t))
	for n := 1; n <= 6; n++ {
		entry := entryOn(n)
		if n%2 == 0 {
			entry.Schedule, entry.Report.Tables = "hourly", entry.Report.Tables[1:]
		}
		record(t, store, entry)
	}
	for _, test := range []struct {
		filter Filter
		want   []int64
	}{
		{Filter{}, []int64{6}},
		{Filter{Limit: 9}, []int64{6, 5, 4, 3, 2, 1}},
		{Filter{Limit: 2, Newest: 4}, []int64{4, 3}},
		{Filter{Limit: 9, Run: 3}, []int64{3}},
		{Filter{Limit: 9, Run: 7}, nil},
		{Filter{Limit: 9, Run: 3, Schedule: "hourly"}, nil},
		{Filter{Limit: 2, Schedule: "hourly"}, []int64{6, 4}},
		{Filter{Limit: 9, Table: func(name string) bool { return name == "t" }}, []int64{5, 3, 1}},
	} {
		var got []int64
		for run, err := range store.Runs(t.Context(), test.filter) {
			must(t, err)
			got = append(got, run.ID)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %v", test.filter, got)
		}
	}
}

func TestASlowReaderKeepsNoWriterWaiting(t *testing.T) {
	path := tempPath(t)
	reader := create(t, path)
	record(t, reader, entryOn(1))
	record(t, reader, entryOn(2))
	writer, err := open(t.Context(), path, "rw", 0, migrations)
	must(t, err)
	defer writer.Close()
	for _, err := range reader.Runs(t.Context(), Filter{Limit: 9}) {
		must(t, err)
		record(t, writer, entryOn(3))
	}
	wantContents(t, reader, "4 12 12 4 3 mark 3 baseline 3 ok")
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAListHoldsOneRunAtATime(t *testing.T) {
	const count, runBytes = 40, 64 << 10
	store := create(t, tempPath(t))
	for n := range count {
		entry := entryOn(n)
		result := &entry.Report.Tables[0].Results[0]
		result.SQL = strings.Repeat("x", runBytes/2)
		result.Observed = result.Observed.With(result.SQL, result.Observed[0].Value)
		record(t, store, entry)
	}
	for name, write := range map[string]func(io.Writer, iter.Seq2[plan.Run, error]) error{
		"json": report.RunsJSON, "text": report.Style{}.Runs, "trends": report.Style{}.RunsAndTrends,
	} {
		before, most, read := liveBytes(), int64(0), 0
		must(t, write(io.Discard, func(yield func(plan.Run, error) bool) {
			for run, err := range store.Runs(t.Context(), Filter{Limit: count}) {
				most = max(most, liveBytes()-before)
				read++
				if !yield(run, err) {
					return
				}
			}
		}))
		if read < count || most > count*runBytes/3 {
			t.Errorf("%s read %d runs, and held %d bytes", name, read, most)
		}
	}
}
