package integration

import (
	"fmt"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
)

func TestViewOfAChangedTable(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		if engine == harness.Postgres {
			t.Skip("the engine refuses to change a table under a view")
		}
		box := newSandbox(t, engine)
		for _, name := range []string{"narrowed", "retyped", "gone", "kept"} {
			must(t, box.Create(t.Context(), parseTable(name+"(id bigint, x bigint)", nil)))
			must(t, box.Run(t.Context(), fmt.Sprintf("CREATE VIEW of_%s AS SELECT id, x FROM %[1]s", name)))
		}
		must(t, box.Run(t.Context(), "CREATE VIEW of_view AS SELECT id, x FROM of_retyped", "DROP TABLE gone"))
		must(t, box.Create(t.Context(), parseTable("narrowed(id bigint)", nil)))
		must(t, box.Create(t.Context(), parseTable("retyped(id bigint, x date)", nil)))

		const typed = ", columns: [id, {name: x, type: bigint}]"
		for _, contract := range []struct {
			text   string
			passes bool
		}{
			{"of_narrowed", false}, {"of_narrowed, columns: [id]", false}, {"of_gone", false}, {"of_g*", false}, {"of_gone, columns: [id]", false},
			{"of_retyped" + typed, false}, {"of_view" + typed, false}, {"of_kept, strict: true" + typed, true},
		} {
			for _, onlyColumns := range []bool{false, true} {
				report := check(t, box, "{table: "+contract.text+"}", assay.Options{Options: compiler.Options{OnlyColumns: onlyColumns}})
				if report.Passed() != contract.passes {
					t.Errorf("%s should pass: %t, got %+v", contract.text, contract.passes, report.Tables)
				}
			}
		}
	})
}

const (
	hiddenRows  = "error: a row policy applies"
	positiveIDs = "expect: [range: {column: id, min: 0}]}"
)

// testRowPolicy needs a login that sees only the id 1 of policed, over_policed and alike, but also the -1 of free.
func testRowPolicy(t *testing.T, box *harness.Sandbox, alike ...string) {
	t.Helper()
	for _, table := range append(alike, "policed", "over_policed") {
		report := check(t, box, "{table: "+table+", columns: [id], "+positiveIDs, assay.Options{})
		conformanceCase{Want: map[string]string{"range(id)": hiddenRows}}.compare(t, table, report)
		wantFault(t, report, plan.Denied)
	}
	const others = `
table: free
expect:
  - range: {column: id, min: 0}
  - references: {columns: id, table: policed}
  - sql: {query: "SELECT COUNT(*) FROM ${table} AS a, policed AS b WHERE b.id < 0"}
  - {name: harmless, sql: {query: "WITH own AS (SELECT id FROM free) SELECT COUNT(*) FROM own", min: 2}}
`
	conformanceCase{Want: map[string]string{"range(id)": "fail failing_rows=1", "references(id)": hiddenRows, "sql": hiddenRows}}.
		compare(t, "others", check(t, box, others, assay.Options{}))

	accepting := through(t, box, addOption("row_security", "on"))
	conformanceCase{Want: map[string]string{"range(id)": "pass rows=1"}}.
		compare(t, "accepted", check(t, accepting, "{table: policed, "+positiveIDs, assay.Options{}))
	conformanceCase{Want: map[string]string{"range(id)": "fail", "references(id)": "fail failing_rows=1"}}.
		compare(t, "others accepted", check(t, accepting, others, assay.Options{}))
}
