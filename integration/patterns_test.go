package integration

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
)

// TestPatterns puts many random patterns to every awkward text, which the wider property test does only now and then.
func TestPatterns(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		texts := valuePools["string"]
		table := harness.Table{Name: "t", Columns: []harness.Column{{Name: "s", Type: "string"}}}
		for _, text := range texts {
			table.Rows = append(table.Rows, []*string{&text})
		}
		must(t, box.Create(t.Context(), table))
		testPatterns(t, box, texts)
	})
}

// In SQL_ASCII every pattern is matched against the hex of a text that is not all ASCII.
func TestPatternsOnBytes(t *testing.T) {
	t.Parallel()
	texts := valuePools["string"]
	testPatterns(t, inEncoding(t, "SQL_ASCII", "CREATE TABLE t (s text)", "INSERT INTO t VALUES ($text$"+strings.Join(texts, "$text$), ($text$")+"$text$)"), texts)
}

// testPatterns takes a sandbox whose table t holds the texts in its column s.
func testPatterns(t *testing.T, box *harness.Sandbox, texts []string) {
	t.Helper()
	engine := box.Engine
	checkProperty(t, engine, func(rt *rapid.T) {
		contract := "table: t\nexpect:\n"
		var wants []string
		for _, pattern := range rapid.SliceOfN(rapid.Custom(drawPattern), 20, 20).Draw(rt, "patterns") {
			re, err := regexp.Compile(pattern)
			if err != nil {
				continue
			}
			failing := 0
			for _, text := range texts {
				if !re.MatchString(text) {
					failing++
				}
			}
			contract += fmt.Sprintf("  - pattern: {column: s, regex: %s}\n", yamlText(pattern))
			wants = append(wants, fmt.Sprintf("%s failing_rows=%d", status(failing == 0), failing))
		}
		for _, box := range plans(box, contract) {
			for i, result := range check(rt, box, contract, assay.Options{}).Tables[0].Results[1:] {
				if !meets(result, wants[i]) && !isInexpressible(engine, result) {
					rt.Fatalf("%s\nwant %s\ngot  %s", result.Expected, wants[i], describe(result))
				}
			}
		}
	})
}
