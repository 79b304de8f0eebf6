package compiler_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/runner"
)

// TestGoldenSQL holds each dialect's plain plan to the file that was reviewed. UPDATE=1 rewrites the files.
func TestGoldenSQL(t *testing.T) {
	specs, err := assay.Load(assay.Vars{"region": "eu"}, "testdata/contract.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range compiler.Kinds() {
		if !specs[0].Uses(kind) {
			t.Errorf("testdata/contract.yaml has no %s", kind)
		}
	}
	for _, name := range engines.Names() {
		t.Run(name, func(t *testing.T) {
			dialect, err := engines.Dialect(name)
			if err != nil {
				t.Fatal(err)
			}
			script := runner.Explain(t.Context(), assay.Tasks(runner.Review(dialect), specs), assay.Options{Options: compiler.Options{Plain: true}})
			if len(script.Unplanned) > 0 {
				t.Fatalf("some checks did not compile: %+v", script.Unplanned)
			}
			got, path := []byte(strings.Join(script.Statements, ";\n\n")+";\n"), "testdata/"+name+".sql"
			if os.Getenv("UPDATE") != "" {
				if err := os.WriteFile(path, got, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if difference := diff.Diff(path, want, "compiled", got); difference != nil {
				t.Errorf("%s", difference)
			}
		})
	}
}
