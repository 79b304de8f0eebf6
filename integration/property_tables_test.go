package integration

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/assay-sql/assay/integration/harness"
)

// valuePools are small, so that duplicates and values on a bound are common.
var valuePools = map[string][]string{
	"smallint": {"-32768", "-65", "-64", "-1", "0", "1", "2", "63", "64", "32767"},
	"integer":  {"-2147483648", "-1", "0", "1", "2", "3", "64", "65", "2147483647"},
	"bigint": {
		"-9223372036854775808", "-9223372036854775807", "-4294967296", "-64", "-1", "0", "1", "63", "64", "4294967296",
		"4294967297", "9007199254740992", "9007199254740993", "9223372036854775806", "9223372036854775807",
	},
	"decimal(9,2)":   {"-9999999.99", "-0.01", "0", "0.01", "0.1", "1", "1.1", "2.5", "9999999.99"},
	"decimal(38,10)": {"-0.0000000001", "0", "1", "1.1", "9007199254740993", "99999999999999999999999999.9999999999"},
	"double":         {"NaN", "Infinity", "-Infinity", "-1e300", "-1", "0", "0.1", "0.30000000000000004", "1", "2.5", "1e300"},
	"date":           {"1970-01-01", "1999-12-31", "2026-06-14", "2026-06-15", "2026-06-16", "2100-02-28"},
	"timestamp":      {"1969-12-31 23:59:59.999999", "2026-06-15 00:00:00", "2026-06-15 11:00:00", "2026-06-15 11:00:00.000001", "2026-06-16 00:00:00"},
	"boolean":        {"true", "false"},
	"string": {
		"", " ", "a", "A", "a ", "ab", "abab", "b", "a\nb", "a\n", "\n", "a\r", "\t", "é", "É", "aéb", "名前", "😀", "ß", "K", "k", "\u212a",
		"'", "''", `"`, `\`, `\\`, `\'`, `a\b`, "?", "%", "_", "$1", "{x:Int8}", "--", ";", "01", "1", "12", "a@b", "a@b@c", "a-b", "a.b", "NULL",
	},
}

// Repeats make the types with the most rules the likeliest.
var columnTypes = []string{
	"bigint", "string", "string", "string", "integer", "smallint", "decimal(9,2)", "decimal(38,10)", "double", "date", "timestamp", "boolean",
}

var columnNames = []string{"c", "Mixed", "select", "a b", "it's", `q"q`, "b`t", `s\l`, "why?", "$1", "x.y", "名", "l\nb", "--", "%s"}

type randomColumn struct {
	harness.Column
	name string
	// values holds nil for NULL.
	values []*string
}

// randomTable always ends in the integer column "w", which conditions in SQL use.
type randomTable struct {
	columns []randomColumn
	rows    int
}

func (r randomTable) GoString() string { return fmt.Sprintf("%d rows", r.rows) }

func drawColumn(t *rapid.T, name, portable string, rows int) randomColumn {
	c := randomColumn{Column: harness.Column{Name: `"` + name + `"`, Type: portable, NotNull: rapid.IntRange(0, 3).Draw(t, "not null") == 3}, name: name}
	for range rows {
		if !c.NotNull && rapid.IntRange(0, 5).Draw(t, "null") == 5 {
			c.values = append(c.values, nil)
		} else {
			c.values = append(c.values, new(rapid.SampledFrom(valuePools[portable]).Draw(t, name)))
		}
	}
	return c
}

// drawTables makes a table, and a parent with the same columns for it to refer to.
func drawTables(t *rapid.T, engine *harness.Engine) (child, parent randomTable) {
	child.rows, parent.rows = rapid.IntRange(0, 12).Draw(t, "rows"), rapid.IntRange(0, 8).Draw(t, "parent rows")
	names := slices.DeleteFunc(slices.Clone(columnNames), func(name string) bool { return slices.Contains(engine.BadNames, name) })
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 3, 6, rapid.ID).Draw(t, "names") {
		portable := rapid.SampledFrom(columnTypes).Draw(t, "type")
		child.columns = append(child.columns, drawColumn(t, name, portable, child.rows))
		parent.columns = append(parent.columns, drawColumn(t, name, portable, parent.rows))
	}
	w := drawColumn(t, "w", "integer", child.rows)
	w.Name = "w"
	child.columns = append(child.columns, w)
	return child, parent
}

func (r randomTable) forHarness(name string) harness.Table {
	table := harness.Table{Name: name, Rows: make([][]*string, r.rows)}
	for _, column := range r.columns {
		table.Columns = append(table.Columns, column.Column)
		for i, value := range column.values {
			table.Rows[i] = append(table.Rows[i], value)
		}
	}
	return table
}
