package odcs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/suggest"
)

const textRule = "a text rule is for people to read"

// rule is an entry of `quality`.
type rule struct {
	fields
	object *object
	// column is "" for a rule about the whole object.
	column  string
	percent bool
}

// expectation writes a rule with one of its operators into an entry of `expect`.
type expectation func(entry draft.Mapping, op operator)

func (c *converter) convertQuality(o *object, p *property, node contract.Node) {
	r := rule{fields: c.read(node, qualityKeys), object: o}
	if p != nil {
		r.column = p.physical
	}
	kind := r.kind()
	name := cmp.Or(r.text("name"), r.text("id"))
	label := cmp.Or(r.text("metric"), kind)
	if p != nil {
		label = p.label(label)
	}
	label = cmp.Or(name, label)
	var write expectation
	var err error
	switch kind {
	case "text":
		o.skip(node, label, strings.TrimSuffix(textRule+": "+draft.OneLine(r.description()), ": "))
		return
	case "library":
		write, err = c.libraryRule(&r)
	case "sql":
		r.percent = true // the query works the percentage out itself, so a bound may carry its sign
		write, err = r.sql()
	case "custom":
		err = fmt.Errorf("it is written for the engine %q", r.text("engine"))
	default:
		err = fmt.Errorf("the type %q is none of text, library, sql and custom", kind)
	}
	var operators []operator
	if err == nil {
		operators = r.operators()
		if len(operators) == 0 {
			err = errors.New("it has no operator, such as mustBe")
		}
	}
	if err != nil {
		o.unsupported(node, label, "%v", err)
	}
	for _, op := range operators {
		entry := o.Add(node.Position())
		write(entry, op)
		entry.Text("name", o.Claim(name)).Text("description", r.description())
		if slices.Contains([]string{"info", "warn", "warning"}, strings.ToLower(r.text("severity"))) {
			entry.Word("severity", "advisory")
		}
	}
}

func (r rule) kind() string {
	switch {
	case r.has("type"):
		return strings.ToLower(r.text("type"))
	case r.has("query"):
		return "sql"
	case r.has("engine") || r.has("implementation"):
		return "custom"
	case !r.has("metric") && r.has("description") && r.hasOnlyProse():
		return "text"
	}
	return "library"
}

// hasOnlyProse is false if any key might be meant for a tool, so that a misspelt rule is not taken for a text.
func (r rule) hasOnlyProse() bool {
	prose := strings.Fields(string(sharedKeys) + "businessImpact dimension method schedule scheduler severity")
	return !slices.ContainsFunc(draft.Fields(r.node).Keys(), func(key string) bool { return !slices.Contains(prose, key) })
}

// metrics gives what `count` calls each metric, and the arguments that it takes.
var metrics = map[string]struct{ of, arguments string }{
	"rowCount": {"rows", ""}, "nullValues": {"nulls", ""}, "missingValues": {"missing", "missingValues"},
	"invalidValues": {"invalid", "validValues pattern"}, "duplicateValues": {"duplicates", "properties"},
}

var olderMetrics = map[string]string{
	"countCheck": "rowCount", "nullCheck": "nullValues", "nullCount": "nullValues", "nullPercent": "nullValues",
	"missingCount": "missingValues", "missingPercent": "missingValues", "validValues": "invalidValues",
	"invalidCount": "invalidValues", "invalidPercent": "invalidValues", "duplicateCount": "duplicateValues",
	"duplicatePercent": "duplicateValues", "uniqueCheck": "duplicateValues",
}

// count is a library rule in the terms of the expectation `count`.
type count struct {
	of      string
	columns []string
	values  []contract.Node
	regex   string
	percent bool
}

func (c *converter) libraryRule(r *rule) (expectation, error) {
	name := r.text("metric")
	if current, older := olderMetrics[name]; older {
		c.warn(r.get("metric"), "%q is read as %q, which is how version 3.1 spells it", name, current)
		if (name == "nullCheck" || name == "uniqueCheck" || name == "validValues") && len(r.operators()) == 0 {
			r.values["mustBe"] = draft.Scalar(r.node.Position(), "0")
		}
		r.percent = strings.HasSuffix(name, "Percent")
		name = current
	}
	metric, known := metrics[name]
	if !known {
		return nil, fmt.Errorf("the metric %q is not in the standard's library%s", name,
			suggest.Hint(name, []string{"rowCount", "nullValues", "missingValues", "invalidValues", "duplicateValues"}))
	}
	switch unit := strings.ToLower(r.text("unit")); unit {
	case "percent", "percentage", "%":
		r.percent = true
	case "", "rows", "row", "count", "records":
	default:
		return nil, fmt.Errorf("the unit %q is neither rows nor percent", unit)
	}
	n, err := r.count(metric.of, strings.Fields(metric.arguments))
	return func(entry draft.Mapping, op operator) { n.write(entry, r.node.Position(), op) }, err
}

func (r rule) count(of string, accepted []string) (count, error) {
	n := count{of: of, percent: r.percent}
	arguments := draft.Fields(r.get("arguments"))
	for _, key := range arguments.Keys() {
		if !slices.Contains(accepted, key) {
			return n, fmt.Errorf("its metric takes no argument %q%s", key, suggest.Hint(key, accepted))
		}
	}
	for _, name := range draft.Texts(arguments.Get("properties")) {
		n.columns = append(n.columns, r.object.column(name))
	}
	if len(n.columns) == 0 && r.column != "" && of != "rows" {
		n.columns = []string{r.column}
	}
	n.values = slices.Concat(draft.Items(arguments.Get("missingValues")), draft.Items(arguments.Get("validValues")), draft.Items(r.get("validValues")))
	var err error
	n.regex, err = translatePattern(draft.Text(arguments.Get("pattern")))
	switch {
	case of == "rows" && r.percent:
		err = errors.New("a row count cannot be a percentage")
	case of != "rows" && len(n.columns) == 0:
		err = errors.New("it names no property")
	case of == "invalid" && len(n.values) == 0 && n.regex == "":
		err = errors.New("it gives neither validValues nor pattern")
	}
	return n, err
}

// write prefers the everyday kinds, which can list the rows that fail, wherever they mean exactly the same.
func (n count) write(entry draft.Mapping, at contract.Position, op operator) {
	tolerance, limits := op.tolerance(n.percent)
	body := draft.Flow(at)
	switch {
	case n.of == "rows" && op.isWhole():
		entry.Nest("row_count", op.addTo(body))
	case n.of == "duplicates" && limits && tolerance == "":
		entry.Names("unique", n.columns...)
	case n.of == "nulls" && limits:
		entry.Text("not_null", n.columns[0]).Word("tolerance", tolerance)
	case n.of == "invalid" && limits && n.regex == "":
		entry.Nest("accepted_values", body.Text("column", n.columns[0]).Values("values", n.values)).Word("tolerance", tolerance)
	case n.of == "invalid" && limits && len(n.values) == 0:
		entry.Nest("pattern", body.Text("column", n.columns[0]).Text("regex", n.regex)).Word("tolerance", tolerance)
	default:
		entry.Nest("count", op.addTo(n.addTo(body)))
	}
}

func (n count) addTo(body draft.Mapping) draft.Mapping {
	body.Word("of", n.of)
	if n.of == "duplicates" {
		body.Names("columns", n.columns...)
	} else if n.of != "rows" {
		body.Text("column", n.columns[0])
	}
	if len(n.values) > 0 {
		body.Values("values", n.values)
	} else if n.of == "missing" {
		body.List("values", []string{""})
	}
	body.Text("regex", n.regex)
	if n.percent {
		body.Word("unit", "percent")
	}
	return body
}
