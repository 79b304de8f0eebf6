package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/plan"
)

// wantLast holds the last result to a number of failing rows, and all before it to a pass.
func wantLast(t *testing.T, report *plan.Report, failingRows plan.Datum) {
	t.Helper()
	results := report.Tables[0].Results
	for i, result := range results {
		if last := i == len(results)-1 && failingRows != nil; last && result.Observed.Get("failing_rows") != failingRows || !last && result.Status != plan.Pass {
			t.Error(describe(result))
		}
	}
}

func TestLengthCountsAnArraysElements(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		sqlType, err := engine.Spelling.TypeName("array<integer>")
		if err != nil {
			t.Skip(err)
		}
		box := newSandbox(t, engine)
		must(t, box.Create(t.Context(), harness.Table{Name: "t", Columns: []harness.Column{{Name: "a", Type: "array<integer>", NotNull: true}}}))
		keyword := map[string]string{"postgres": "ARRAY", "trino": "ARRAY"}[engine.Name]
		for _, elements := range []string{"", "100", "1, 2", "1, 2, 3"} {
			must(t, box.Run(t.Context(), fmt.Sprintf("INSERT INTO %s SELECT CAST(%s[%s] AS %s)", box.TableName("t"), keyword, elements, sqlType)))
		}
		wantLast(t, check(t, box, "{table: t, expect: [length: {column: a, min: 1, max: 2}]}", assay.Options{}), plan.Count(2))
	})
}

func TestAFamilyInsideAFilesArray(t *testing.T) {
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "a.jsonl"), []byte("{\"a\": [1, 2]}\n{\"a\": []}\n{\"a\": null}\n"), 0o600))
	specs, err := assay.Parse(nil, filepath.Join(folder, "c.yaml"), []byte("{file: a.jsonl, columns: [{name: a, type: array<any integer>}], expect: [length: {column: a, min: 1}]}"))
	must(t, err)
	wantLast(t, assay.Check(t.Context(), engines.Files(), specs, assay.Options{}), plan.Count(1))
}

func TestAFamilyAdmitsDomainsAndEnums(t *testing.T) {
	box := newSandbox(t, harness.Postgres)
	must(t, box.Run(t.Context(), "CREATE TYPE mood AS ENUM ('ok')", "CREATE DOMAIN age AS smallint", "CREATE TABLE t (m mood, a age)"))
	wantLast(t, check(t, box, "{table: t, columns: [{name: m, type: any text}, {name: a, type: any integer}]}", assay.Options{}), nil)
}
