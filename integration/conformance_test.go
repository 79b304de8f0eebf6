package integration

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// conformanceCase is one document of testdata/cases.
type conformanceCase struct {
	Name string
	// Tables maps "name(column type [not null], ...)" to rows.
	Tables map[string][][]*string
	// Setup holds statements by engine, or under "all". A case that lists engines but not "all" is only about those.
	Setup map[string][]string
	// Contract is one contract, or a list of them.
	Contract    yaml.Node
	KeepGoing   bool `yaml:"keep_going"`
	OnlyColumns bool `yaml:"only_columns"`
	Since       string
	// NotPasted, if set, says why the plan for review cannot run as it is printed.
	NotPasted string `yaml:"not_pasted"`
	// Want maps a result's name, or "table/name", to its status ("skip" too), then any observed values as name=value,
	// "advisory", and after a colon part of the reason. A result that is not listed must pass.
	Want map[string]string
}

// now is the time at which the cases are judged.
var now = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

var atNow = assay.Options{Options: compiler.Options{Now: now}}

func loadCases(t *testing.T) []conformanceCase {
	t.Helper()
	paths, err := filepath.Glob("testdata/cases/*.yaml")
	must(t, err)
	var cases []conformanceCase
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		decoder := yaml.NewDecoder(strings.NewReader(string(text)))
		decoder.KnownFields(true)
		for {
			var c conformanceCase
			if err := decoder.Decode(&c); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			cases = append(cases, c)
		}
	}
	return cases
}

var columnDefinition = regexp.MustCompile(`("[^"]*"|\S+) ([\w<>]+(?:\([\d,]+\))?)( not null)?(?:, |$)`)

func parseTable(definition string, rows [][]*string) harness.Table {
	name, columns, _ := strings.Cut(strings.TrimSuffix(definition, ")"), "(")
	table := harness.Table{Name: name, Rows: rows}
	for _, match := range columnDefinition.FindAllStringSubmatch(columns, -1) {
		table.Columns = append(table.Columns, harness.Column{Name: match[1], Type: match[2], NotNull: match[3] != ""})
	}
	return table
}

func TestConformance(t *testing.T) {
	cases := loadCases(t)
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		for name := range engine.Skips {
			if !slices.ContainsFunc(cases, func(c conformanceCase) bool { return c.Name == name }) {
				t.Errorf("there is no case %q to skip", name)
			}
		}
		for _, c := range cases {
			if len(c.Setup) == 0 || c.Setup["all"] != nil || c.Setup[engine.Name] != nil {
				t.Run(c.Name, func(t *testing.T) { c.run(t, engine) })
			}
		}
	})
}

func (c conformanceCase) run(t *testing.T, engine *harness.Engine) {
	if reason, skipped := engine.Skips[c.Name]; skipped {
		t.Skip(reason)
	}
	box := newSandbox(t, engine)
	for definition, rows := range c.Tables {
		err := box.Create(t.Context(), parseTable(definition, rows))
		if reason, ok := errors.AsType[harness.Unsupported](err); ok {
			t.Skip(reason)
		}
		must(t, err)
	}
	setup, own := c.Setup[engine.Name]
	if !own {
		setup = c.Setup["all"]
	}
	must(t, box.Run(t.Context(), setup...))

	contract := c.contractText(t)
	options := compiler.Options{KeepGoing: c.KeepGoing, OnlyColumns: c.OnlyColumns, Since: c.Since, Now: now, Samples: 2}
	for name, box := range plans(box, contract) {
		report := check(t, box, contract, assay.Options{Options: options})
		c.compare(t, name, report)
		if name == "plain" && !t.Failed() {
			checkOfferedRows(t, box, report)
			if c.NotPasted == "" {
				c.checkPasted(t, box, contract, report)
			}
		}
	}
}

