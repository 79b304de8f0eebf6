package dbt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/schema"
)

// readManifest reads what dbt has already resolved. A manifest is too large for the YAML parser, so each node is
// handed over by itself.
func (p *project) readManifest(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var manifest struct{ Nodes, Sources map[string]json.RawMessage }
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &manifest); err != nil {
		return fmt.Errorf("it is not a dbt manifest: %w", err)
	}
	if manifest.Nodes == nil {
		return errors.New(`it is not a dbt manifest: it has no "nodes"`)
	}
	maps.Copy(manifest.Nodes, manifest.Sources)
	var tests []contract.Fields
	first := len(p.tables)
	models := 0
	modelsIn := map[schema.Part]int{}
	for _, id := range slices.Sorted(maps.Keys(manifest.Nodes)) {
		decoder := json.NewDecoder(bytes.NewReader(manifest.Nodes[id]))
		decoder.UseNumber()
		value, err := readJSON(decoder)
		if err != nil {
			return fmt.Errorf("node %q: %w", id, err)
		}
		switch node := contract.NewNode(value, path, p.problems).AnyFields(); draft.Text(node.Get("resource_type")) {
		case "model", "seed", "snapshot", "source":
			t := p.readRelation(id, node)
			if draft.Text(node.Get("resource_type")) == "model" {
				modelsIn[t.Table.Catalog]++
				models++
			}
		case "test":
			tests = append(tests, node)
		}
	}
	// Most models lie in the target's database. Leaving that one out lets the contracts serve other targets too.
	for _, t := range p.tables[first:] {
		if 2*modelsIn[t.Table.Catalog] > models {
			t.Table.Catalog = schema.Part{}
		}
	}
	for _, node := range tests {
		p.readTest(node)
	}
	return nil
}

// readJSON keeps the order of keys and the text of numbers.
func readJSON(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
	switch token := token.(type) {
	case nil:
		node.Value = "null"
	case string:
		node.Tag = "!!str"
	case json.Delim:
		node = &yaml.Node{Kind: yaml.SequenceNode}
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for decoder.More() {
			child, err := readJSON(decoder)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = decoder.Token()
	}
	return node, err
}

func (p *project) readRelation(id string, node contract.Fields) *table {
	text := func(key string) string { return draft.Text(node.Get(key)) }
	names := []string{text("name")}
	if version := text("version"); version == text("latest_version") && version != "" {
		names = append(names, text("name")+"_v"+version)
	} else if version != "" {
		names[0] += "_v" + version
	}
	for _, name := range names {
		names = append(names, text("package_name")+"."+name)
	}
	if text("resource_type") == "source" {
		names = []string{"source " + text("source_name") + "." + text("name")}
	}
	t := p.add(node.Node.Position(), []contract.Fields{node}, tableName(text("database"), text("schema"), cmp.Or(text("alias"), text("identifier"), text("name"))), append(names, id)...)
	columns := draft.Fields(node.Get("columns"))
	for _, name := range columns.Keys() {
		t.columns = append(t.columns, columns.Get(name).AnyFields())
	}
	t.loadedAt = node.Get("loaded_at_field")
	if node.Get("freshness").Present() {
		t.freshness = []contract.Node{node.Get("freshness")}
	}
	return t
}

func (p *project) readTest(node contract.Fields) {
	metadata := draft.Fields(node.Get("test_metadata"))
	read := test{at: node.Node.Position(), config: node, arguments: draft.Fields(metadata.Get("kwargs"))}
	read.kind = strings.TrimPrefix(draft.Text(metadata.Get("namespace"))+"."+draft.Text(metadata.Get("name")), ".")
	// A source's test is attached to no node, and names its table only in a call.
	called, _ := target(plainText(read.arguments.Get("model")))
	t := cmp.Or(p.find(draft.Text(node.Get("attached_node"))), p.find(called))
	if t != nil && read.kind != "" {
		read.column = draft.Text(node.Get("column_name"))
		t.tests = append(t.tests, read)
		return
	}
	reason := "its table is not in the manifest"
	if read.kind == "" {
		reason = singularTest
	}
	p.omitted = append(p.omitted, draft.Omission{At: read.at, Name: draft.Text(node.Get("name")), Reason: reason, Executable: true})
}
