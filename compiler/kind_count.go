package compiler

import (
	"fmt"
	"math/big"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/assay-sql/assay/plan"
)

// counting bounds a number of rows from either side, where the other kinds can only limit the rows that break a rule.
type counting struct {
	of      string
	columns []string
	values  []string
	// hasValues is true if values was given, though it may hold only a NULL.
	hasValues bool
	regex     *syntax.Regexp
	percent   bool
	bounds    bounds
}

// countables gives, for each thing to count, its name in reasons and the keys that it takes.
var countables = map[string]struct {
	name string
	keys []string
}{
	"rows":       {"rows", nil},
	"nulls":      {"NULLs", []string{"column"}},
	"missing":    {"missing values", []string{"column", "values"}},
	"invalid":    {"invalid values", []string{"column", "values", "regex"}},
	"duplicates": {"duplicate rows", []string{"columns"}},
}

func parseCount(e entry) []*check {
	fields := e.value.Fields(slices.Concat([]string{"of", "column", "columns", "values", "regex", "unit", "outside"}, boundKeys)...)
	c := counting{of: fields.Require("of").OneOf("rows", "nulls", "missing", "invalid", "duplicates")}
	for _, key := range []string{"column", "columns", "values", "regex"} {
		switch takes := slices.Contains(countables[c.of].keys, key); {
		case takes && strings.HasPrefix(key, "column"):
			fields.Require(key)
		case !takes && c.of != "" && fields.Get(key).Present():
			fields.Key(key).Errorf("%s does not apply to a count of %s", key, c.of)
		}
	}
	if c.of == "invalid" {
		fields.RequireAny("values", "regex")
	}
	c.columns = fields.Get("columns").Names()
	if fields.Get("column").Present() {
		c.columns = []string{fields.Get("column").Text()}
	}
	c.percent = fields.Get("unit").OneOf("rows", "percent") == "percent"
	if c.percent && c.of == "rows" {
		fields.Get("unit").Errorf("a count of rows cannot be a percentage of them")
	}
	c.bounds = parseBounds(fields).invertible(fields)
	if c.bounds.scale != numbers {
		fields.Node.Errorf("the bounds of count must be numbers")
	}

	expected := plan.Fields{}.With("of", plan.Text(c.of)).With("columns", plan.List(c.columns))
	if node := fields.Get("values"); node.Present() {
		c.values, c.hasValues = e.parseValues(node), true
		expected = expected.With("values", plan.List(c.values))
	}
	if node := fields.Get("regex"); node.Present() {
		c.regex = e.parseRegex(node)
		expected = expected.With("regex", plan.Text(node.Text()))
	}
	if c.percent {
		expected = expected.With("unit", plan.Text("percent"))
	}
	counted := tableCheck(c, c.columns, append(expected, c.bounds.expected...))
	counted.countsInvalid = c.of != "duplicates"
	return []*check{counted}
}

func (c counting) implies(other terms, _ Equivalence) bool {
	wider, ok := other.(counting)
	if !ok || c.of != wider.of {
		return false
	}
	sameValues := c.hasValues == wider.hasValues && isSubset(c.values, wider.values, isSameText) && isSubset(wider.values, c.values, isSameText)
	return sameValues && isSameRegex(c.regex, wider.regex) && c.percent == wider.percent && c.bounds.implies(wider.bounds)
}

func (c counting) judge(s *scope) (verdict, error) {
	found, rows, err := c.measure(s)
	if err != nil {
		return verdict{}, err
	}
	what := countables[c.of].name
	if len(c.columns) > 0 {
		what += " in " + quotedList(c.columns)
	}
	value, unit := big.NewRat(found, 1), "number"
	if c.percent {
		value.Mul(value, big.NewRat(100, max(rows, 1)))
		unit = "percentage"
	}
	v := c.bounds.judge(fmt.Sprintf("the %s of %s", unit, what), value)
	v.observed = v.observed.With("rows", plan.Count(rows))
	return v, nil
}

func (c counting) measure(s *scope) (found, rows int64, err error) {
	k, err := s.newKey(c.columns)
	if err != nil {
		return 0, 0, err
	}
	switch c.of {
	case "rows":
		rows, err = s.countRows(s.covered)
		return rows, rows, err
	case "duplicates":
		var counts keyCounts
		rows, err = s.countRows(s.covered)
		err = firstFailure(k.countDuplicates(k.candidates(), &counts), err)
		return counts.duplicateRows, rows, err
	}
	var condition string
	if c.of == "invalid" {
		condition, err = c.isInvalid(s, k.columns[0])
	} else {
		condition = c.isMissing(s, k.columns[0])
	}
	if err != nil {
		return 0, 0, err
	}
	counts, err := s.count(s.filteredMeasurement(s.covered).with("rows", s.countAll()).with(c.of, s.countIf(condition)))
	if err != nil {
		return 0, 0, err
	}
	return counts[1], counts[0], nil
}

// isMissing is true for NULL and the listed values. One such as N/A cannot be among the values of a column of numbers,
// but it can be how the source spells one.
func (c counting) isMissing(s *scope, col column) string {
	var values, words []string
	for _, value := range c.values {
		if _, _, err := listedValue(s.Dialect, col, value); err == nil {
			values = append(values, value)
		} else {
			words = append(words, value)
		}
	}
	isListed := func(col column, values []string) string {
		unlisted, err := isUnlisted(s.Dialect, col, values)
		if len(values) == 0 || err != nil {
			return ""
		}
		return allOf(s.noneNull(col), "NOT ("+unlisted+")")
	}
	return anyOf(s.isAbsent(col), isListed(col, values), isListed(column{Operand: col.original()}, words))
}

func (c counting) isInvalid(s *scope, col column) (string, error) {
	conditions := []string{col.invalid()}
	if c.hasValues {
		unlisted, err := isUnlisted(s.Dialect, col, c.values)
		if err != nil {
			return "", err
		}
		conditions = append(conditions, unlisted)
	}
	if c.regex != nil {
		if _, err := s.subject.textColumn(col.name); err != nil {
			return "", err
		}
		matches, _, err := s.matches(col, c.regex)
		if err != nil {
			return "", err
		}
		conditions = append(conditions, "NOT "+matches)
	}
	return anyOf(conditions...), nil
}
