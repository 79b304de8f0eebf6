package odcs

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/internal/suggest"
	"github.com/assay-sql/assay/plan"
)

// convertServiceLevels makes a freshness check of each latency. The other levels say nothing that a table could show.
func (c *converter) convertServiceLevels(top fields) {
	var omitted object
	omitted.Contract = &draft.Contract{}
	for _, node := range draft.Items(top.get("slaProperties")) {
		level := c.read(node, serviceLevelKeys)
		name := level.text("property")
		if !slices.Contains([]string{"latency", "ly", "freshness"}, strings.ToLower(name)) {
			if hint := suggest.Hint(name, []string{"latency", "freshness"}); hint != "" {
				c.omit(node, "sla("+name+")", "the standard has no such service level"+hint)
			} else {
				omitted.skip(node, "sla("+name+")", "a service level of this kind cannot be seen in a table")
			}
			continue
		}
		elements := level.get("element")
		if !elements.Present() {
			elements = top.get("slaDefaultElement")
		}
		if err := c.addFreshness(level, elements); err != nil {
			c.omit(node, "sla("+name+")", err.Error())
		}
	}
	if len(c.objects) > 0 {
		c.objects[0].Omitted = append(c.objects[0].Omitted, omitted.Omitted...)
	}
}

func (c *converter) addFreshness(level fields, elements contract.Node) error {
	age, err := maxAge(level.text("value"), level.text("unit"))
	if err != nil {
		return err
	}
	references := strings.FieldsFunc(strings.Join(draft.Texts(elements), ","), func(r rune) bool { return r == ',' })
	if len(references) == 0 {
		return errors.New("it names no element, the column that tells how fresh the table is")
	}
	var only *object
	if len(c.objects) == 1 {
		only = c.objects[0]
	}
	for _, reference := range references {
		o, columns, err := c.resolve([]string{strings.TrimSpace(reference)}, elements, only)
		if err != nil {
			return err
		}
		if !slices.Contains(c.objects, o) {
			c.objects = append(c.objects, o)
		}
		at := level.node.Position()
		rule := draft.Flow(at).Text("column", columns[0]).Word("max_age", age)
		if p := o.property(columns[0]); p != nil {
			rule.Text("timezone", p.options.text("defaultTimezone"))
		}
		o.Add(at).Nest("freshness", rule).Text("description", level.description())
	}
	return nil
}

var (
	amountAndUnit = lazy.Regexp(`^([\d.]+)\s*(\pL*)$`)
	isoDuration   = regexp.MustCompile(`^P(\d+[DW])?(?:T((?:\d+[HMS])+))?$`)
)

// maxAge reads a number with its unit, or an ISO 8601 duration. A year is 365 days, and m is a minute.
func maxAge(value, unit string) (string, error) {
	if iso := isoDuration.FindStringSubmatch(value); iso != nil && iso[1]+iso[2] != "" {
		return strings.ToLower(iso[1] + iso[2]), nil
	}
	match := amountAndUnit().FindStringSubmatch(value)
	if match == nil {
		return "", fmt.Errorf("%q is not a length of time", value)
	}
	unit = strings.ToLower(cmp.Or(match[2], unit))
	switch unit {
	case "s", "sec", "secs", "second", "seconds", "m", "min", "mins", "minute", "minutes", "h", "hr", "hrs", "hour", "hours",
		"d", "day", "days", "w", "wk", "week", "weeks":
		return match[1] + unit[:1], nil
	case "ms", "millisecond", "milliseconds":
		return match[1] + "ms", nil
	case "y", "yr", "yrs", "year", "years":
		if years, ok := plan.ParseNumber(match[1]); ok {
			return plan.FormatNumber(years.Mul(years, big.NewRat(365, 1))) + "d", nil
		}
	}
	return "", fmt.Errorf("%q is not a unit of time with a fixed length, such as h or d", unit)
}
