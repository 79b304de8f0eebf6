package integration

import (
	"slices"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
)

// TestTPCH checks tables that nobody here designed. At this scale lineitem is large enough for the planner's shortcuts.
func TestTPCH(t *testing.T) {
	skipIfShort(t)
	tables, err := harness.TPCH(t.Context(), 0.01)
	must(t, err)
	named := func(name string) harness.Table {
		return tables[slices.IndexFunc(tables, func(table harness.Table) bool { return table.Name == name })]
	}
	contract := harness.TPCHContract(tables)
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		for _, table := range tables {
			must(t, box.Create(t.Context(), table))
		}
		expect := func(want map[string]string) {
			t.Helper()
			for name, box := range plans(box, contract) {
				report := check(t, box, contract, assay.Options{})
				conformanceCase{Want: want}.compare(t, name, report)
				if len(report.Tables) != 8 {
					t.Errorf("%s: %d tables were checked", name, len(report.Tables))
				}
			}
		}
		expect(map[string]string{"lineitem/row_count": "pass rows=60175", "lineitem/primary_key": "pass duplicate_keys=0"})

		lineitem, orders, nation := named("lineitem"), named("orders"), named("nation")
		lineitem.Rows = [][]*string{lineitem.Rows[7], lineitem.Rows[7], lineitem.Rows[60000]}
		must(t, box.Insert(t.Context(), lineitem))
		orders.Rows = [][]*string{append([]*string{nil}, orders.Rows[0][1:]...)}
		must(t, box.Insert(t.Context(), orders))
		nation.Columns = slices.Clone(nation.Columns)
		nation.Columns[2].Type = "string"
		must(t, box.Create(t.Context(), nation))
		expect(map[string]string{
			"lineitem/primary_key": "fail null_rows=0 duplicate_keys=2 duplicate_rows=3",
			"orders/primary_key":   "fail null_rows=1 duplicate_keys=0 duplicate_rows=0",
			"nation/types_match":   "fail: n_regionkey", "nation/primary_key": "skip", "nation/row_count": "skip",
		})
	})
}
