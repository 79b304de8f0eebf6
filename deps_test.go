package assay_test

import (
	"os/exec"
	"path"
	"strings"
	"testing"
)

// drivers gives, for each package under runner, part of the import path of the one driver that it may link.
var drivers = map[string]string{
	"clickhouse": "github.com/ClickHouse/", "duckdb": "github.com/duckdb/", "postgres": "github.com/jackc/",
	"snowflake": "github.com/snowflakedb/", "mysql": "github.com/go-sql-driver/", "trino": "github.com/trinodb/",
}

func TestALibraryUserLinksOnlyTheEnginesImported(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`,
		".", "./schema", "./contract", "./dialects/...", "./plan", "./compiler", "./report", "./runner/...", "./cmd/assay").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		name, deps, _ := strings.Cut(line, " ")
		if strings.Contains(deps, "assay/integration") {
			t.Errorf("%s links what is only for tests", name)
		}
		if strings.Contains(name, "/cmd/") {
			continue
		}
		own := ""
		if strings.HasSuffix(path.Dir(name), "/runner") {
			if own = path.Base(name); !strings.Contains(deps, drivers[own]) || drivers[own] == "" {
				t.Errorf("%s does not link the driver listed for it", name)
			}
		}
		for engine, driver := range drivers {
			if engine != own && !strings.Contains(name, "/runner/"+engine+"/") && strings.Contains(deps, driver) {
				t.Errorf("%s links the driver of %s", name, engine)
			}
		}
		if path.Base(name) == "compiler" && (strings.Contains(deps, "assay/dialects/") || strings.Contains(deps, "assay/runner")) {
			t.Errorf("the compiler knows of an engine, or of the runner")
		}
	}
}