func (c conformanceCase) contractText(t *testing.T) string {
	documents := []*yaml.Node{&c.Contract}
	if c.Contract.Kind == yaml.SequenceNode {
		documents = c.Contract.Content
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	for _, document := range documents {
		must(t, encoder.Encode(document))
	}
	must(t, encoder.Close())
	return text.String()
}

func (c conformanceCase) compare(t *testing.T, planName string, report *plan.Report) {
	t.Helper()
	met := map[string]bool{}
	wanted := func(table, name string) string {
		qualified := strings.ToLower(table[strings.LastIndex(table, ".")+1:]) + "/" + name
		for _, key := range []string{qualified, name} {
			if want, ok := c.Want[key]; ok {
				met[key] = true
				return want
			}
		}
		return "pass"
	}
	for _, table := range report.Tables {
		for _, result := range table.Results {
			if want := wanted(table.Table, result.Name); !meets(result, want) {
				t.Errorf("%s: want %q, got %s", planName, want, describe(result))
			}
		}
		for _, skip := range table.Skipped {
			if want := wanted(table.Table, skip.Name); want != "skip" {
				t.Errorf("%s: want %q, but %s was skipped: %s", planName, want, skip.Name, skip.Reason)
			}
		}
	}
	for name := range c.Want {
		if !met[name] {
			t.Errorf("%s: there is no result %q", planName, name)
		}
	}
	if len(c.Want) == 0 {
		t.Error("the case wants nothing")
	}
}

func meets(result plan.Result, want string) bool {
	want, reason, _ := strings.Cut(want, ": ")
	words := strings.Fields(want)
	for _, word := range words[1:] {
		if name, value, ok := strings.Cut(word, "="); ok {
			if observed := result.Observed.Get(name); observed == nil || strings.ReplaceAll(observed.String(), " ", "") != value {
				return false
			}
		}
	}
	return words[0] == result.Status.String() && slices.Contains(words, "advisory") == (result.Severity == plan.Advisory) &&
		strings.Contains(strings.ToLower(result.Reason), strings.ToLower(reason)) && (result.Status == plan.Error) == (result.Fault != nil)
}

// checkOfferedRows runs the query that each failure offers, and holds it to the failure's counts.
func checkOfferedRows(t *testing.T, box *harness.Sandbox, report *plan.Report) {
	t.Helper()
	for _, table := range report.Tables {
		for _, result := range table.Results {
			var want plan.Count
			for _, name := range []string{"failing_rows", "null_rows", "duplicate_keys", "duplicate_rows"} {
				count, _ := result.Observed.Get(name).(plan.Count)
				want += count
			}
			if want == 0 || result.Status != plan.Fail || table.Window != nil {
				continue
			}
			rows, err := box.Query(t.Context(), result.RowsSQL)
			must(t, err)
			if len(rows) != int(want) || len(result.Samples) != min(len(rows), 2) {
				t.Errorf("%s: want %d rows, got %d and %d samples from\n%s", result.Name, want, len(rows), len(result.Samples), result.RowsSQL)
			}
		}
	}
}

// checkPasted runs what `assay sql --dialect` prints, wherever the table is as the contract presumes.
func (c conformanceCase) checkPasted(t *testing.T, box *harness.Sandbox, contract string, report *plan.Report) {
	t.Helper()
	for _, table := range report.Tables {
		for _, result := range table.Results {
			if result.Status != plan.Pass && (result.Observed == nil || result.Kind == "table_exists") {
				return
			}
		}
	}
	specs, err := assay.Parse(assay.Vars{"schema": box.Schema}, "contract.yaml", []byte(contract))
	must(t, err)
	options := compiler.Options{Plain: true, Since: c.Since, OnlyColumns: c.OnlyColumns}
	script := runner.Explain(t.Context(), assay.Tasks(runner.Review(box.Engine.Dialect), specs), assay.Options{Options: options})
	if len(script.Unplanned) > 0 || len(script.Statements) == 0 {
		t.Fatalf("the plan for review is not whole: %+v", script)
	}
	_, err = box.Query(t.Context(), script.Statements...)
	must(t, err)
}
