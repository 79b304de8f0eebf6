package odcs

import (
	"math/big"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/plan"
)

// operator is one comparison of a rule, as the bounds of an expectation.
type operator struct {
	plan.Interval
	// outside is true if the value must not lie within the interval.
	outside bool
}

// operators reads a rule's comparisons. The standard defines "between" without its ends.
func (r rule) operators() []operator {
	var all []operator
	for _, key := range []string{
		"mustBe", "mustNotBe", "mustBeGreaterThan", "mustBeGreaterOrEqualTo", "mustBeLessThan", "mustBeLessOrEqualTo", "mustBeBetween", "mustNotBeBetween",
	} {
		node := r.get(key)
		if !node.Present() {
			continue
		}
		op := operator{outside: strings.HasPrefix(key, "mustNot")}
		exclusive := strings.HasSuffix(key, "Than")
		switch {
		case strings.HasSuffix(key, "Between"):
			ends := node.List()
			if len(ends) != 2 {
				node.Errorf("%s takes two numbers, the smaller one first", key)
				continue
			}
			op.Lower, op.Upper = r.bound(ends[0], true), r.bound(ends[1], true)
		case strings.Contains(key, "Greater"):
			op.Lower = r.bound(node, exclusive)
		case strings.Contains(key, "Less"):
			op.Upper = r.bound(node, exclusive)
		default:
			op.Lower = r.bound(node, false)
			op.Upper = op.Lower
		}
		all = append(all, op)
	}
	// A lower and an upper limit make one check.
	if len(all) == 2 && all[0].Upper == nil && all[1].Lower == nil {
		all[0].Upper = all[1].Upper
		all = all[:1]
	}
	return all
}

func (r rule) bound(node contract.Node, exclusive bool) *plan.Bound {
	text := node.Text()
	if r.percent {
		text = strings.TrimSuffix(text, "%")
	}
	value, ok := plan.ParseNumber(strings.ReplaceAll(text, "_", ""))
	if !ok {
		value = new(big.Rat)
		if text != "" {
			node.Errorf("a rule can be compared only with a number, not with %q", text)
		}
	}
	return &plan.Bound{Value: value, Exclusive: exclusive}
}

// addTo writes the operator as an expectation's bounds.
func (op operator) addTo(m draft.Mapping) draft.Mapping {
	add := func(bound *plan.Bound, inclusiveKey, exclusiveKey string) {
		switch {
		case bound == nil:
		case bound.Exclusive:
			m.Word(exclusiveKey, plan.FormatNumber(bound.Value))
		default:
			m.Word(inclusiveKey, plan.FormatNumber(bound.Value))
		}
	}
	add(op.Lower, "min", "above")
	add(op.Upper, "max", "below")
	if op.outside {
		m.Word("outside", "true")
	}
	return m
}

// isWhole reports whether the bounds could be those of row_count.
func (op operator) isWhole() bool {
	return !op.outside && !slices.ContainsFunc([]*plan.Bound{op.Lower, op.Upper}, func(b *plan.Bound) bool {
		return b != nil && (!b.Value.IsInt() || b.Value.Sign() < 0)
	})
}

// tolerance says the same as the operator, if that only limits how many rows may break a rule. It is "" for none.
func (op operator) tolerance(percent bool) (string, bool) {
	if op.outside || op.Upper == nil || op.Side(new(big.Rat)) != 0 {
		return "", false
	}
	limit := new(big.Rat).Set(op.Upper.Value)
	if !percent && limit.IsInt() && op.Upper.Exclusive {
		limit.Sub(limit, big.NewRat(1, 1))
	}
	switch {
	case limit.Sign() == 0:
		return "", true
	case percent:
		return plan.FormatNumber(limit) + "%", !op.Upper.Exclusive && limit.Cmp(big.NewRat(100, 1)) <= 0
	default:
		return plan.FormatNumber(limit), limit.IsInt() && limit.Num().IsInt64()
	}
}
