package main

import (
	"strings"
	"testing"
)

func TestOneServerToAHistory(t *testing.T) {
	p := project{t, t.TempDir()}
	p.write("assay.yaml", `schedules: [{name: s, cron: "0 3 1 1 *", contracts: c.yaml}]`)
	p.write("c.yaml", "{file: t.csv, expect: [primary_key: id]}")
	p.write("t.csv", "id\n1\n")
	first, _ := p.serve()
	const refusal = "assay: cannot lock the history .assay/history.db: another assay serve is using it"
	if _, stderr := p.run(2, "serve", "--listen", "127.0.0.1:0"); !strings.HasPrefix(stderr, refusal) {
		t.Error(stderr)
	}
	p.run(0, "check", "c.yaml", "--record")
	if runs, _ := p.run(0, "history"); strings.Count(runs, "PASSED") != 2 {
		t.Error(runs)
	}

	// One that is killed leaves no lock behind.
	p.kill(first)
	second, log := p.serve()
	p.kill(second)
	if !strings.Contains(log, `"run":3,"outcome":"passed"`) {
		t.Error(log)
	}
}
