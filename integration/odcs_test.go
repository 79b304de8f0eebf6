package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
)

// Each operator is tried below, at and above each metric's true value, whichever kind of expectation it turns into.
func TestODCSOperatorsAgreeWithArithmetic(t *testing.T) {
	table := harness.Table{Name: "t", Columns: []harness.Column{{Name: "user", Type: "string"}, {Name: "n", Type: "integer"}}}
	for i, value := range []*string{new("a"), new("a"), new("a"), new("a"), new("b"), new("Z"), new(""), new("?"), nil, nil} {
		table.Rows = append(table.Rows, []*string{value, new(fmt.Sprint(i % 2 * 3))})
	}
	metrics := map[string]float64{
		"metric: rowCount":      10,
		"metric: nullValues":    2,
		"metric: missingValues": 3,
		"metric: missingValues, arguments: {missingValues: [null, '', '?']}":    4,
		"metric: invalidValues, arguments: {validValues: [a, b]}":               3,
		`metric: invalidValues, arguments: {pattern: '^[\u0041-z]$'}`:           2,
		"metric: invalidValues, arguments: {validValues: [a, Z], pattern: a|b}": 4,
		"metric: duplicateValues":                                    3,
		"metric: duplicateValues, arguments: {properties: [who, n]}": 2,
		"type: sql, query: 'SELECT COUNT({property}) FROM {object}'": 8,
	}
	var rules []string
	want := map[string]bool{"multipleOf(n)": true}
	add := func(metric, operator string, passes bool) {
		name := metric + ", " + operator
		rules, want[name] = append(rules, fmt.Sprintf("{name: %q, %s}", name, name)), passes
	}
	for metric, value := range metrics {
		units := map[string]float64{"": value}
		if strings.Contains(metric, "Values") {
			units[", unit: percent"] = value * 10
		}
		for unit, v := range units {
			for _, x := range []float64{0, v - 1, v - 0.5, v, v + 1} {
				for operator, passes := range map[string]bool{
					"mustBe": v == x, "mustNotBe": v != x, "mustBeGreaterThan": v > x, "mustBeGreaterOrEqualTo": v >= x,
					"mustBeLessThan": v < x, "mustBeLessOrEqualTo": v <= x,
				} {
					if _, repeated := want[fmt.Sprintf("%s%s, %s: %v", metric, unit, operator, x)]; !repeated {
						add(metric+unit, fmt.Sprintf("%s: %v", operator, x), passes)
					}
				}
			}
			for _, ends := range [][2]float64{{-1, v}, {-1, v + 1}, {v, v + 2}, {v - 1, v + 1}} {
				between := ends[0] < v && v < ends[1]
				add(metric+unit, fmt.Sprintf("mustBeBetween: [%v, %v]", ends[0], ends[1]), between)
				add(metric+unit, fmt.Sprintf("mustNotBeBetween: [%v, %v]", ends[0], ends[1]), !between)
			}
		}
	}
	document := `{kind: DataContract, schema: [{name: t, properties: [
		{name: n, logicalType: integer, logicalTypeOptions: {multipleOf: 3}},
		{name: who, physicalName: user, logicalType: string, quality: [` + strings.Join(rules, ",\n") + "]}]}]}"
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		must(t, box.Create(t.Context(), table))
		judged := 0
		for _, result := range check(t, box, document, assay.Options{}).Tables[0].Results {
			passes, asked := want[result.Name]
			if asked {
				judged++
			}
			if result.Status == plan.Error || (result.Status == plan.Pass) != (passes || !asked) {
				t.Error(describe(result))
			}
		}
		if judged != len(want) {
			t.Errorf("%d rules were judged, not %d", judged, len(want))
		}
	})
}

func TestODCSMultipleOf(t *testing.T) {
	table := harness.Table{Name: "t", Columns: []harness.Column{
		{Name: "cents", Type: "decimal(12,3)"}, {Name: "fives", Type: "decimal(12,2)"}, {Name: "floats", Type: "double"}, {Name: "large", Type: "bigint"},
	}}
	// The first three rows hold multiples, and the last three none.
	for _, row := range [][]string{
		{"0.15", "15", "15", "9007199254740995"}, {"-1.05", "-5", "-5", "-5"}, {"123456789.3", "0", "0", "0"},
		{"0.151", "5.01", "5.5", "9007199254740996"}, {"0.07", "7", "7", "7"}, {"-0.01", "-0.05", "-1", "-1"},
	} {
		table.Rows = append(table.Rows, []*string{&row[0], &row[1], &row[2], &row[3]})
	}
	const document = `{kind: DataContract, schema: [{name: t, properties: [
		{name: cents, physicalType: decimal, logicalTypeOptions: {multipleOf: 0.05}}, {name: fives, logicalType: number, logicalTypeOptions: {multipleOf: 5}},
		{name: floats, logicalType: number, logicalTypeOptions: {multipleOf: 5}}, {name: large, logicalType: integer, logicalTypeOptions: {multipleOf: 5}}]}]}`
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		must(t, box.Create(t.Context(), table))
		results := check(t, box, document, assay.Options{}).Tables[0].Results
		for _, result := range results[max(len(results)-len(table.Columns), 0):] {
			if result.Observed.Get("value") != plan.Number("3") {
				t.Error(describe(result))
			}
		}
	})
}
