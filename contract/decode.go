package contract

import (
	"strconv"
	"strings"

	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/schema"
)

// contractKeys are the keys of a contract.
var contractKeys = []string{
	"table", "file", "format", "csv", "description", "source", "strict", "allow_widening", "final", "where",
	"incremental", "columns", "expect",
}

// columnKeys are the keys of an entry of `columns`.
var columnKeys = []string{"name", "type", "nullable", "allow_widening", "severity", "description"}

// Decode reads one contract. It records its mistakes with the document, and returns what it could read.
func Decode(document Node, vars Vars) *Contract {
	fields := document.Fields(contractKeys...)
	c := &Contract{
		Position:      document.Position(),
		Description:   description(fields),
		Subject:       DecodeSubject(fields, vars),
		Source:        decodeSource(fields.Get("source")),
		Strict:        fields.Get("strict").Bool(),
		AllowWidening: fields.Get("allow_widening").Bool(),
		Final:         fields.Get("final").Bool(),
		Where:         fields.Get("where"),
		Incremental:   decodeIncremental(fields.Get("incremental")),
		Vars:          vars,
	}
	c.WrittenSubject = rawText(fields.Get("table")) + rawText(fields.Get("file"))
	listed := map[string]bool{}
	for _, entry := range fields.Get("columns").List() {
		column := decodeColumn(entry, c.AllowWidening)
		if listed[column.Name] && column.Name != "" {
			entry.Errorf("column %q is listed twice", column.Name)
		}
		listed[column.Name] = true
		c.Columns = append(c.Columns, column)
	}
	if c.Strict && !fields.Get("columns").Present() {
		fields.Key("strict").Errorf(`strict needs "columns", the list to be strict about`)
	}
	for _, entry := range fields.Get("expect").List() {
		c.Expect = append(c.Expect, decodeExpectation(entry))
	}
	return c
}

var namePattern = lazy.Regexp(`^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$`)

// IsName reports whether text may name a source or a schedule. A name has no colon, so none looks like a URL.
func IsName(text string) bool { return namePattern().MatchString(text) }

// decodeSource does not repeat a bad name, which may be a URL with a password.
func decodeSource(node Node) string {
	name := node.Text()
	if name != "" && !IsName(name) {
		node.Errorf("a source is given here by its name in assay.yaml (letters, digits, _ . and -), not by its URL")
		return ""
	}
	return name
}

func description(fields Fields) string {
	if fields.Get("description").IsNull() {
		return ""
	}
	text, _ := fields.Get("description").Scalar()
	return text
}

func isAdvisory(fields Fields) bool {
	return fields.Get("severity").OneOf("blocking", "advisory") == "advisory"
}

func decodeColumn(entry Node, allowWidening bool) Column {
	column := Column{Position: entry.Position(), AllowWidening: allowWidening}
	if !entry.IsMapping() {
		column.Name = entry.Text()
		return column
	}
	fields := entry.AnyFields()
	if strings.Count(rawText(fields.Get("type")), "(") > strings.Count(rawText(fields.Get("type")), ")") && hasValuelessKey(fields) {
		fields.Get("type").Errorf(`inside {...} YAML splits a type at its comma: quote it, as in type: "decimal(12,2)"`)
		return column
	}
	fields.Allow(columnKeys...)
	column.Name = fields.Require("name").Text()
	column.Description = description(fields)
	column.Advisory = isAdvisory(fields)
	column.Type = decodeType(fields.Get("type"))
	if node := fields.Get("nullable"); node.Present() {
		column.Nullable = new(node.Bool())
	}
	if node := fields.Get("allow_widening"); node.Present() {
		column.AllowWidening = node.Bool()
	}
	return column
}

func rawText(n Node) string {
	if !n.Present() {
		return ""
	}
	return n.value.Value
}

func hasValuelessKey(fields Fields) bool {
	for _, key := range fields.Keys() {
		if fields.Get(key).IsNull() {
			return true
		}
	}
	return false
}

func decodeType(node Node) *schema.Type {
	text := node.Text()
	if text == "" {
		return nil
	}
	t, err := schema.ParseType(text)
	if err == nil {
		err = t.Validate()
	}
	if err != nil {
		node.Errorf("%v", err)
		return nil
	}
	return &t
}

func decodeExpectation(entry Node) Expectation {
	fields := entry.AnyFields()
	description(fields)
	return Expectation{
		Position: entry.Position(),
		Name:     fields.Get("name").Text(),
		Advisory: isAdvisory(fields),
		Where:    fields.Get("where"),
		Fields:   fields,
	}
}

func decodeIncremental(node Node) *Incremental {
	if !node.Present() {
		return nil
	}
	fields := node.Fields("column", "lookback")
	incremental := &Incremental{Column: fields.Require("column").Text()}
	lookback := fields.Get("lookback")
	if _, err := strconv.Atoi(rawText(lookback)); err == nil {
		incremental.LookbackUnits = int64(lookback.Count())
	} else {
		incremental.Lookback = lookback.Duration()
	}
	return incremental
}
