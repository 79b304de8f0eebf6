package diff

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/schema"
)

func (c *comparison) sameColumn(a, b string) bool {
	return sameName(c.syntax.Columns, schema.Part{Text: a}, schema.Part{Text: b})
}

// named returns the entries for a column, of which several contracts on one table may each have one.
func (c *comparison) named(p promises, name string) []contract.Column {
	return slices.DeleteFunc(slices.Clone(p.columns), func(column contract.Column) bool { return !c.sameColumn(column.Name, name) })
}

func (c *comparison) compareColumns() {
	for _, before := range c.old.columns {
		entries := c.named(c.new, before.Name)
		if len(entries) == 0 {
			c.note(!before.Advisory, "column_removed", before.Name, "column %q is gone", before.Name)
			continue
		}
		c.compareColumn(before, entries)
	}
	for _, after := range c.new.columns {
		forbids := func(s *compiler.Spec) bool {
			return s.Strict && len(c.named(promises{columns: s.Columns}, after.Name)) == 0
		}
		switch known := len(c.named(c.old, after.Name)) > 0; {
		case c.old.any(forbids) && (!known || !c.new.any(forbids)):
			c.note(true, "column_added", after.Name, "column %q is new, and the old contract is strict", after.Name)
		case !known:
			c.note(false, "column_added", after.Name, "column %q is new", after.Name)
		}
	}
}

// compareColumn takes each promise from whichever of the new entries keeps it best.
func (c *comparison) compareColumn(before contract.Column, entries []contract.Column) {
	name, binding := before.Name, !before.Advisory
	blocking := slices.DeleteFunc(slices.Clone(entries), func(e contract.Column) bool { return e.Advisory })
	switch {
	case binding && len(blocking) == 0:
		c.note(true, "severity_changed", name, "column %q is now only advisory", name)
	case binding:
		entries = blocking
	case !slices.ContainsFunc(c.named(c.old, name), func(e contract.Column) bool { return !e.Advisory }) && len(blocking) > 0:
		c.note(false, "severity_changed", name, "column %q is now blocking", name)
	}
	after, neverNull := entries[0], slices.ContainsFunc(entries, isNotNull)
	for _, entry := range entries {
		if entry.Type != nil && (after.Type == nil || before.Type != nil && c.fit(before, entry) > c.fit(before, after)) {
			after = entry
		}
	}
	c.compareType(before, after)
	switch {
	case isNotNull(before) && !neverNull && c.isKept(compiler.NotNull(name)):
		c.note(false, "nullability_changed", name, "column %q is no longer declared NOT NULL, but a rule keeps NULLs out", name)
	case isNotNull(before) && !neverNull:
		c.note(binding, "nullability_changed", name, "column %q may now hold NULLs", name)
	case neverNull && !slices.ContainsFunc(c.named(c.old, name), isNotNull):
		c.note(false, "nullability_changed", name, "column %q is now NOT NULL", name)
	}
}

func isNotNull(column contract.Column) bool { return column.Nullable != nil && !*column.Nullable }

func (c *comparison) fit(expected, actual contract.Column) schema.Fit {
	before, after := c.vocabulary.Resolve(*expected.Type), c.vocabulary.Resolve(*actual.Type)
	if fit := schema.Compare(before, after); fit != schema.Widened || !anyNested(before, after, leavesSizeOut) {
		return fit
	}
	return schema.Differs
}

// anyNested reports whether a test holds for two types, or for any two that stand in the same place inside them.
func anyNested(before, after schema.Type, test func(before, after schema.Type) bool) bool {
	for i := range min(len(before.Fields), len(after.Fields)) {
		if anyNested(before.Fields[i].Type, after.Fields[i].Type, test) {
			return true
		}
	}
	return test(before, after)
}

// leavesSizeOut is true if a widening leaves a size out. In a catalog that means no limit, but in a contract it means any.
func leavesSizeOut(before, after schema.Type) bool {
	lacksScale := after.Kind == schema.Decimal && len(after.Params) < 2
	dropsSize := after.Kind == before.Kind && len(after.Params) < len(before.Params) && after.Variant != "text"
	return (lacksScale || dropsSize) && schema.Compare(before, after) != schema.Matches
}

// widensToFractions is true where one type replaces "any integer". That has no wider type, but a decimal holds a bigint.
func widensToFractions(before, after schema.Type) bool {
	return strings.EqualFold(before.Name, "any integer") && !strings.EqualFold(after.Name, before.Name)
}

// compareType judges the new type as types_match of the old contract would judge a table that had it.
func (c *comparison) compareType(before, after contract.Column) {
	name, binding := before.Name, !before.Advisory
	switch {
	case before.Type == nil && !slices.ContainsFunc(c.named(c.old, name), func(e contract.Column) bool { return e.Type != nil }) && after.Type != nil:
		c.note(false, "type_added", name, "column %q is now held to %s", name, after.Type)
		return
	case before.Type == nil:
		return
	case after.Type == nil:
		c.note(binding, "type_removed", name, "column %q is no longer held to %s", name, before.Type)
		return
	}
	switch fit := c.fit(before, after); {
	case fit == schema.Differs, before.AllowWidening && after.AllowWidening && anyNested(*before.Type, *after.Type, widensToFractions):
		c.note(binding, "type_changed", name, "column %q changes from %s to %s", name, before.Type, after.Type)
	case fit == schema.Widened && before.AllowWidening:
		c.note(false, "type_widened", name, "column %q widens from %s to %s, which the old contract allows", name, before.Type, after.Type)
	case fit == schema.Widened:
		c.note(binding, "type_widened", name, "column %q widens from %s to %s, and the old contract has no allow_widening", name, before.Type, after.Type)
	case c.fit(after, before) != schema.Matches:
		c.note(false, "type_refined", name, "column %q is now %s, one kind of %s", name, after.Type, before.Type)
	}
	switch {
	case after.AllowWidening && !before.AllowWidening:
		c.note(binding, "allow_widening_changed", name, "column %q may now widen", name)
	case before.AllowWidening && !after.AllowWidening:
		c.note(false, "allow_widening_changed", name, "column %q may no longer widen", name)
	}
}
