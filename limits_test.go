package assay_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects/clickhouse"
	"github.com/assay-sql/assay/dialects/postgres"
	"github.com/assay-sql/assay/runner"
)

func allocatedBy(work func()) (megabytes uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

func TestPastALimitTheRefusalIsClearAndCheap(t *testing.T) {
	laughs := "table: t\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 15; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, c := range map[string]struct{ yaml, want string }{
		"size":        {strings.Repeat("#", contract.MaxFileBytes+1), "larger than"},
		"aliases":     {laughs, "with its aliases expanded"},
		"a loop":      {"&a {table: t, <<: *a}", "nests more than"},
		"nesting":     {"table: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "nests more than"},
		"far nesting": {strings.Repeat("[", 1<<20), "depth"},
		"a list":      {"table: t\nexpect: [not_null: [" + strings.Repeat("a,", contract.MaxListLength+1) + "]]", "more than"},
		"a type":      {"table: t\ncolumns: [{name: a, type: " + strings.Repeat("array<", 1<<16) + "}]", "nests more than"},
		"a number":    {"table: t\nexpect: [range: {column: a, max: 1e999999999}]", "must be a number"},
		"a pattern":   {"table: t\nexpect: [pattern: {column: a, regex: '((a{999}){999}){999}'}]", "invalid pattern"},
	} {
		var err error
		megabytes := allocatedBy(func() { _, err = assay.Parse(nil, "c.yaml", []byte(c.yaml)) })
		if err == nil || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 2000 || megabytes > 200 {
			t.Errorf("%s: allocated %d MB and got %.300v", name, megabytes, err)
		}
	}
}

// TestWorkGrowsInStep counts allocations, which unlike time are the same on any machine.
func TestWorkGrowsInStep(t *testing.T) {
	for name, c := range map[string]struct {
		head, each string
		size       int
	}{
		"tables":  {"", "---\n{table: t%d, columns: [id], expect: [primary_key: id, not_null: v]}\n", 5000},
		"columns": {"table: t\nexpect:\n", "  - range: {column: c%d, min: 0}\n", 1000},
		"values":  {"table: t\nexpect:\n- accepted_values:\n    column: c\n    values:\n", "    - v%d\n", 50_000},
	} {
		cost := func(size int) uint64 {
			var yaml strings.Builder
			for i := range size {
				fmt.Fprintf(&yaml, c.each, i)
			}
			return allocatedBy(func() {
				specs, err := assay.Parse(nil, "c.yaml", []byte(c.head+yaml.String()))
				if err != nil {
					t.Fatal(err)
				}
				runner.Explain(t.Context(), assay.Tasks(runner.Review(postgres.Dialect{}), specs), assay.Options{})
			})
		}
		if small, large := cost(c.size/5), cost(c.size); large > 7*(small+1) {
			t.Errorf("five times the %s took %d MB against %d", name, large, small)
		}
	}
}

// FuzzContract holds that any text is either refused with a position, or compiles.
func FuzzContract(f *testing.F) {
	for _, path := range []string{"compiler/testdata/contract.yaml", "examples/shop/orders.yaml"} {
		seed, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Add([]byte("{table: t, incremental: {column: c, lookback: 1h}, expect: [{not_null: [a, b], name: n, tolerance: 1%}]}"))
	f.Fuzz(func(t *testing.T, yaml []byte) {
		specs, err := assay.Parse(assay.Vars{"region": "eu"}, "c.yaml", yaml)
		if err != nil && !strings.HasPrefix(err.Error(), "c.yaml") {
			t.Errorf("the error has no position: %v", err)
		}
		for _, statement := range runner.Explain(t.Context(), assay.Tasks(runner.Review(clickhouse.Dialect{}), specs), assay.Options{}).Statements {
			if strings.ContainsRune(statement, 0) {
				t.Errorf("a NUL is left in %q", statement)
			}
		}
	})
}
