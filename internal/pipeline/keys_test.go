package pipeline

import (
	"path/filepath"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/plan"
)

// TestStoredKeysStillMatch holds the keys to those in histories of format 2. Were they to change, every mark and
// baseline that users have would be lost.
func TestStoredKeysStillMatch(t *testing.T) {
	specs, err := assay.Parse(assay.Vars{"least": "0"}, "c.yaml", []byte(`
file: d.csv
description: Days.
incremental: {column: id}
where: id > ${least}
columns: [{name: id, type: bigint}]
expect: [{unique: id, name: once}, row_count_change: {max: 10%}]
`))
	if err != nil {
		t.Fatal(err)
	}
	settings, err := config.Parse("", nil)
	if err != nil {
		t.Fatal(err)
	}
	run, err := Prepare(Request{Config: settings, Contracts: specs})
	if err != nil {
		t.Fatal(err)
	}
	for want, got := range map[history.Key]history.Key{
		"6bc5fc6ed7e5214f0195209075157ae7256d0c46174eafa46f34a21cdb04ac6c": run.markKey(run.Tasks[0], "d.csv", plan.Blocking),
		"e71082c24b53e82857bdeb57597af138c6ca3bd693c6a62b24de9e21730624fa": run.baselineKey(run.Tasks[0], "d.csv"),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFilesOfOneSeriesShareAKey(t *testing.T) {
	settings, err := config.Parse("", nil)
	if err != nil {
		t.Fatal(err)
	}
	keyOf := func(path string) history.Key {
		specs, err := assay.Parse(assay.Vars{"path": path}, "c.yaml", []byte("file: ${path}\nexpect: [row_count_change: {max: 10%}]"))
		if err != nil {
			t.Fatal(err)
		}
		run, err := Prepare(Request{Config: settings, Contracts: specs})
		if err != nil {
			t.Fatal(err)
		}
		return run.seriesKey(run.Tasks[0], filepath.Clean(path))
	}
	for next, same := range map[string]bool{"in/d_02.csv": true, "./in/d_02.csv": true, "in//d_02.csv": true, "in/other.csv": false} {
		if got := keyOf(next) == keyOf("in/d_01.csv"); got != same {
			t.Errorf("%s follows in/d_01.csv: %t, want %t", next, got, same)
		}
	}
}
