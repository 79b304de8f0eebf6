// Package odcs converts documents of the Open Data Contract Standard, version 3, to ordinary contracts.
//
// A rule is converted exactly or not at all. One that is not is kept as an omission, with its position and the reason.
package odcs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
)

// Is reports whether a document is written to the standard, and not as one of assay's own contracts.
func Is(document contract.Node) bool {
	var ignored contract.Problems
	fields := document.ReportingTo(&ignored).AnyFields()
	if fields.Get("table").Present() || fields.Get("file").Present() {
		return false
	}
	return strings.EqualFold(draft.Text(fields.Get("kind")), "DataContract") || fields.Get("apiVersion").Present() && fields.Get("schema").Present()
}

// converter holds what the parts of one document share.
type converter struct {
	warnings *contract.Problems
	server   server
	objects  []*object
	omitted  []draft.Omission
}

// object is an entry of `schema`, and the contract that it becomes.
type object struct {
	*draft.Contract
	element
	properties []*property
}

// element is what objects and properties have in common.
type element struct {
	fields
	id, name string
	// physical is the name in the warehouse.
	physical string
}

// Convert gives a contract for each object of the document. serverName picks one of its servers, and may be empty.
// Mistakes are recorded with the document, and whatever can be read past in warnings.
func Convert(document contract.Node, serverName string, warnings *contract.Problems) []*draft.Contract {
	c := &converter{warnings: warnings}
	top := c.read(document, documentKeys)
	if version := top.text("apiVersion"); version != "" && !strings.HasPrefix(strings.TrimPrefix(version, "v"), "3") {
		c.warn(top.get("apiVersion"), "apiVersion %s is read as version 3", version)
	}
	c.server = c.chooseServer(top.get("servers"), serverName)
	entries := draft.Items(top.get("schema"))
	ownerless := c.takeOmitted()
	for _, entry := range entries {
		o := c.declare(entry)
		c.objects = append(c.objects, o)
		o.Omitted = c.takeOmitted()
	}
	if len(entries) > 1 && c.server.path != "" && !objectPlaceholder.MatchString(c.server.path) {
		top.get("servers").Errorf("one path cannot hold %d objects: put {object} where their names stand in it", len(entries))
	}
	// References may point forward, so every name is known before any rule is read.
	for _, o := range slices.Clone(c.objects) {
		c.convertObject(o)
		o.Omitted = append(o.Omitted, c.takeOmitted()...)
	}
	c.convertServiceLevels(top)
	if len(c.objects) == 0 {
		document.Errorf(`this data contract describes no table: "schema" has no entry`)
		return nil
	}
	for _, rule := range draft.Items(top.get("quality")) {
		c.omit(rule, "quality", "the rule belongs to no table: move it under an entry of schema")
	}
	contracts := make([]*draft.Contract, len(c.objects))
	for i, o := range c.objects {
		// A rule of no known table may be any table's, and a run may select just that one.
		o.Omitted = slices.Concat(o.Omitted, ownerless, c.omitted)
		contracts[i] = o.Contract
	}
	return contracts
}

func (c *converter) warn(at contract.Node, format string, args ...any) {
	c.warnings.Add(at.Position(), "warning: "+format, args...)
}

func (c *converter) element(node contract.Node, keys keySet) element {
	e := element{fields: c.read(node, keys)}
	e.id, e.name = e.text("id"), e.text("name")
	e.physical = cmp.Or(e.text("physicalName"), e.name)
	if e.physical == "" && node.IsMapping() {
		node.Errorf(`this entry needs "name"`)
	}
	return e
}

func (c *converter) declare(node contract.Node) *object {
	o := &object{element: c.element(node, objectKeys)}
	o.Contract = &draft.Contract{At: node.Position(), Subject: c.server.locate(o.physical), Description: o.description()}
	for _, entry := range draft.Items(o.get("properties")) {
		o.properties = append(o.properties, c.declareProperty(entry))
	}
	return o
}

func (c *converter) convertObject(o *object) {
	var key []*property
	for _, p := range o.properties {
		if p.flag("primaryKey") {
			key = append(key, p)
		}
	}
	if len(key) > 0 {
		slices.SortStableFunc(key, func(a, b *property) int { return cmp.Compare(a.keyPosition(), b.keyPosition()) })
		names := make([]string, len(key))
		for i, p := range key {
			names[i] = p.physical
		}
		o.Add(key[0].node.Position()).Names("primary_key", names...)
	}
	for _, p := range o.properties {
		c.convertProperty(o, p, len(key) == 1 && key[0] == p)
	}
	c.convertRules(o, nil, o.fields)
	if len(o.Columns)+len(o.Expect) == 0 {
		// An object with no detail still says that the table exists.
		o.Add(o.At).Nest("row_count", draft.Flow(o.At).Word("min", "0"))
	}
}

// convertRules reads what both an object and a property can hold. p is nil for an object.
func (c *converter) convertRules(o *object, p *property, owner fields) {
	for _, entry := range draft.Items(owner.get("relationships")) {
		c.convertRelationship(o, p, entry)
	}
	for _, entry := range draft.Items(owner.get("quality")) {
		c.convertQuality(o, p, entry)
	}
}

func (o *object) unsupported(at contract.Node, name, format string, args ...any) {
	o.Omitted = append(o.Omitted, draft.Omission{At: at.Position(), Name: name, Reason: fmt.Sprintf(format, args...), Executable: true})
}

func (o *object) skip(at contract.Node, name, reason string) {
	o.Omitted = append(o.Omitted, draft.Omission{At: at.Position(), Name: name, Reason: reason})
}

// property finds a property by any of its names, and is nil if the object lists none such.
func (o *object) property(name string) *property {
	return find(o.properties, name, func(p *property) element { return p.element })
}

// column returns the name in the warehouse of a property, listed or not.
func (o *object) column(name string) string {
	if p := o.property(name); p != nil {
		return p.physical
	}
	return name
}

func (c *converter) object(name string) *object {
	return find(c.objects, name, func(o *object) element { return o.element })
}

// find looks among the names first, then the ids, and then the physical names.
func find[T any](all []*T, name string, elementOf func(*T) element) *T {
	if name == "" {
		return nil
	}
	for _, matches := range []func(element) bool{
		func(e element) bool { return e.name == name },
		func(e element) bool { return e.id == name },
		func(e element) bool { return e.physical == name },
	} {
		for _, candidate := range all {
			if matches(elementOf(candidate)) {
				return candidate
			}
		}
	}
	return nil
}
