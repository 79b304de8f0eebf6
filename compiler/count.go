package compiler

import (
	"fmt"
	"math/big"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

// counting bounds a number of rows from either side, where the other kinds can only limit the rows that break a rule.
type counting struct {
	of      string
	columns []string
	values  []string
	// listed is true if values was given, though it may hold only a NULL.
	listed  bool
	regex   *syntax.Regexp
	percent bool
	bounds  bounds
}

// countKeys gives the keys that each thing to count takes.
var countKeys = map[string][]string{
	"rows": nil, "nulls": {"column"}, "missing": {"column", "values"}, "invalid": {"column", "values", "regex"}, "duplicates": {"columns"},
}

func parseCount(e entry) []*check {
	fields := e.value.Fields(slices.Concat([]string{"of", "column", "columns", "values", "regex", "unit", "outside"}, boundKeys)...)
	c := counting{of: fields.Require("of").OneOf("rows", "nulls", "missing", "invalid", "duplicates")}
	for _, key := range []string{"column", "columns", "values", "regex"} {
		switch takes := slices.Contains(countKeys[c.of], key); {
		case takes && strings.HasPrefix(key, "column"):
			fields.Require(key)
		case !takes && c.of != "" && fields.Get(key).Present():
			fields.Key(key).Errorf("%s does not apply to a count of %s", key, c.of)
		}
	}
	if c.of == "invalid" {
		fields.RequireAny("values", "regex")
	}
	if c.columns = fields.Get("columns").Names(); fields.Get("column").Present() {
		c.columns = []string{fields.Get("column").Text()}
	}
	if c.percent = fields.Get("unit").OneOf("rows", "percent") == "percent"; c.percent && c.of == "rows" {
		fields.Get("unit").Errorf("a count of rows cannot be a percentage of them")
	}
	if c.bounds = parseBounds(fields).invertible(fields); c.bounds.scale != numbers {
		fields.Node.Errorf("the bounds of count must be numbers")
	}
	expected := plan.Fields{}.With("of", plan.Text(c.of)).With("columns", plan.List(c.columns))
	if c.listed = fields.Get("values").Present(); c.listed {
		c.values = e.parseValues(fields.Get("values"))
		expected = expected.With("values", plan.List(c.values))
	}
	if node := fields.Get("regex"); node.Present() {
		c.regex, expected = e.parseRegex(node), expected.With("regex", plan.Text(node.Text()))
	}
	if c.percent {
		expected = expected.With("unit", plan.Text("percent"))
	}
	return []*check{{columns: c.columns, countsRows: c.of != "duplicates", expected: append(expected, c.bounds.expected...), judge: c.judge}}
}

// invertible reads `outside`, which turns the bounds into the one interval that a value may not lie in.
func (b bounds) invertible(fields contract.Fields) bounds {
	if b.inverted = fields.Get("outside").Bool(); b.inverted {
		fields.RequireAny(boundKeys...)
		b.expected = b.expected.With("outside", plan.Flag(true))
	}
	return b
}

func (c counting) judge(s *scope) (verdict, error) {
	found, rows, err := c.measure(s)
	if err != nil {
		return verdict{}, err
	}
	what := map[string]string{"rows": "rows", "nulls": "NULLs", "missing": "missing values", "invalid": "invalid values", "duplicates": "duplicate rows"}[c.of]
	if len(c.columns) > 0 {
		what += " in " + quotedList(c.columns)
	}
	value, measure := big.NewRat(found, 1), "number"
	if c.percent {
		value, measure = value.Mul(value, big.NewRat(100, max(rows, 1))), "percentage"
	}
	v := c.bounds.judge(fmt.Sprintf("the %s of %s", measure, what), "value", value)
	v.observed = v.observed.With("rows", plan.Count(rows))
	return v, nil
}

func (c counting) measure(s *scope) (found, rows int64, err error) {
	columns, err := s.subject.columns(c.columns)
	if err != nil {
		return 0, 0, err
	}
	switch c.of {
	case "rows":
		rows, err = s.rows(s.covered)
		return rows, rows, err
	case "duplicates":
		var counts keyCounts
		k := &key{scope: s, columns: columns, all: s.covered.Filtered(s.own), fresh: s.covered}
		rows, err = s.rows(s.covered)
		err = firstFailure(k.countDuplicates(k.suspects(), &counts), err)
		return counts.duplicateRows, rows, err
	}
	condition, err := c.condition(s, columns[0])
	if err != nil {
		return 0, 0, err
	}
	counts, err := s.count(s.over(s.covered).with("rows", s.countAll()).with(c.of, s.countIf(condition)))
	if err != nil {
		return 0, 0, err
	}
	return counts[1], counts[0], nil
}

func (c counting) condition(s *scope, col column) (string, error) {
	if c.of != "invalid" {
		return anyOf(s.isAbsent(col), s.isMarker(col, c.values)), nil
	}
	conditions := []string{col.unconverted()}
	if c.listed {
		failing, err := unlisted(s.Dialect, col, c.values)
		if err != nil {
			return "", err
		}
		conditions = append(conditions, failing)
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

// isMarker is true for a value that is among the markers. One such as N/A cannot occur in a column of numbers, though it
// can in a file that spells them.
func (s *scope) isMarker(col column, markers []string) string {
	var values, words, conditions []string
	for _, marker := range markers {
		if _, _, err := acceptedLiterals(s.Dialect, col, []string{marker}); err == nil {
			values = append(values, marker)
		} else if col.present != col.SQL {
			words = append(words, s.Dialect.String(marker))
		}
	}
	if len(values) > 0 {
		other, _ := unlisted(s.Dialect, col, values)
		conditions = append(conditions, allOf(col.isNotNull(col.SQL), "NOT ("+other+")"))
	}
	if len(words) > 0 {
		conditions = append(conditions, col.present+" IN ("+strings.Join(words, ", ")+")")
	}
	return anyOf(conditions...)
}
