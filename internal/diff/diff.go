// Package diff compares two sets of contracts, and says of each change whether it can break a reader of the table.
//
// A change is safe if every table that the new contracts accept keeps all that the old ones promised. What is only
// advisory promises nothing. What cannot be shown to be safe is breaking.
package diff

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Change is one difference between the contracts of a table.
type Change struct {
	Table string `json:"table"`
	// Kind is one of a fixed set of words, such as column_removed or rule_loosened.
	Kind string `json:"kind"`
	// Name is that of the column or the check, or "" for the table as a whole.
	Name     string `json:"name"`
	Breaking bool   `json:"breaking"`
	Reason   string `json:"reason"`
}

// Side is the old or the new contracts.
type Side struct {
	// Folder is what they were read from. Files are told apart by their paths from there.
	Folder string
	Specs  []*compiler.Spec
}

// promises are all that one side says about a table, in however many contracts.
type promises struct {
	folder  string
	specs   []*compiler.Spec
	columns []contract.Column
	rules   []compiler.Rule
	// premises are the rules, and what the columns say of NULLs.
	premises []compiler.Rule
}

type comparison struct {
	vocabulary schema.Vocabulary
	syntax     dialects.Syntax
	table      string
	old, new   promises
	changes    []Change
}

// Compare lists the changes, table by table. dialect gives meaning to an engine's own types and to the case of names.
// It may be nil.
func Compare(before, after Side, dialect dialects.Dialect) []Change {
	c := comparison{old: promises{folder: before.Folder}, new: promises{folder: after.Folder}, changes: []Change{}}
	if dialect != nil {
		c.vocabulary, c.syntax = dialect.Types(), dialect.Syntax()
	}
	type located struct {
		*compiler.Spec
		folder string
	}
	var done []located
	for _, side := range []Side{before, after} {
		for _, spec := range side.Specs {
			if slices.ContainsFunc(done, func(d located) bool {
				return d.Source == spec.Source && c.same(d.Subject, d.folder, spec.Subject, side.Folder)
			}) {
				continue
			}
			done = append(done, located{spec, side.Folder})
			c.table, c.old, c.new = displayName(spec, side.Folder), c.gather(before, spec, side.Folder), c.gather(after, spec, side.Folder)
			c.compareTable()
		}
	}
	return c.changes
}

func displayName(spec *compiler.Spec, folder string) string {
	name := spec.Subject.String()
	if spec.Subject.File != nil && !filepath.IsAbs(name) {
		name = filepath.ToSlash(within(folder, name))
	}
	if spec.Source != "" {
		name += " (" + spec.Source + ")"
	}
	return name
}

func within(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		return relative
	}
	return path
}

func (c *comparison) same(a contract.Subject, aFolder string, b contract.Subject, bFolder string) bool {
	if a.File != nil && b.File != nil {
		return a.File.Path == b.File.Path || within(aFolder, a.File.Path) == within(bFolder, b.File.Path)
	}
	return a.File == nil && b.File == nil && a.Table.IsGlob() == b.Table.IsGlob() && c.sameSchema(a.Table, b.Table) && sameName(c.syntax.Tables, a.Table.Table, b.Table.Table)
}

func (c *comparison) sameSchema(a, b schema.Ref) bool {
	return sameName(c.syntax.Tables, a.Catalog, b.Catalog) && sameName(c.syntax.Tables, a.Schema, b.Schema)
}

func sameName(folding schema.Folding, a, b schema.Part) bool {
	return a.Text == b.Text || folding.Find(a, []string{folding.Fold(b)}) == 0
}

// gather takes in the contracts whose glob covers the table, too.
func (c *comparison) gather(side Side, of *compiler.Spec, folder string) promises {
	p := promises{folder: side.Folder}
	for _, spec := range side.Specs {
		glob, table := spec.Subject.Table, of.Subject.Table
		covers := glob.IsGlob() && of.Subject.File == nil && !table.IsGlob() && c.sameSchema(glob, table) && c.syntax.Tables.Matcher(glob.Table)(table.Table.Text)
		if spec.Source == of.Source && (covers || c.same(spec.Subject, side.Folder, of.Subject, folder)) {
			p.specs, p.columns, p.rules = append(p.specs, spec), append(p.columns, spec.Columns...), append(p.rules, spec.Rules()...)
		}
	}
	p.premises = slices.Clone(p.rules)
	for _, column := range p.columns {
		if isNotNull(column) && !column.Advisory {
			p.premises = append(p.premises, compiler.NotNull(column.Name))
		}
	}
	return p
}

func (c *comparison) note(breaking bool, kind, name, format string, args ...any) {
	change := Change{Table: c.table, Kind: kind, Name: name, Breaking: breaking, Reason: fmt.Sprintf(format, args...)}
	if !slices.Contains(c.changes, change) {
		c.changes = append(c.changes, change)
	}
}

func (p promises) any(has func(*compiler.Spec) bool) bool { return slices.ContainsFunc(p.specs, has) }

func namesOneTable(s *compiler.Spec) bool { return !s.Subject.Table.IsGlob() }

func isStrict(s *compiler.Spec) bool { return s.Strict }

func (c *comparison) compareTable() {
	switch {
	case len(c.old.specs) == 0:
		c.note(false, "table_added", "", "the contract is new")
		return
	case len(c.new.specs) == 0:
		c.note(true, "table_removed", "", "the contract is gone")
		return
	case c.old.any(namesOneTable) && !c.new.any(namesOneTable):
		c.note(true, "table_removed", "", "only a glob covers the table now, which does not promise that it exists")
	}
	c.compareSwitch("strict", isStrict, false, "columns may now be added", "no column may now be added")
	c.compareSwitch("final", func(s *compiler.Spec) bool { return s.Final }, true,
		"the rules now hold for a plain SELECT", "the rules now hold only for a reader that uses FINAL")
	if before, after := c.old.specs[0].Subject.File, c.new.specs[0].Subject.File; !readAlike(before, after) {
		c.note(true, "format_changed", "", "the file's format or csv settings changed")
	}
	if !reflect.DeepEqual(c.old.specs[0].Incremental, c.new.specs[0].Incremental) {
		c.note(false, "incremental_changed", "", "incremental changed")
	}
	c.compareColumns()
	c.compareRules()
}

func readAlike(a, b *schema.File) bool {
	return a == nil || b == nil || a.Format == b.Format && reflect.DeepEqual(a.CSV, b.CSV)
}

// compareSwitch notes a key that was turned on or off. One of the two ways breaks readers.
func (c *comparison) compareSwitch(key string, isOn func(*compiler.Spec) bool, onBreaks bool, whenOff, whenOn string) {
	switch before, after := c.old.any(isOn), c.new.any(isOn); {
	case before && !after:
		c.note(!onBreaks, key+"_removed", "", "%s is off: %s", key, whenOff)
	case after && !before:
		c.note(onBreaks, key+"_added", "", "%s is on: %s", key, whenOn)
	}
}
