package odcs

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/schema"
)

// property is a column, or a part of one.
type property struct {
	element
	options fields
	logical string
	// members are the properties of an object, and items describes the elements of an array.
	members []*property
	items   *property
}

// logicalTypes gives the type that each logical one stands for. Until version 3.1, date also covered timestamps.
var logicalTypes = map[string]string{
	"string": "any text", "integer": "any integer", "number": "any number", "boolean": "boolean",
	"date": "any date", "timestamp": "any timestamp", "time": "time", "object": "any object", "array": "array",
}

func (c *converter) declareProperty(node contract.Node) *property {
	return c.describe(c.element(node, propertyKeys))
}

func (c *converter) describe(e element) *property {
	p := &property{element: e, options: c.read(e.get("logicalTypeOptions"), optionKeys), logical: strings.ToLower(e.text("logicalType"))}
	for _, entry := range draft.Items(p.get("properties")) {
		p.members = append(p.members, c.declareProperty(entry))
	}
	if p.has("items") {
		p.items = c.describe(element{fields: c.read(p.get("items"), propertyKeys)})
	}
	return p
}

func (p *property) keyPosition() int {
	if position, err := strconv.Atoi(p.text("primaryKeyPosition")); err == nil && position >= 0 {
		return position
	}
	return math.MaxInt
}

func (p *property) label(rule string) string { return rule + "(" + p.physical + ")" }

func (c *converter) convertProperty(o *object, p *property, isWholeKey bool) {
	at := p.node.Position()
	declared := c.typeOf(o, p, p.physical)
	o.Columns = append(o.Columns, draft.Flow(at).Text("name", p.physical).Text("type", declared).Text("description", draft.OneLine(p.description())))
	required := p.flag("required")
	if p.has("isNullable") {
		c.warn(p.get("isNullable"), `"isNullable" is read as the opposite of "required", which replaced it in version 3`)
		required = required || !p.flag("isNullable")
	}
	// required is about the data: a column that is declared nullable and holds no NULL meets it.
	if required {
		o.Add(at).Text("not_null", p.physical)
	}
	if p.flag("unique") && !isWholeKey {
		o.Add(at).Text("unique", p.physical)
	}
	c.convertOptions(o, p, schema.Portable(declared))
	c.convertRules(o, p, p.fields)
}

// typeOf returns the type that a property declares, or "". It reports whatever lies inside it and cannot be checked.
func (c *converter) typeOf(o *object, p *property, path string) string {
	declared := c.outerType(o, p, path)
	if declared == "" && p.items != nil {
		declared = "array"
	}
	outer := schema.Portable(declared)
	if p.items != nil {
		reportNestedRules(o, p.items, path+"[]")
		switch inner := c.typeOf(o, p.items, path+"[]"); {
		case inner == "":
		case len(outer.Fields) > 0:
			requireAgreement(o, p.items.node, "items("+path+")", inner, outer.Fields[0].Type)
		case outer.Kind == schema.Array:
			declared = "array<" + inner + ">"
		default:
			o.unsupported(p.items.node, "items("+path+")", "the type %s does not declare its elements", declared)
		}
	}
	var members, types []string
	for _, member := range p.members {
		reportNestedRules(o, member, path+"."+member.physical)
		own := c.typeOf(o, member, path+"."+member.physical)
		members = append(members, schema.Ref{Table: schema.Part{Text: member.physical, Quoted: true}}.String()+" "+own)
		types = append(types, own)
	}
	switch typed := !slices.ContainsFunc(members, func(member string) bool { return strings.HasSuffix(member, " ") }); {
	case len(members) == 0:
	case len(outer.Fields) > 0:
		for i, member := range p.members {
			var spelled schema.Type
			if j := slices.IndexFunc(outer.Fields, func(f schema.Field) bool { return strings.EqualFold(f.Name, member.physical) }); j >= 0 {
				spelled = outer.Fields[j].Type
			}
			requireAgreement(o, member.node, "properties("+path+"."+member.physical+")", types[i], spelled)
		}
	case outer.Kind == schema.Struct && typed:
		declared = "struct<" + strings.Join(members, ", ") + ">"
	default:
		o.unsupported(p.get("properties"), "properties("+path+")", "nested properties can be checked only for a physicalType of struct, with a type for each")
	}
	return declared
}

// requireAgreement makes sure that checking the physicalType also checks what is said of a part of it.
func requireAgreement(o *object, at contract.Node, name, described string, spelled schema.Type) {
	if spelled.Kind == schema.Unknown || described != "" && schema.Compare(schema.Portable(described), spelled) != schema.Matches {
		o.unsupported(at, name, "the physicalType does not have it, or gives it another type")
	}
}

func (c *converter) outerType(o *object, p *property, path string) string {
	if physical := p.text("physicalType"); physical != "" {
		err := draft.CheckType(physical)
		if err == nil {
			return physical
		}
		o.unsupported(p.get("physicalType"), "physicalType("+path+")", "%v", err)
	}
	declared, standard := logicalTypes[p.logical]
	switch {
	case p.logical == "timestamp" && p.options.flag("timezone"):
		return "timestamptz"
	case standard || p.logical == "":
		return declared
	case draft.CheckType(p.logical) == nil && schema.Portable(p.logical).Kind != schema.Other:
		c.warn(p.get("logicalType"), "%q is no logical type of the standard, and is read as a physical one", p.logical)
		return p.logical
	}
	o.unsupported(p.get("logicalType"), "logicalType("+path+")", "%q is no type that assay knows", p.logical)
	return ""
}

func reportNestedRules(o *object, p *property, path string) {
	for _, key := range []string{"primaryKey", "required", "unique"} {
		if p.flag(key) {
			o.unsupported(p.get(key), key+"("+path+")", "rules cannot reach inside a column")
		}
	}
	if len(p.options.values) > 0 {
		o.unsupported(p.options.node, "logicalTypeOptions("+path+")", "rules cannot reach inside a column")
	}
	for _, key := range []string{"quality", "relationships"} {
		for _, rule := range draft.Items(p.get(key)) {
			if strings.EqualFold(draft.Text(draft.Fields(rule).Get("type")), "text") {
				o.skip(rule, key+"("+path+")", textRule)
			} else {
				o.unsupported(rule, key+"("+path+")", "rules cannot reach inside a column")
			}
		}
	}
}
