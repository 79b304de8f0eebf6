package dbt

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/suggest"
)

// readProperties reads one schema.yml.
func (p *project) readProperties(file contract.Fields) {
	for _, section := range []string{"models", "seeds", "snapshots"} {
		for _, node := range draft.Items(file.Get(section)) {
			p.readModel(node.AnyFields())
		}
	}
	for _, node := range draft.Items(file.Get("sources")) {
		source := node.AnyFields()
		for _, entry := range draft.Items(source.Get("tables")) {
			p.readSourceTable(source, entry.AnyFields())
		}
	}
}

func (p *project) readModel(model contract.Fields) {
	name := model.Require("name").Text()
	versions := draft.Items(model.Get("versions"))
	if len(versions) == 0 {
		t := p.addModel(model.Node.Position(), cmp.Or(draft.Text(setting(model, "alias")), name), name, model)
		t.readDetail(model, mappings(model.Get("columns")))
	}
	for i, node := range versions {
		version := node.AnyFields()
		number := version.Require("v").Text()
		versioned := name + "_v" + number
		t := p.addModel(node.Position(), cmp.Or(draft.Text(setting(version, "alias")), strings.ReplaceAll(versioned, ".", "_")), versioned, version, model)
		if latest := draft.Text(model.Get("latest_version")); latest == number || latest == "" && isHighest(i, versions) {
			t.names = append(t.names, name)
		}
		if version.Get("constraints").Present() {
			t.constraints = draft.Items(version.Get("constraints"))
		}
		owner := model
		if version.Get("tests").Present() || version.Get("data_tests").Present() {
			owner = version
		}
		t.readDetail(owner, versionColumns(mappings(model.Get("columns")), mappings(version.Get("columns"))))
	}
}

func (p *project) addModel(at contract.Position, alias, name string, entries ...contract.Fields) *table {
	text := func(key string) string { return draft.Text(firstSetting(entries, key)) }
	place := p.schema
	// By default dbt appends a model's own schema to the target's.
	if custom := text("schema"); custom != "" {
		place = cmp.Or(p.schema, targetSchema) + "_" + custom
	}
	return p.add(at, entries, tableName(cmp.Or(text("target_database"), text("database")), cmp.Or(text("target_schema"), place), alias), name)
}

func isHighest(i int, versions []contract.Node) bool {
	own := draft.Text(versions[i].AnyFields().Get("v"))
	return !slices.ContainsFunc(versions, func(other contract.Node) bool {
		number := draft.Text(other.AnyFields().Get("v"))
		return cmp.Or(cmp.Compare(len(number), len(own)), cmp.Compare(number, own)) > 0
	})
}

// versionColumns applies a version's include, exclude and own columns to those of its model.
func versionColumns(inherited, own []contract.Fields) []contract.Fields {
	name := func(column contract.Fields) string { return draft.Text(column.Get("name")) }
	for _, entry := range own {
		include, exclude := draft.Texts(entry.Get("include")), draft.Texts(entry.Get("exclude"))
		all := len(include) == 0 || include[0] == "all" || include[0] == "*"
		inherited = slices.DeleteFunc(inherited, func(column contract.Fields) bool {
			return name(column) == name(entry) || slices.Contains(exclude, name(column)) || !all && !slices.Contains(include, name(column))
		})
	}
	return append(inherited, slices.DeleteFunc(own, func(entry contract.Fields) bool { return name(entry) == "" })...)
}

func (p *project) readSourceTable(source, entry contract.Fields) {
	sourceName, name := source.Require("name").Text(), entry.Require("name").Text()
	ref := tableName(draft.Text(source.Get("database")), cmp.Or(draft.Text(source.Get("schema")), sourceName), cmp.Or(draft.Text(entry.Get("identifier")), name))
	t := p.add(entry.Node.Position(), []contract.Fields{entry}, ref, "source "+sourceName+"."+name)
	if isFalse(setting(source, "enabled")) {
		t.whyNoTable = "it is disabled"
	}
	t.freshness = []contract.Node{setting(source, "freshness"), setting(entry, "freshness")}
	t.loadedAt = setting(entry, "loaded_at_field")
	if !t.loadedAt.Present() {
		t.loadedAt = setting(source, "loaded_at_field")
	}
	t.readDetail(entry, mappings(entry.Get("columns")))
}

func mappings(list contract.Node) []contract.Fields {
	var all []contract.Fields
	for _, node := range draft.Items(list) {
		all = append(all, node.AnyFields())
	}
	return all
}

func (t *table) readDetail(entry contract.Fields, columns []contract.Fields) {
	t.columns = columns
	for _, column := range columns {
		t.readTests(column, columnSQL(column))
	}
	t.readTests(entry, "")
}

// readTests reads the three forms of a test: a name, {name: {...}}, and {test_name: name, ...}.
func (t *table) readTests(owner contract.Fields, column string) {
	known := []string{"tests", "data_tests", "constraints", "columns", "data_type"}
	for _, key := range owner.Keys() {
		if hint := suggest.Hint(key, known); hint != "" && !slices.Contains(known, key) {
			t.omit(owner.Key(key).Position(), key, errors.New("dbt has no such key"+hint))
		}
	}
	for _, node := range slices.Concat(draft.Items(owner.Get("tests")), draft.Items(owner.Get("data_tests"))) {
		read := test{at: node.Position(), column: column}
		if node.IsMapping() {
			read.config = node.AnyFields()
		}
		switch keys := read.config.Keys(); {
		case !node.IsMapping():
			read.kind = node.Text()
		case read.config.Get("test_name").Present():
			read.kind = read.config.Get("test_name").Text()
		case len(keys) == 1:
			read.kind = keys[0]
			read.config = draft.Fields(read.config.Get(keys[0]))
		default:
			node.Errorf("a test has one key, its name: indent its arguments under that")
			continue
		}
		read.arguments = read.config
		if read.config.Get("arguments").Present() {
			read.arguments = draft.Fields(read.config.Get("arguments"))
		}
		read.name = draft.Text(read.config.Get("name"))
		t.tests = append(t.tests, read)
	}
}
