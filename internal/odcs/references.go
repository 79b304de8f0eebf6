package odcs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
)

// splitReference reads object.property or schema/object/properties/property. A bare name has no object.
func splitReference(reference string) (objectName, propertyName string, err error) {
	if strings.Contains(reference, "#") {
		return "", "", fmt.Errorf("%q lies in another contract", reference)
	}
	if path := strings.Split(strings.TrimPrefix(reference, "/"), "/"); len(path) == 4 && path[0] == "schema" && path[2] == "properties" {
		return path[1], path[3], nil
	} else if len(path) > 1 {
		return "", "", fmt.Errorf("%q is not a column of a table", reference)
	}
	dot := strings.LastIndex(reference, ".")
	return reference[:max(dot, 0)], reference[dot+1:], nil
}

// resolve finds the one object that references share, and their columns. Without a name it is fallback, which may be
// nil. An object that the document does not describe is a table on the same server.
func (c *converter) resolve(references []string, at contract.Node, fallback *object) (*object, []string, error) {
	var target *object
	var columns []string
	for _, reference := range references {
		objectName, propertyName, err := splitReference(reference)
		if err != nil {
			return nil, nil, err
		}
		o := c.object(objectName)
		outer, _, _ := strings.Cut(objectName, ".")
		switch {
		case o != nil:
		case objectName == "" && fallback == nil:
			return nil, nil, fmt.Errorf("%q names no object", reference)
		case objectName == "":
			o = fallback
		case c.object(outer) != nil:
			return nil, nil, fmt.Errorf("%q lies inside a column", reference)
		case strings.Contains(reference, "/") || c.server.path != "" && !objectPlaceholder.MatchString(c.server.path):
			return nil, nil, fmt.Errorf("no entry of schema is %q", objectName)
		default:
			c.warn(at, "no entry of schema is named %q, so it is taken as a table's name", objectName)
			o = &object{element: element{name: objectName, physical: objectName}, Contract: &draft.Contract{At: at.Position(), Subject: c.server.locate(objectName)}}
		}
		if target != nil && target.physical != o.physical {
			return nil, nil, errors.New("its columns lie in different objects")
		}
		target = o
		columns = append(columns, o.column(propertyName))
	}
	return target, columns, nil
}

func (c *converter) convertRelationship(o *object, p *property, node contract.Node) {
	relationship := c.read(node, relationshipKeys)
	if err := c.addReferences(o, p, relationship); err != nil {
		o.unsupported(node, "relationship("+strings.Join(draft.Texts(relationship.get("to")), ", ")+")", "%v", err)
	}
}

func (c *converter) addReferences(o *object, p *property, relationship fields) error {
	if kind := relationship.text("type"); kind != "" && simplified(kind) != "foreignkey" {
		return fmt.Errorf("its type %q is not foreignKey", kind)
	}
	child, from, err := c.resolve(draft.Texts(relationship.get("from")), relationship.get("from"), o)
	if err != nil {
		return err
	}
	if child == nil && p != nil {
		child, from = o, []string{p.physical}
	}
	targets := [][]string{draft.Texts(relationship.get("to"))}
	switch {
	case child == nil || len(targets[0]) == 0:
		return errors.New(`it needs "from" and "to"`)
	case c.object(child.physical) == nil:
		return fmt.Errorf("it starts from %q, which schema does not describe", child.physical)
	case len(from) == 1:
		// One column may refer to several tables.
		all := targets[0]
		targets = nil
		for _, target := range all {
			targets = append(targets, []string{target})
		}
	}
	for _, target := range targets {
		parent, to, err := c.resolve(target, relationship.get("to"), nil)
		if err != nil {
			return err
		}
		child.Refer(relationship.node.Position(), from, parent.Subject, to)
	}
	return nil
}
