package integration

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
)

// childRows is enough for an engine to look keys up in the parent's index, where for a few rows it would not.
const childRows = 1000

// TestTypePairs holds references between every two comparable types, and bounds and aggregates of each, to exact
// arithmetic. The values lie on the edges of each other's scale, precision and range.
func TestTypePairs(t *testing.T) {
	skipIfShort(t)
	seed, err := strconv.ParseUint(flag.Lookup("rapid.seed").Value.String(), 10, 64)
	must(t, err)
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		for _, family := range typeFamilies {
			t.Run(family.name, func(t *testing.T) {
				trial := pairTrial{family: family, random: rand.New(rand.NewPCG(seed, 0)), want: map[string]string{}}
				trial.run(t, newSandbox(t, engine))
			})
		}
	})
}

// pairTrial is a child table with a column of each type of a family, and a parent table for each type.
type pairTrial struct {
	family   typeFamily
	random   *rand.Rand
	contract strings.Builder
	want     map[string]string
}

func (p *pairTrial) run(t *testing.T, box *harness.Sandbox) {
	types := p.family.types[box.Engine.Name]
	if len(types) < 2 {
		t.Fatalf("the family lists no pair of types for %s", box.Engine.Name)
	}
	child := harness.Table{Name: "child", Rows: make([][]*string, childRows)}
	columns, parents := make([][]*big.Rat, len(types)), make([][]*big.Rat, len(types))
	for i, typ := range types {
		held := slices.DeleteFunc(p.family.points(), func(point *big.Rat) bool { return !typ.holds(point) })
		child.Columns = append(child.Columns, harness.Column{Name: fmt.Sprint("c", i), Type: typ.name})
		for row := range child.Rows {
			var text *string
			if place := row % (len(held) + 1); place < len(held) {
				columns[i] = append(columns[i], held[place])
				text = new(p.family.spell(held[place], typ))
			}
			child.Rows[row] = append(child.Rows[row], text)
		}
		parents[i] = slices.DeleteFunc(held, func(*big.Rat) bool { return p.random.IntN(4) == 0 })
		p.createParent(t, box, fmt.Sprint("parent", i), typ, parents[i])
	}
	must(t, box.Create(t.Context(), child))
	analyze(t, box, "child")

	p.contract.WriteString("table: child\nexpect:\n")
	for i, typ := range types {
		for j, other := range types {
			orphans := count(columns[i], func(value *big.Rat) bool {
				return !slices.ContainsFunc(parents[j], func(key *big.Rat) bool { return areEqual(typ, value, other, key) })
			})
			p.expectRows(typ.name+" to "+other.name, fmt.Sprintf("references: {column: c%d, table: parent%d, to: id}", i, j), orphans)
		}
		p.expectBounds(fmt.Sprint("c", i), typ, columns[i])
		p.expectAggregates(fmt.Sprint("c", i), typ, columns[i])
	}
	for name, box := range plans(box, p.contract.String()) {
		conformanceCase{Want: p.want}.compare(t, name, checkUnrefused(t, box, p.contract.String(), assay.Options{}))
	}
}

func (p *pairTrial) createParent(t *testing.T, box *harness.Sandbox, name string, typ exactType, keys []*big.Rat) {
	table := harness.Table{Name: name, Columns: []harness.Column{{Name: "id", Type: typ.name, NotNull: true}}}
	for _, key := range keys {
		table.Rows = append(table.Rows, []*string{new(p.family.spell(key, typ))})
	}
	must(t, box.Create(t.Context(), table))
	if g := box.Engine.Generator; g != nil && g.Enforce != "" {
		must(t, box.Run(t.Context(), fmt.Sprintf(g.Enforce, name)))
	}
	analyze(t, box, name)
}

func analyze(t *testing.T, box *harness.Sandbox, table string) {
	t.Helper()
	if g := box.Engine.Generator; g != nil && g.Analyze != "" {
		must(t, box.Run(t.Context(), fmt.Sprintf(g.Analyze, table)))
	}
}

