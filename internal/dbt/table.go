package dbt

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/lazy"
)

func (p *project) convert(t *table) {
	t.convertColumns()
	for _, column := range t.columns {
		for _, node := range draft.Items(column.Get("constraints")) {
			p.convertConstraint(t, node, []string{columnSQL(column)})
		}
	}
	for _, node := range t.constraints {
		p.convertConstraint(t, node, draft.Texts(node.AnyFields().Get("columns")))
	}
	// A manifest lists tests by name, and what a combination leaves out depends on the not_null tests.
	isCombination := func(each test) bool { return strings.HasSuffix(each.kind, "unique_combination_of_columns") }
	others := slices.DeleteFunc(slices.Clone(t.tests), isCombination)
	for _, each := range append(others, slices.DeleteFunc(t.tests, func(each test) bool { return !isCombination(each) })...) {
		if err := p.convertTest(t, each); err != nil {
			t.omit(each.at, each.label(), err)
		}
	}
	if err := t.convertFreshness(); err != nil {
		t.omit(t.At, "freshness", err)
	}
}

func (t *table) omit(at contract.Position, name string, why error) {
	t.Omitted = append(t.Omitted, draft.Omission{At: at, Name: t.names[0] + ": " + name, Reason: why.Error(), Executable: true})
}

// columnSQL is a column as dbt writes it into a test.
func columnSQL(column contract.Fields) string {
	name := column.Require("name").Text()
	if isTrue(column.Get("quote")) && !strings.ContainsAny(name, "\"`") {
		return `"` + name + `"`
	}
	return name
}

var columnForm = lazy.Regexp("^(?:([\\pL_][\\pL\\pN_$]*)|\"([^\"]+)\"|`([^`]+)`)$")

// columnNames reads columns as SQL spells them. dbt takes any expression where it asks for a column.
func columnNames(written ...string) ([]string, error) {
	if len(written) == 0 || written[0] == "" {
		return nil, errors.New("it names no column")
	}
	names := make([]string, len(written))
	for i, text := range written {
		match := columnForm().FindStringSubmatch(strings.TrimSpace(text))
		if match == nil {
			return nil, fmt.Errorf("%q is an expression, not a column", text)
		}
		names[i] = match[1] + match[2] + match[3]
	}
	return names, nil
}

func (t *table) convertColumns() {
	listed := map[string]bool{}
	add := func(at contract.Position, name, dataType, about string) {
		if err := draft.CheckType(dataType); err != nil && dataType != "" {
			t.omit(at, "data_type("+name+")", err)
			dataType = ""
		}
		if !listed[name] {
			t.Columns = append(t.Columns, draft.Flow(at).Text("name", name).Text("type", dataType).Text("description", draft.OneLine(about)))
		}
		listed[name] = true
	}
	for _, column := range t.columns {
		name, dataType := draft.Text(column.Get("name")), draft.Text(column.Get("data_type"))
		if dataType == "" {
			dataType = draft.Text(t.columnTypes.Get(name))
		}
		// A name with a space may be a column that is only described, but one with a dot or a bracket is none.
		if names, err := columnNames(columnSQL(column)); err == nil {
			name = names[0]
		} else if strings.ContainsAny(name, ".(|{") {
			t.omit(column.Node.Position(), "column", err)
			continue
		}
		add(column.Node.Position(), name, dataType, description(column))
	}
	for _, name := range t.columnTypes.Keys() {
		add(t.columnTypes.Key(name).Position(), name, draft.Text(t.columnTypes.Get(name)), "")
	}
}

// isNew is false for a rule that the table already has.
func (t *table) isNew(parts ...string) bool {
	key := strings.Join(parts, "\x00")
	seen := t.hasRule[key]
	t.hasRule[key] = true
	return !seen
}

var foreignKey = regexp.MustCompile(`(?s)^\s*(.+?)\s*\(([^()]+)\)\s*$`)

// convertConstraint gives a rule about the data, since most warehouses accept constraints without enforcing them.
func (p *project) convertConstraint(t *table, node contract.Node, written []string) {
	fields := node.AnyFields()
	at := node.Position()
	kind := fields.Require("type").Text()
	expression := draft.SQL(fields.Get("expression"))
	columns, err := columnNames(written...)
	switch {
	case kind == "check" && (expression == "" || hasJinja(expression)):
		err = errors.New("its expression is missing, or uses Jinja")
	case kind == "check":
		// SQL's CHECK lets NULL through.
		t.Add(at).Text("expression", expression).Word("allow_null", "true").Text("name", t.Claim(draft.Text(fields.Get("name"))))
		return
	case !slices.Contains([]string{"not_null", "unique", "primary_key", "foreign_key"}, kind):
		err = errors.New("assay has no equivalent")
	case err != nil:
	case kind == "foreign_key":
		to, toColumns := draft.Text(fields.Get("to")), draft.Texts(fields.Get("to_columns"))
		if match := foreignKey.FindStringSubmatch(expression); to == "" && match != nil {
			to, toColumns = match[1], strings.Split(match[2], ",")
		}
		_, err = p.refer(t, at, columns, to, toColumns)
	case t.isNew(append([]string{kind}, columns...)...):
		t.Add(at).Names(kind, columns...)
		for _, name := range columns {
			t.inPrimaryKey[name] = t.inPrimaryKey[name] || kind == "primary_key"
		}
	}
	if err != nil {
		t.omit(at, "constraint "+kind, err)
	}
}

func (p *project) refer(t *table, at contract.Position, columns []string, to string, toColumns []string) (draft.Mapping, error) {
	if to == "" {
		return draft.Mapping{}, errors.New("it names no table to point to")
	}
	parent, err := p.resolve(to)
	if err == nil {
		toColumns, err = columnNames(toColumns...)
	}
	if err != nil {
		return draft.Mapping{}, err
	}
	return t.Refer(at, columns, draft.Subject{Table: parent}, toColumns), nil
}

func (t *table) convertFreshness() error {
	settings := map[string]contract.Node{}
	for _, node := range t.freshness {
		if node.IsNull() {
			clear(settings)
		}
		fields := draft.Fields(node)
		for _, key := range fields.Keys() {
			settings[key] = fields.Get(key)
		}
	}
	for _, key := range []string{"error_after", "warn_after"} {
		limit := draft.Fields(settings[key])
		if !draft.Given(limit.Get("count")) {
			continue
		}
		if !draft.Given(t.loadedAt) {
			return errors.New("it has no loaded_at_field")
		}
		columns, err := columnNames(draft.Text(t.loadedAt))
		age, ageErr := duration(draft.Text(limit.Get("count")), draft.Text(limit.Get("period")))
		filter := draft.SQL(settings["filter"])
		if hasJinja(filter) {
			err = errors.New(needsJinja)
		}
		if err := errors.Join(err, ageErr); err != nil {
			return err
		}
		at := limit.Node.Position()
		entry := t.Add(at).Nest("freshness", draft.Flow(at).Text("column", columns[0]).Word("max_age", age)).Text("where", filter)
		if key == "warn_after" {
			entry.Word("severity", "advisory")
		}
	}
	return nil
}

var periodUnits = map[string]string{"second": "s", "minute": "m", "hour": "h", "day": "d", "week": "w"}

func duration(count, period string) (string, error) {
	unit, known := periodUnits[strings.ToLower(period)]
	if _, err := contract.ParseDuration(count + unit); err != nil || !known {
		return "", fmt.Errorf("%q is not a fixed length of time", count+" "+period)
	}
	return count + unit, nil
}
