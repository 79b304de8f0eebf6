package odcs

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/schema"
)

// server is where a document's objects lie. Its host and database are never used: the source decides those.
type server struct {
	schema string
	// path is set for local files. It is relative to the working directory.
	path, format, delimiter string
}

var objectPlaceholder = regexp.MustCompile(`\$?\{(object|model|table)\}`)

// chooseServer does not guess between servers that differ, since that might check the wrong tables and pass.
func (c *converter) chooseServer(list contract.Node, wanted string) server {
	var names []string
	var chosen []server
	for _, entry := range draft.Items(list) {
		fields := c.read(entry, serverKeys)
		name, environment := fields.text("server"), fields.text("environment")
		names = append(names, cmp.Or(name, environment))
		if s := readServer(fields); wanted != "" && wanted == name {
			return s
		} else if (wanted == "" || wanted == environment) && !slices.Contains(chosen, s) {
			chosen = append(chosen, s)
		}
	}
	switch {
	case len(chosen) == 1:
		return chosen[0]
	case len(chosen) > 1:
		list.Errorf("the servers name different schemas or paths: choose one of %s with --server", strings.Join(names, ", "))
	case len(names) > 0:
		list.Errorf("no server is named %q: the servers are %s", wanted, strings.Join(names, ", "))
	}
	return server{}
}

func readServer(f fields) server {
	text := f.text
	switch strings.ToLower(text("type")) {
	case "local":
		s := server{path: text("path"), format: strings.ToLower(text("format")), delimiter: text("delimiter")}
		if s.path == "" {
			f.node.Errorf(`a local server needs "path"`)
		}
		if !filepath.IsAbs(s.path) {
			s.path = filepath.Join(filepath.Dir(f.node.Position().File), s.path)
		}
		if s.format == "json" || s.format == "ndjson" {
			// For JSON the standard's delimiter stands between documents.
			s.format = string(schema.JSONLines)
			s.delimiter = ""
		}
		return s
	case "clickhouse", "mysql", "mariadb", "hive", "impala":
		return server{schema: cmp.Or(text("schema"), text("database"))}
	default:
		return server{schema: cmp.Or(text("schema"), text("dataset"))}
	}
}

// locate returns the table or file that has an object's physical name.
func (s server) locate(name string) draft.Subject {
	if s.path != "" {
		csv := draft.Flow(contract.Position{}).Text("delimiter", s.delimiter)
		return draft.Subject{File: objectPlaceholder.ReplaceAllLiteralString(s.path, name), Format: s.format, CSV: csv}
	}
	ref, err := schema.ParseRef(name)
	if err != nil {
		ref = schema.Ref{Table: schema.Literal(name)}
	}
	if ref.Schema.Text == "" && s.schema != "" {
		ref.Schema = schema.Literal(s.schema)
	}
	return draft.Subject{Table: ref}
}
