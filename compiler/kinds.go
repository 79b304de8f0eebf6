package compiler

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

// kinds has one line for each kind of expectation. All else about a kind is in the kind_*.go file of its parser.
var kinds = []kind{
	{primaryKey, nil, parsePrimaryKey},
	{"row_count", nil, parseRowCount},
	{"unique", nil, parseUnique},
	{"not_null", tolerant, parseNotNull},
	{"null_ratio", tolerant, parseNullRatio},
	{"range", tolerant, parseRange},
	{"accepted_values", tolerant, parseAcceptedValues},
	{"pattern", tolerant, parsePattern},
	{"length", tolerant, parseLength},
	{"expression", []string{"tolerance", "allow_null"}, parseExpression},
	{"references", tolerant, parseReferences},
	{"freshness", nil, parseFreshness},
	{"aggregate", nil, parseAggregate},
	{"count", nil, parseCount},
	{"sql", nil, parseSQL},
	{RowCountChange, nil, parseRowCountChange},
}

// kind is one kind of expectation.
type kind struct {
	name string
	// beside lists the keys that may stand beside it, apart from contract.CommonKeys.
	beside []string
	parse  func(entry) []*check
}

var tolerant = []string{"tolerance"}

// Kinds lists the kinds of expectation.
func Kinds() []string {
	names := make([]string, len(kinds))
	for i, k := range kinds {
		names[i] = k.name
	}
	return names
}

// besideSomeKind lists the keys that may stand beside one kind or another.
func besideSomeKind() []string {
	var keys []string
	for _, k := range kinds {
		for _, key := range k.beside {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// entry is an expectation as a kind's parser sees it.
type entry struct {
	// value stands under the kind's own key.
	value  contract.Node
	beside contract.Fields
	vars   contract.Vars
}

// refuseVariables is for text that is taken as it is, where a variable that is set would pass for filled.
func (e entry) refuseVariables(node contract.Node) {
	if !node.Present() {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(node.Variables())) {
		if _, set := e.vars[name]; set {
			node.Errorf("${%s} is not filled here: use an expression", name)
		}
	}
}

func parseExpectation(c *contract.Contract, expectation contract.Expectation, problems *contract.Problems) []*check {
	fields := expectation.Fields.ReportingTo(problems)
	k, ok := findKind(fields)
	if !ok {
		return nil
	}
	where := parseFragment(expectation.Where.ReportingTo(problems), c.Vars)
	checks := k.parse(entry{value: fields.Get(k.name), beside: fields, vars: c.Vars})
	for _, parsed := range checks {
		parsed.kind = k.name
		parsed.where = where
		parsed.namedByUser = expectation.Name != ""
		if expectation.Advisory {
			parsed.severity = plan.Advisory
		}
		columns := "(" + strings.Join(parsed.columns, ", ") + ")"
		switch {
		case parsed.namedByUser && len(checks) > 1:
			parsed.name = expectation.Name + columns
		case parsed.namedByUser:
			parsed.name = expectation.Name
		case parsed.name == "" && len(parsed.columns) > 0:
			parsed.name = k.name + columns
		default:
			parsed.name = k.name
		}
	}
	return checks
}

func findKind(fields contract.Fields) (kind, bool) {
	var found []kind
	for _, key := range fields.Keys() {
		if i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == key }); i >= 0 {
			found = append(found, kinds[i])
		}
	}
	optional := besideSomeKind()
	beside := slices.Concat(contract.CommonKeys, optional)
	switch {
	case len(found) == 1:
		for _, key := range optional {
			if fields.Get(key).Present() && !slices.Contains(found[0].beside, key) {
				fields.Key(key).Errorf("%s does not apply to %s", key, found[0].name)
			}
		}
		fields.Allow(append(beside, found[0].name)...)
		return found[0], true
	case len(found) > 1:
		fields.Key(found[1].name).Errorf(`%s and %s are in one entry: start each with its own "- "`, found[0].name, found[1].name)
	case slices.ContainsFunc(fields.Keys(), func(key string) bool { return !slices.Contains(beside, key) }):
		fields.Allow(slices.Concat(Kinds(), beside)...)
	case fields.Node.IsMapping():
		fields.Node.Errorf("this entry has no expectation, such as primary_key or range")
	}
	return kind{}, false
}
