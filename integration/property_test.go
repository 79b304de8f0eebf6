package integration

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
)

const defaultRounds = "25"

// The run is the same each time, unless -rapid.seed or -rapid.checks ask for another.
func init() {
	for name, value := range map[string]string{"rapid.seed": "20270102", "rapid.checks": defaultRounds, "rapid.nofailfile": "true", "rapid.shrinktime": "20s"} {
		if err := flag.Set(name, value); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
}

// checkProperty is rapid.Check, cut short on a slow engine unless -rapid.checks asks for a number of rounds.
func checkProperty(t *testing.T, engine *harness.Engine, property func(*rapid.T)) {
	t.Helper()
	limited := engine.Rounds > 0 && flag.Lookup("rapid.checks").Value.String() == defaultRounds
	begun, passed := 0, 0
	rapid.Check(t, func(rt *rapid.T) {
		// After a failure every round runs, so that it can be shrunk.
		if limited && passed >= engine.Rounds && passed == begun {
			return
		}
		begun++
		property(rt)
		passed++
	})
}

// TestProperty holds every engine, under every plan, to a plain evaluation in Go of random contracts on random tables.
func TestProperty(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		checkProperty(t, engine, func(rt *rapid.T) {
			child, parent := drawTables(rt, engine)
			for _, table := range []harness.Table{child.forHarness("t"), parent.forHarness("parent")} {
				err := box.Create(t.Context(), table)
				if reason, ok := errors.AsType[harness.Unsupported](err); ok {
					rt.Skip(reason)
				}
				must(rt, err)
			}
			rules := rapid.SliceOfN(rapid.Custom(func(rt *rapid.T) rule { return drawRule(rt, engine, child, parent) }), 8, 16).Draw(rt, "rules")
			contract := "table: t\nexpect:\n"
			for i, r := range rules {
				contract += fmt.Sprintf("  - {%s, name: r%d}\n", r.yaml, i)
			}
			for name, box := range plans(box, contract) {
				report := checkUnrefused(rt, box, contract, atNow)
				results := report.Tables[0].Results[1:]
				if len(results) != len(rules) {
					rt.Fatalf("%s: %d results for %d rules", name, len(results), len(rules))
				}
				for i, result := range results {
					if !meets(result, rules[i].want) && !isInexpressible(engine, result) {
						rt.Fatalf("%s: %s\nwant %s\ngot  %s", name, rules[i].yaml, rules[i].want, describe(result))
					}
				}
			}
		})
	})
}

// isInexpressible is the one error allowed. Snowflake has one flag for all of a pattern's anchors, so it cannot anchor to
// both a line and the whole text. What matches nothing is written with such an anchor too.
func isInexpressible(engine *harness.Engine, result plan.Result) bool {
	if engine != harness.Snowflake || result.Kind != "pattern" || !strings.Contains(result.Reason, "cannot express") {
		return false
	}
	re, err := syntax.Parse(result.Expected.Get("regex").String(), syntax.Perl)
	return err == nil && uses(re, syntax.OpBeginLine, syntax.OpEndLine) && uses(re, syntax.OpBeginText, syntax.OpEndText, syntax.OpNoMatch)
}

func uses(re *syntax.Regexp, ops ...syntax.Op) bool {
	op := re.Op
	if op == syntax.OpCharClass && len(re.Rune) == 0 {
		op = syntax.OpNoMatch
	}
	return slices.Contains(ops, op) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return uses(sub, ops...) })
}

// yamlText quotes text for YAML, of which JSON is a part.
func yamlText(text string) string {
	quoted, err := json.Marshal(text)
	if err != nil {
		panic(err)
	}
	return string(quoted)
}
