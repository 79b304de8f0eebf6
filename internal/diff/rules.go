package diff

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

func (c *comparison) compareRules() {
	added := slices.DeleteFunc(slices.Clone(c.new.rules), func(rule compiler.Rule) bool { return c.isStated(c.old, c.new, rule) })
	for _, before := range c.old.rules {
		if c.isStated(c.new, c.old, before) {
			continue
		}
		kept := c.isKept(before)
		breaking := !kept && before.Severity == plan.Blocking
		i := successorOf(before, added)
		switch {
		case i < 0 && kept:
			c.note(breaking, "rule_removed", before.Name, "%s is gone, but what remains implies it", before.Name)
		case i < 0:
			c.note(breaking, "rule_removed", before.Name, "%s is gone", before.Name)
		default:
			verb := "changed"
			if kept {
				verb = "tightened"
			} else if c.implies(before, c.old, added[i], c.new) {
				verb = "loosened"
			}
			c.note(breaking, "rule_"+verb, before.Name, "%s is %s: %s", before.Name, verb, differences(before.Settings, added[i].Settings))
			added = slices.Delete(added, i, i+1)
		}
	}
	for _, after := range added {
		c.note(false, "rule_added", after.Name, "%s is new", after.Name)
	}
}

// successorOf finds the new rule of the same kind with the same name, or else the same columns. It returns -1 for none.
func successorOf(before compiler.Rule, added []compiler.Rule) int {
	if i := slices.IndexFunc(added, func(after compiler.Rule) bool { return after.Kind == before.Kind && after.Name == before.Name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(added, func(after compiler.Rule) bool {
		return after.Kind == before.Kind && len(after.Columns) > 0 && slices.Equal(after.Columns, before.Columns)
	})
}

// isStated reports whether p has a rule that means just the same as one of owner's.
func (c *comparison) isStated(p, owner promises, rule compiler.Rule) bool {
	return slices.ContainsFunc(p.rules, func(other compiler.Rule) bool {
		return c.implies(other, p, rule, owner) && c.implies(rule, owner, other, p)
	})
}

// isKept reports whether the new side's rules and columns together imply an old rule.
func (c *comparison) isKept(rule compiler.Rule) bool {
	return rule.FollowsFrom(c.new.premises, c.equivalence(c.new, c.old))
}

// implies reports whether every table that passes rule a passes rule b.
func (c *comparison) implies(a compiler.Rule, aSide promises, b compiler.Rule, bSide promises) bool {
	return b.FollowsFrom([]compiler.Rule{a}, c.equivalence(aSide, bSide))
}

func (c *comparison) equivalence(aSide, bSide promises) compiler.Equivalence {
	return compiler.Equivalence{
		Columns: c.sameColumn, Files: readAlike,
		Subjects: func(a, b contract.Subject) bool { return c.same(a, aSide.folder, b, bSide.folder) },
	}
}

// differences lists each setting that changed, as "max 10 -> 20".
func differences(before, after plan.Fields) string {
	shown := func(datum plan.Datum) string {
		if datum == nil {
			return "none"
		}
		return datum.String()
	}
	var parts []string
	for _, field := range slices.Concat(before, after) {
		x, y := shown(before.Get(field.Name)), shown(after.Get(field.Name))
		if part := field.Name + " " + x + " -> " + y; x != y && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "; ")
}
