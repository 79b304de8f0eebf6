package dbt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/schema"
)

var (
	call     = regexp.MustCompile(`\b(ref|source)\(([^()]*)\)`)
	argument = regexp.MustCompile(`^\s*(?:(\w+)\s*=\s*)?['"]?([^'"]+?)['"]?\s*$`)
)

// target gives the name under which a call of ref() or source() finds its table.
func target(text string) (string, bool) {
	match := call.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	var names []string
	version := ""
	for written := range strings.SplitSeq(match[2], ",") {
		switch parts := argument.FindStringSubmatch(written); {
		case parts == nil:
			return "", false
		case parts[1] == "v" || parts[1] == "version":
			version = "_v" + parts[2]
		default:
			names = append(names, parts[2])
		}
	}
	if match[1] == "source" {
		return "source " + strings.Join(names, "."), len(names) == 2
	}
	return strings.Join(names, ".") + version, len(names) > 0
}

func (p *project) find(name string) *table {
	if i := slices.IndexFunc(p.tables, func(t *table) bool { return slices.Contains(t.names, name) }); i >= 0 {
		return p.tables[i]
	}
	return nil
}

// resolve finds the table that a test or a constraint points to. One that was not read is taken to have dbt's
// default name.
func (p *project) resolve(text string) (schema.Ref, error) {
	name, isCall := target(text)
	source, isSource := strings.CutPrefix(name, "source ")
	switch t := p.find(name); {
	case t != nil && t.whyNoTable != "":
		return schema.Ref{}, fmt.Errorf("it points to %s, and %s", name, t.whyNoTable)
	case t != nil:
		return t.Table, nil
	case isSource && isCall:
		return schema.ParseRef(source)
	case isCall:
		return tableName("", p.schema, name[strings.LastIndex(name, ".")+1:]), nil
	case hasJinja(text) || strings.Contains(text, "("):
		return schema.Ref{}, fmt.Errorf("%q is neither ref(), source() nor a table's name", text)
	}
	return schema.ParseRef(text)
}

// targetSchema stands for the schema of models where it has to be named, and nothing says what it is.
const targetSchema = "${target_schema}"

var envVar = regexp.MustCompile(`\{\{-?\s*(?:env_var|var)\(\s*['"](\w+)['"][^{}]*\}\}`)

// tableName turns env_var() and var() into variables of the contract.
func tableName(database, schemaName, name string) schema.Ref {
	part := func(text string) schema.Part { return schema.Literal(envVar.ReplaceAllString(text, "$${$1}")) }
	if database != "" {
		schemaName = cmp.Or(schemaName, targetSchema)
	}
	return schema.Ref{Catalog: part(database), Schema: part(schemaName), Table: part(name)}
}
