package odcs

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

const octet = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`

// stringFormats holds the shape of each format that has one. The others only hint at how a value is used.
var stringFormats = map[string]string{
	"uuid":     `^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`,
	"email":    `^[^@\s]+@[^@\s]+$`,
	"ipv4":     `^` + octet + `(\.` + octet + `){3}$`,
	"uri":      `^[A-Za-z][A-Za-z0-9+.-]*:\S*$`,
	"hostname": `^[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?(\.[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?)*\.?$`,
	"byte":     `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`,
	"password": "", "binary": "",
}

// convertOptions reads the logicalTypeOptions of a property of the declared type.
func (c *converter) convertOptions(o *object, p *property, declared schema.Type) {
	options := p.options
	column := func(key string) draft.Mapping {
		return draft.Flow(options.get(key).Position()).Text("column", p.physical)
	}
	add := func(kind string, rule draft.Mapping) { o.Add(options.node.Position()).Nest(kind, rule) }
	length := func(shortest, longest string) {
		if options.has(shortest) || options.has(longest) {
			add("length", draft.Flow(options.node.Position()).Text("column", p.physical).Word("min", options.text(shortest)).Word("max", options.text(longest)))
		}
	}
	length("minLength", "maxLength")
	unreachable := []string{"uniqueItems", "minProperties", "maxProperties", "required"}
	if declared.Kind == schema.Array {
		length("minItems", "maxItems")
	} else {
		unreachable = append(unreachable, "minItems", "maxItems")
	}
	if pattern := options.text("pattern"); pattern != "" {
		if regex, err := translatePattern(pattern); err != nil {
			o.unsupported(options.get("pattern"), p.label("pattern"), "%v", err)
		} else {
			add("pattern", column("pattern").Text("regex", regex))
		}
	}
	if values := draft.Items(options.get("enum")); len(values) > 0 {
		add("accepted_values", column("enum").Values("values", values))
	}
	c.convertRange(o, p)
	convertFormat(o, p, declared)
	convertMultipleOf(o, p, declared)
	for _, key := range unreachable {
		node := options.get(key)
		asksNothing := !node.Present() || strings.HasPrefix(key, "min") && options.text(key) == "0" || key == "uniqueItems" && !options.flag(key)
		if !asksNothing {
			o.unsupported(node, p.label(key), "rules cannot reach inside a column: write it as a rule of type sql")
		}
	}
}

// convertMultipleOf scales a fractional step to a whole one, which is exact for a decimal and not for a float.
func convertMultipleOf(o *object, p *property, declared schema.Type) {
	node := p.options.get("multipleOf")
	if !node.Present() {
		return
	}
	step, ok := plan.ParseNumber(node.Text())
	value := "${column}"
	switch {
	case !ok || step.Sign() <= 0:
		node.Errorf("multipleOf must be a number above 0")
		return
	case step.IsInt():
	case declared.Kind == schema.Decimal:
		value += " * " + step.Denom().String()
	default:
		o.unsupported(node, p.label("multipleOf"), "a fraction can be checked exactly only with a decimal as the physicalType")
		return
	}
	// MOD is exact for integers of any size, but ClickHouse gives no true remainder of a decimal, and PostgreSQL none of a float.
	condition := fmt.Sprintf("FLOOR(%[1]s / %[2]s) * %[2]s <> %[1]s", value, step.Num())
	// As a physicalType is SQL, a decimal with no scale is whole.
	if schema.Portable("any integer").Admits(declared) || declared.Kind == schema.Decimal && len(declared.Params) == 1 {
		condition = fmt.Sprintf("MOD(%s, %s) <> 0", value, step.Num())
	}
	query := "SELECT COUNT(*) FROM ${table} WHERE " + condition
	o.Add(node.Position()).Nest("sql", draft.Block(node.Position()).Text("query", query).Text("column", p.physical)).Text("name", o.Claim(p.label("multipleOf")))
}

// boundKey is what the standard and a contract each call one kind of bound.
type boundKey struct{ option, key string }

var rangeSides = []struct{ inclusive, exclusive boundKey }{
	{boundKey{"minimum", "min"}, boundKey{"exclusiveMinimum", "above"}},
	{boundKey{"maximum", "max"}, boundKey{"exclusiveMaximum", "below"}},
}

func (c *converter) convertRange(o *object, p *property) {
	options := p.options
	at := options.node.Position()
	isUsable := func(kind boundKey, bound string) bool {
		readable := compiler.IsBound(bound)
		if bound != "" && !readable {
			o.unsupported(options.node, p.label(kind.option), "%q is neither a number nor a date or time in ISO form", bound)
		}
		return bound != "" && readable
	}
	rule := draft.Flow(at).Text("column", p.physical)
	bounded := false
	for _, side := range rangeSides {
		inclusive, exclusive := options.text(side.inclusive.option), options.text(side.exclusive.option)
		if flag := strings.ToLower(exclusive); flag == "true" || flag == "false" {
			c.warn(options.get(side.exclusive.option), "since version 3.1, %s holds the bound itself", side.exclusive.option)
			exclusive = ""
			if flag == "true" {
				inclusive, exclusive = exclusive, inclusive
			}
		}
		if isUsable(side.inclusive, inclusive) {
			rule.Word(side.inclusive.key, p.inZone(inclusive))
			bounded = true
		}
		switch {
		case !isUsable(side.exclusive, exclusive):
		case inclusive != "":
			// A range takes one bound on each side, so a second one needs a range of its own.
			o.Add(at).Nest("range", draft.Flow(at).Text("column", p.physical).Word(side.exclusive.key, p.inZone(exclusive)))
		default:
			rule.Word(side.exclusive.key, p.inZone(exclusive))
			bounded = true
		}
	}
	if bounded {
		o.Add(at).Nest("range", rule)
	}
}

// inZone gives a bound without an offset that of defaultTimezone, if the column holds instants and not clock readings.
func (p *property) inZone(bound string) string {
	zoned := p.options.flag("timezone") || schema.Portable(p.text("physicalType")).Kind == schema.TimestampTZ
	if !zoned || !p.options.has("defaultTimezone") {
		return bound
	}
	zone, err := time.LoadLocation(p.options.text("defaultTimezone"))
	if err != nil {
		p.options.get("defaultTimezone").Errorf("unknown time zone %q: use a name such as Europe/Berlin", p.options.text("defaultTimezone"))
		return bound
	}
	for _, layout := range []string{time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, strings.Replace(bound, "T", " ", 1), zone); err == nil {
			return at.Format(time.RFC3339Nano)
		}
	}
	return bound
}

var integerFormat = regexp.MustCompile(`^([iu])(8|16|32|64|128)$`)

func convertFormat(o *object, p *property, declared schema.Type) {
	node := p.options.get("format")
	format := strings.ToLower(p.options.text("format"))
	rule := draft.Flow(node.Position()).Text("column", p.physical)
	regex, known := stringFormats[format]
	isTemporal := p.logical == "date" || p.logical == "timestamp" || p.logical == "time"
	switch width := integerFormat.FindStringSubmatch(format); {
	case width != nil:
		bits, _ := strconv.Atoi(width[2])
		grid, _ := schema.Type{Kind: schema.Integer, Bits: bits, Unsigned: width[1] == "u"}.Grid()
		rule.Word("min", plan.FormatNumber(grid.Min)).Word("max", plan.FormatNumber(grid.Max))
		o.Add(node.Position()).Nest("range", rule).Text("name", o.Claim(p.label("format")))
	case regex != "":
		o.Add(node.Position()).Nest("pattern", rule.Text("regex", regex)).Text("name", o.Claim(p.label("format")))
	case known, format == "", format == "f32", format == "f64", isTemporal && !declared.Widest().Kind.IsText():
		// These say how a value is stored or shown, which its type settles.
	default:
		o.unsupported(node, p.label("format"), "assay has no test for the format %q: give a pattern", format)
	}
}
