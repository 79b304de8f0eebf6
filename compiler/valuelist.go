package compiler

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

func (e entry) parseValues(list contract.Node) []string {
	e.refuseVariables(list)
	var values []string
	for _, item := range list.List() {
		// NULLs are left to not_null, so listing one changes nothing.
		if !item.IsNull() {
			value, _ := item.Scalar()
			values = append(values, value)
		}
	}
	return values
}

// isUnlisted is true for a value that is not NULL, and not among values.
func isUnlisted(d dialects.Dialect, c column, values []string) (string, error) {
	compared, kind := c.Operand, c.Type.Kind
	if _, ordered := scaleOf(kind); isListedAsText(kind) {
		compared = dialects.Operand{SQL: d.ExactText(c.Operand), Type: textType}
	} else if !ordered && kind != schema.Boolean {
		return "", c.wrongKind("a single comparable value")
	}
	var listed []dialects.Listed
	for _, value := range values {
		item, possible, err := listedValue(d, c, value)
		if err != nil {
			return "", err
		}
		if possible {
			listed = append(listed, item)
		}
	}
	if len(listed) == 0 {
		return d.IsNotNull(c.Operand), nil
	}
	return allOf(d.IsNotNull(c.Operand), d.NotAmong(compared, slices.Compact(listed))), nil
}

func isListedAsText(kind schema.Kind) bool {
	return kind.IsText() || kind == schema.Unknown || kind == schema.Other
}

// listedValue reads a value as one of the column's type. It is not possible if no row can have it: left in a list, an
// engine might round it to one that a row can.
func listedValue(d dialects.Dialect, c column, value string) (_ dialects.Listed, possible bool, _ error) {
	kind := c.Type.Kind
	if kind == schema.UUID {
		value = strings.ToLower(value)
	}
	if isListedAsText(kind) {
		return dialects.Listed{Text: value, SQL: d.String(value)}, true, nil
	}
	// An engine's boolean may be an integer type, which then holds more than the two.
	if flag, err := strconv.ParseBool(value); err == nil && (kind == schema.Boolean || isBooleanOf(d, c.Type)) {
		text := strconv.FormatBool(flag)
		return dialects.Listed{Text: text, SQL: d.Literal(text, schema.Type{Kind: schema.Boolean})}, true, nil
	}
	if kind == schema.Boolean {
		return dialects.Listed{}, false, mismatchf("column %q is %s, but %q is neither true nor false", c.name, c.Type, value)
	}
	own, ordered := scaleOf(kind)
	point, sc, ok := parsePoint(value)
	if !ok || !ordered || sc != own {
		return dialects.Listed{}, false, mismatchf("column %q is %s, but %q is not %s", c.name, c.Type, value, own)
	}
	text, t := spellPoint(point, c.Type)
	return dialects.Listed{Text: text, SQL: d.Literal(text, t)}, canHold(c.Type, point), nil
}

func isBooleanOf(d dialects.Dialect, t schema.Type) bool {
	return schema.Compare(d.Types().Read("boolean"), t) == schema.Matches
}

func canHold(t schema.Type, point *big.Rat) bool {
	if grid, ok := gridOf(t); ok {
		return point.Cmp(grid.Min) >= 0 && point.Cmp(grid.Max) <= 0 && roundDown(point, grid.Step).Cmp(point) == 0
	}
	if t.Kind == schema.Float {
		single, _ := point.Float32()
		double, _ := point.Float64()
		return !math.IsInf(double, 0) && (t.Bits > 32 || !math.IsInf(float64(single), 0))
	}
	return true
}
