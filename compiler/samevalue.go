package compiler

import (
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// keyPair is a column of a foreign key and its counterpart, in forms that are equal just where their values are.
type keyPair struct {
	child, parent dialects.Operand
	// converted is true if child may be NULL for a value, which is then one that the parent's type does not have.
	converted bool
}

// pairUp brings two values to one type. Left to itself, an engine may round the child's to the parent's type when it
// looks it up in an index or a set, or overflow on the way to a type that holds both.
func pairUp(d dialects.Dialect, child, parent dialects.Operand) keyPair {
	pair := keyPair{child: child, parent: parent}
	x, y := child.Type, parent.Type
	sc, ordered := scaleOf(x.Kind)
	switch {
	case x.Kind == schema.Unknown, y.Kind == schema.Unknown:
	case x.Kind.IsText():
		if x.Kind != y.Kind || x.Kind == schema.Enum {
			child.SQL, parent.SQL = d.Text(child), d.Text(parent)
		}
		pair.child.SQL, pair.parent.SQL = d.Collate(child, parent)
	case !ordered, isSameType(x, y):
	case x.Kind == schema.Integer && y.Kind == schema.Integer && x.Unsigned == y.Unsigned:
	case sc != numbers:
		pair = pairUp(d, asMicros(d, child), asMicros(d, parent))
		pair.converted = true // some engines have no number for infinity
	case x.Kind == schema.Float || y.Kind == schema.Float:
		pair.child, pair.parent = asDouble(d, child), asDouble(d, parent)
	default:
		pair.child, pair.converted = inTypeOf(d, child, y), true
	}
	return pair
}

func isSameType(x, y schema.Type) bool {
	return x.Kind == y.Kind && x.Variant == y.Variant && x.Bits == y.Bits && x.Unsigned == y.Unsigned && slices.Equal(x.Params, y.Params)
}

func asMicros(d dialects.Dialect, value dialects.Operand) dialects.Operand {
	t := "bigint"
	if value.Type.IsFinerThanMicros() {
		t = "decimal(30,6)"
	}
	return dialects.Operand{SQL: d.Micros(value, false), Type: schema.Portable(t)}
}

func asDouble(d dialects.Dialect, value dialects.Operand) dialects.Operand {
	double := schema.Portable("double precision")
	return dialects.Operand{SQL: d.Cast(value.SQL, double), Type: double}
}

// inTypeOf casts an exact number to another exact type, or to NULL if that does not have it. The parent's column is
// thus left as it is, and its index stays in use.
func inTypeOf(d dialects.Dialect, value dialects.Operand, t schema.Type) dialects.Operand {
	target, bounded := t.Grid()
	if !bounded {
		return value
	}
	own, known := value.Type.Grid()
	least, most := &plan.Bound{Value: target.Min}, &plan.Bound{Value: target.Max}
	var unfit []string
	if !known || own.Min.Cmp(target.Min) < 0 {
		unfit = append(unfit, beyond(d, value, least, -1))
	}
	if !known || own.Max.Cmp(target.Max) > 0 {
		unfit = append(unfit, beyond(d, value, most, 1))
	}
	if !known || own.Step.Cmp(target.Step) < 0 {
		decimals := 0
		if t.Kind == schema.Decimal {
			decimals, _ = t.Param(1)
		}
		unfit = append(unfit, value.SQL+" <> "+d.Truncate(value.SQL, decimals))
	}
	if len(unfit) > 0 {
		value.SQL = "CASE WHEN " + anyOf(unfit...) + " THEN NULL ELSE " + value.SQL + " END"
	}
	return dialects.Operand{SQL: d.Cast(value.SQL, t), Type: t}
}
