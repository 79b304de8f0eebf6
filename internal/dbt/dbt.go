// Package dbt converts the columns, constraints and tests of a dbt project to ordinary contracts.
//
// It reads property files (schema.yml) or a manifest.json, and renders no Jinja. A test is converted exactly or not
// at all. One that is not is kept as an omission, with the reason.
package dbt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/schema"
)

// project is what was read, in either form.
type project struct {
	// schema is the target's, where models are built. Property files do not name it.
	schema string
	tables []*table
	// omitted holds what belongs to no contract.
	omitted  []draft.Omission
	problems *contract.Problems
}

// table is a model, seed, snapshot or source table, and the contract that it becomes.
type table struct {
	*draft.Contract
	// names are the ways in which ref() or source() finds it.
	names       []string
	columns     []contract.Fields
	constraints []contract.Node
	tests       []test
	// columnTypes are a seed's.
	columnTypes contract.Fields
	// freshness and loadedAt are a source's. Later entries of freshness override earlier ones.
	freshness []contract.Node
	loadedAt  contract.Node
	// whyNoTable says why there is no table to check, if there is none.
	whyNoTable string
	// hasRule keeps a test and a constraint that say the same from giving two checks.
	hasRule map[string]bool
	// inPrimaryKey holds the columns of the primary key.
	inPrimaryKey map[string]bool
}

// Convert reads manifests, property files and folders of property files. modelSchema may be empty.
// It returns the contracts, and what could not be converted and belongs to none of them.
func Convert(paths []string, modelSchema string, problems *contract.Problems) ([]*draft.Contract, []draft.Omission) {
	p := &project{schema: modelSchema, problems: problems}
	for _, path := range paths {
		tablesBefore := len(p.tables)
		problemsBefore := len(*problems)
		if err := p.read(path); err != nil {
			problems.Add(contract.Position{File: path}, "%v", err)
		} else if tablesBefore == len(p.tables) && problemsBefore == len(*problems) {
			problems.Add(contract.Position{File: path}, "no dbt model, source, seed or snapshot found")
		}
	}
	var contracts []*draft.Contract
	for _, t := range p.tables {
		if t.whyNoTable != "" {
			p.omitted = append(p.omitted, draft.Omission{At: t.At, Name: t.names[0], Reason: t.whyNoTable, Executable: true})
			continue
		}
		p.convert(t)
		if len(t.Columns)+len(t.Expect) > 0 {
			contracts = append(contracts, t.Contract)
		} else {
			p.omitted = append(p.omitted, t.Omitted...)
		}
	}
	return contracts, p.omitted
}

func (p *project) read(root string) error {
	if strings.EqualFold(filepath.Ext(root), ".json") {
		return p.readManifest(root)
	}
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if info.IsDir() {
		root += string(filepath.Separator) // so that a link to a folder is followed
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		switch generated := isGenerated(path); {
		case entry.IsDir() && path != root && generated:
			return fs.SkipDir
		case filepath.Ext(name) == ".sql" && isAmongTests(root, path):
			p.omitted = append(p.omitted, draft.Omission{At: contract.Position{File: path}, Name: strings.TrimSuffix(name, ".sql"), Reason: singularTest, Executable: true})
			return nil
		case entry.IsDir(), path != root && (generated || !slices.Contains([]string{".yml", ".yaml"}, filepath.Ext(name))):
			return nil
		case slices.Contains([]string{"dbt_project.yml", "profiles.yml", "packages.yml", "dependencies.yml"}, name):
			return nil
		}
		text, err := contract.ReadFile(path)
		for _, document := range contract.Documents(path, text, p.problems) {
			if document.IsMapping() {
				p.readProperties(document.AnyFields())
			}
		}
		return err
	})
}

// isGenerated is true for hidden entries, and for what tools put beside a project's own folders.
func isGenerated(path string) bool {
	name := filepath.Base(path)
	_, err := os.Stat(filepath.Join(filepath.Dir(path), "dbt_project.yml"))
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"dbt_packages", "venv", "node_modules"}, name) || name == "target" && err == nil
}

func isAmongTests(root, path string) bool {
	inside, _ := filepath.Rel(filepath.Dir(filepath.Clean(root)), path)
	return slices.Contains(strings.Split(filepath.ToSlash(inside), "/"), "tests")
}

const singularTest = "it is a singular test: put its query into a sql expectation"

// add takes each setting from the first of the entries that has it. The last one is the model, seed or table itself.
func (p *project) add(at contract.Position, entries []contract.Fields, name schema.Ref, names ...string) *table {
	t := &table{Contract: &draft.Contract{At: at, Subject: draft.Subject{Table: name}}, names: names, hasRule: map[string]bool{}, inPrimaryKey: map[string]bool{}}
	entry := entries[len(entries)-1]
	t.Description = description(entry)
	t.constraints = draft.Items(entry.Get("constraints"))
	t.columnTypes = draft.Fields(firstSetting(entries, "column_types"))
	enforced := draft.Fields(firstSetting(entries, "contract")).Get("enforced")
	t.Strict = isTrue(enforced)
	if draft.Given(enforced) && !t.Strict && !isFalse(enforced) {
		t.omit(enforced.Position(), "contract", errors.New("enforced is neither true nor false"))
	}
	switch {
	case draft.Text(firstSetting(entries, "materialized")) == "ephemeral":
		t.whyNoTable = "an ephemeral model has no table"
	case isFalse(firstSetting(entries, "enabled")):
		t.whyNoTable = "it is disabled"
	case hasJinja(name.String()):
		t.whyNoTable = needsJinja
	}
	p.tables = append(p.tables, t)
	return t
}