func count(values []*big.Rat, is func(*big.Rat) bool) int {
	return len(values) - len(slices.DeleteFunc(slices.Clone(values), is))
}

// areEqual compares as doubles if either type is a float, as every engine's join does.
func areEqual(a exactType, x *big.Rat, b exactType, y *big.Rat) bool {
	if a.floatBits > 0 || b.floatBits > 0 {
		return a.asDouble(x) == b.asDouble(y)
	}
	return x.Cmp(y) == 0
}

// order compares a value with a bound, which on a float column means the nearest float.
func order(typ exactType, value, bound *big.Rat) int {
	if typ.floatBits > 0 && !math.IsInf(typ.asDouble(bound), 0) {
		return big.NewFloat(typ.asDouble(value)).Cmp(big.NewFloat(typ.asDouble(bound)))
	}
	return value.Cmp(bound)
}

var keeps = map[string]func(order int) bool{
	"min": func(order int) bool { return order >= 0 }, "max": func(order int) bool { return order <= 0 },
	"above": func(order int) bool { return order > 0 }, "below": func(order int) bool { return order < 0 },
}

func (p *pairTrial) expect(name, yaml, want string) {
	name = fmt.Sprint(len(p.want), " ", name)
	fmt.Fprintf(&p.contract, "  - {%s, name: %s}\n", yaml, yamlText(name))
	p.want[name] = want
}

func (p *pairTrial) expectRows(name, yaml string, failing int) {
	p.expect(name, yaml, fmt.Sprintf("%s failing_rows=%d", status(failing == 0), failing))
}

func (p *pairTrial) expectBounds(column string, typ exactType, values []*big.Rat) {
	bounds := slices.DeleteFunc(p.family.points(), func(point *big.Rat) bool { return !p.family.isBound(point) })
	p.random.Shuffle(len(bounds), func(i, j int) { bounds[i], bounds[j] = bounds[j], bounds[i] })
	const tried = 12
	var listed []string
	for i, bound := range bounds[:tried] {
		key, text := slices.Sorted(maps.Keys(keeps))[i%len(keeps)], p.family.spell(bound, exactType{})
		failing := count(values, func(value *big.Rat) bool { return !keeps[key](order(typ, value, bound)) })
		p.expectRows(typ.name+" "+key+" "+text, fmt.Sprintf("range: {column: %s, %s: %q}", column, key, text), failing)
		listed = append(listed, yamlText(text))
	}
	failing := count(values, func(value *big.Rat) bool {
		return !slices.ContainsFunc(bounds[:tried], func(bound *big.Rat) bool { return order(typ, value, bound) == 0 })
	})
	p.expectRows(typ.name+" listed", fmt.Sprintf("accepted_values: {column: %s, values: [%s]}", column, strings.Join(listed, ", ")), failing)
}

// expectAggregates puts bounds on each aggregate, or as near to it on either side as a contract can write them.
func (p *pairTrial) expectAggregates(column string, typ exactType, values []*big.Rat) {
	results := map[string]*big.Rat{"min": slices.MinFunc(values, (*big.Rat).Cmp), "max": slices.MaxFunc(values, (*big.Rat).Cmp)}
	if typ.summable {
		results["sum"] = new(big.Rat)
		for _, value := range values {
			results["sum"].Add(results["sum"], value)
		}
		results["avg"] = new(big.Rat).Quo(results["sum"], big.NewRat(int64(len(values)), 1))
	}
	for _, function := range slices.Sorted(maps.Keys(results)) {
		steps := new(big.Rat).Quo(results[function], p.family.finestBound)
		bound := new(big.Rat).SetInt(new(big.Int).Div(steps.Num(), steps.Denom()))
		bound.Mul(bound, p.family.finestBound)
		for _, key := range []string{"max", "above"} {
			text := p.family.spell(bound, exactType{})
			yaml := fmt.Sprintf("aggregate: {function: %s, column: %s, %s: %q}", function, column, key, text)
			p.expect(typ.name+" "+function+" "+key+" "+text, yaml, status(keeps[key](results[function].Cmp(bound))))
		}
	}
}
