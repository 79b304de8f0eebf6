//go:build cgo

package duckdb_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner/duckdb"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run writes files into a folder whose name could be taken for a glob, and checks a contract on them.
func run(t *testing.T, contract string, files map[string]string) []plan.Result {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "it's [here]")
	if _, ok := files["s[1].csv"]; ok {
		folder = t.TempDir() // or no glob would match, and the engine would take the name as it is
	}
	for name, content := range files {
		path := filepath.Join(folder, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		if query, isQuery := strings.CutPrefix(content, "COPY "); isQuery {
			db := must(sql.Open("duckdb", ""))
			must(db.Exec(fmt.Sprintf("COPY %s TO '%s'", query, strings.ReplaceAll(path, "'", "''"))))
			must(0, db.Close())
		} else {
			must(0, os.WriteFile(path, []byte(content), 0o600))
		}
	}
	specs := must(assay.Parse(nil, filepath.Join(folder, "contract.yaml"), []byte(contract)))
	return assay.Check(t.Context(), duckdb.Files(), specs, assay.Options{}).Tables[0].Results
}

// digest is what must not depend on how a file was saved.
func digest(results []plan.Result) string {
	var lines []string
	for _, r := range results {
		lines = append(lines, fmt.Sprintf("%s %s {%s}", r.Name, r.Status, r.Observed))
	}
	return strings.Join(lines, "\n")
}

func reasons(results []plan.Result) string {
	var text string
	for _, r := range results {
		text += fmt.Sprintf("%s %s: %s\n", r.Name, r.Status, r.Reason)
		if r.Fault != nil {
			text += fmt.Sprintln(r.Fault.Cause)
		}
	}
	return text
}

const (
	clean = "id,name,zip,amount,day\n1,Zoë,01750,1049.90,2026-01-05\n2,\"a, b\",10115,20.00,2026-01-17\n2,,02139,-0.25,2026-02-03\n"
	rules = `
strict: true
columns: [{name: id, type: bigint}, name, zip, {name: amount, type: "decimal(12,2)"}, day]
expect:
  - primary_key: id
  - not_null: name
  - accepted_values: {column: name, values: [Zoë, "a, b"]}
  - accepted_values: {column: zip, values: [01750, 10115]}
  - aggregate: {function: sum, column: amount, min: 0}
  - aggregate: {function: max, column: day, max: 2026-02-03}
  - expression: amount > id
`
	cleanDigest = `table_exists pass {exists: true}
columns_present pass {missing: []}
no_unexpected_columns pass {unexpected: []}
types_match pass {types: {id: bigint, amount: decimal(12,2)}}
primary_key fail {null_rows: 0, duplicate_keys: 1, duplicate_rows: 1}
not_null(name) fail {failing_rows: 1, rows: 3}
accepted_values(name) pass {failing_rows: 0, rows: 3}
accepted_values(zip) fail {failing_rows: 1, rows: 3}
aggregate(amount) pass {value: 1069.65}
aggregate(day) pass {value: 2026-02-03T00:00:00Z}
expression fail {failing_rows: 1, rows: 3}`
)

func changed(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func zstdOf(text string) string {
	return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil))
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	return out.String()
}

var (
	semicolons   = changed(", b", ", b", ",", ";")
	decimalComma = strings.ReplaceAll(semicolons, ".", ",")
	latin1       = must(charmap.ISO8859_1.NewEncoder().String(clean))
	utf16        = must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean))
	eitherOrder  = changed("2026-01-05", "05/01/2026", "2026-01-17", "07/01/2026", "2026-02-03", "03/02/2026")
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, c := range map[string]struct{ file, content, options, note string }{
		"clean":                     {content: clean},
		"semicolons":                {content: semicolons},
		"tabs":                      {file: "d.tsv", content: changed(", b", ", b", ",", "\t")},
		"byte-order mark":           {content: "\ufeff" + clean},
		"CRLF":                      {content: changed("\n", "\r\n")},
		"no final newline":          {content: strings.TrimSuffix(clean, "\n")},
		"title":                     {content: "Orders, March\n\n" + clean, note: "lines skipped above the header: 2"},
		"padded title":              {content: "\ufeffOrders;;;;\r\n;;;;\r\n" + strings.ReplaceAll(semicolons, "\n", "\r\n"), note: "above the header: 2"},
		"title of two lines":        {content: "\"Orders\nMarch\"\n" + clean, note: "above the header: 2"},
		"the same with skip":        {content: "\"Orders\nMarch\"\n" + clean, options: "skip: 2"},
		"zstd":                      {file: "d.csv.zst", content: zstdOf(clean)},
		"blank lines":               {content: changed("\n2,", "\n\n2,") + "\n\n"},
		"blank cells":               {content: clean + ",,,,\n,,,,\n", note: "every cell empty were left out: 2"},
		"lines of spaces":           {content: changed("\n2,,", "\n  \n2,,"), note: "only spaces were left out: 1"},
		"trailing delimiter":        {content: changed("\n", ",\n")},
		"header case":               {content: changed("id,name", " ID,Name ")},
		"typed by hand":             {content: changed(", b", ", b", ",", ", ")},
		"exponents":                 {content: changed("1049.90", "1.0499E+03", "-0.25", "-2.5e-1")},
		"day first":                 {content: changed("2026-01-05", "5.1.2026", "2026-01-17", "17.01.2026", "2026-02-03", "03.02.2026")},
		"month first":               {content: changed("2026-01-05", "1/5/2026", "2026-01-17", "1/17/2026", "2026-02-03", "2/3/2026 12:00 AM")},
		"month names":               {content: changed("2026-01-05", "5 Jan 2026", "2026-01-17", `"January 17, 2026"`, "2026-02-03", "2026/02/03")},
		"date_format":               {content: eitherOrder, options: `date_format: "%d/%m/%Y"`},
		"decimal_separator":         {content: decimalComma, options: `decimal_separator: ","`},
		"thousands":                 {content: changed("1049.90", `"1,049.90"`), options: `thousands_separator: ","`},
		"null_values":               {content: changed("2,,", "2,NULL,"), options: "null_values: [NULL, NA]"},
		"skip":                      {content: "a,b,c,d,e\n" + clean, options: "skip: 1", note: "above the header: 1"},
		"latin-1":                   {content: latin1, options: "encoding: latin-1"},
		"utf-16":                    {content: utf16, options: "encoding: utf-16"},
		"a mark of UTF-16":          {content: utf16},
		"CR":                        {content: changed("\n", "\r")},
		"CRLF among LF":             {content: changed("-17\n", "-17\r\n")},
		"LF among CRLF":             {file: "d.csv.gz", content: gzipped("Orders\r\n" + changed("day\n", "day\r\n", "-05\n", "-05\r\n"))},
		"a quote without its space": {content: changed(", b", ", b", `,"`, `,"`, ",", ", ")},
		"a space left out":          {content: changed(", b", ", b", ",10115", ",10115", ",", ",  "), options: `delimiter: ","`},
		"spaced semicolons":         {content: changed(", b", ", b", ",,", ";; ", ",", "; ")},
		"gzip":                      {file: "d.csv.gz", content: gzipped(clean)},
		"JSON Lines": {file: "d.jsonl", content: `{"id": 1, "name": "Zoë", "zip": "01750", "amount": 1049.90, "day": "2026-01-05"}

{"id": 2, "name": "a, b", "zip": "10115", "amount": 20, "day": "2026-01-17"}
{"day": "2026-02-03", "id": 2, "zip": "02139", "amount": -0.25}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.file == "" {
				c.file = "d.csv"
			}
			results := run(t, fmt.Sprintf("file: %s\ncsv: {%s}%s", c.file, c.options, rules), map[string]string{c.file: c.content})
			if got := digest(results); got != cleanDigest || !strings.Contains(results[0].Reason, c.note) {
				t.Errorf("got\n%s\n%s", got, reasons(results))
			}
		})
	}
}

func TestFilesThatCannotPass(t *testing.T) {
	const key = "\nexpect: [primary_key: id]"
	late := "id\n" + strings.Repeat("1\n", 50_000) + "1.5\n"
	for name, c := range map[string]struct {
		contract, want string
		files          map[string]string
	}{
		"decimal commas":            {"file: d.csv" + rules, `csv: {decimal_separator: ","}`, map[string]string{"d.csv": decimalComma}},
		"day or month first":        {"file: d.csv" + rules, "day first or month first; set csv: {date_format", map[string]string{"d.csv": eitherOrder}},
		"latin-1":                   {"file: d.csv" + rules, "csv: {encoding: windows-1252}", map[string]string{"d.csv": latin1}},
		"utf-16":                    {"file: d.csv" + rules, "csv: {encoding: utf-16le}", map[string]string{"d.csv": utf16[2:]}},
		"a row above":               {"file: d.csv" + key, "line 1 looks like a row too: set csv: {skip", map[string]string{"d.csv": "1,a\nid,v\n1,b\n"}},
		"later rows are wide":       {"file: d.csv" + key, "line 4 of", map[string]string{"d.csv": "id,v\n1,a\n1,b\n2,c,x\n3,d,y\n4,e,z\n"}},
		"wide rows, no names":       {"file: d.csv\nexpect: [row_count: {min: 1}]", "line 3 of", map[string]string{"d.csv": "id,v\n1,a\n2,c,x\n3,d,y\n4,e,z\n"}},
		"a second header":           {"file: d.csv\ncolumns: [id, v, w]" + key, "looks like a row", map[string]string{"d.csv": "id,v\n1,a\n1,a\nid,v,w\n3,c,x\n"}},
		"an unnamed index":          {"file: d.csv\nexpect: [row_count: {max: 2}]", "count is 3", map[string]string{"d.csv": ",v\n0,a\n1,b\n2,c\n"}},
		"a cut zstd":                {"file: d.csv.zst" + key, "not a whole zstd file", map[string]string{"d.csv.zst": zstdOf(late)[:30]}},
		"a device":                  {"file: /dev/null\nformat: csv" + key, "not a regular file", nil},
		"a name like a glob":        {"file: 's*.csv'" + key, "s[1].csv", map[string]string{"s1.csv": "id,v\n1,a\n", "s[1].csv": "id,v\n,a\n"}},
		"a folder against a column": {"file: '**/*.parquet'\nexpect: [not_null: region]", "1 row has a NULL", map[string]string{"region=eu/a.parquet": "COPY (SELECT NULL::TEXT AS region)"}},
		"a folder as a column":      {"file: '**/*.parquet'\nexpect: [length: {column: region, max: 1}]", "1 row has a length", map[string]string{"region=eu/a.parquet": "COPY (SELECT 1 AS id)"}},
		"nested Parquet types that differ": {
			"file: '*.parquet'\ncolumns: [a]", "differ in their columns or types",
			map[string]string{"a.parquet": "COPY (SELECT [1] AS a, ['x'] AS b)", "b.parquet": "COPY (SELECT ['x'] AS a, [1] AS b)"},
		},
		"ill-typed keys": {
			"file: d.csv\ncolumns: [{name: id, type: integer, severity: advisory}]\nexpect: [unique: id]", `unique(id) fail: "id" has 2 values`,
			map[string]string{"d.csv": "id\nx\nx\n1\n"},
		},
		"beyond the type": {
			"file: d.csv\ncolumns: [{name: r, type: real}, {name: t, type: timestamp(0)}, {name: a, type: 'integer[3]'}, {name: o, type: any object}]",
			`"r" has 1 value that is not real; "t" has 1 value that is not timestamp(0); "a" has 1 value that is not integer[3]; "o" has 1 value`,
			map[string]string{"d.csv": "r;t;a;o\n1e39;2026-01-01 00:00:00.123;[1,2];5\ninf;2026-01-01 00:00:00;[1,2,3];{}\n"},
		},
		"more digits than a double": {"file: d.csv\nexpect: [range: {column: x, max: 0.1}]", "1 row has", map[string]string{"d.csv": "x\n0.1000000000000000001\n"}},
		"a zone is not moved twice": {
			"file: d.csv\ncolumns: [{name: t, type: timestamp}]\nexpect: [freshness: {column: t, max_age: 2h, timezone: America/Los_Angeles}]", "8h old",
			map[string]string{"d.csv": "t\n" + time.Now().Add(-8*time.Hour).UTC().Format(time.RFC3339) + "\n"},
		},
		"only the file's columns": {
			"file: d.csv\ncolumns: [{name: id, type: integer}]\nexpect: [sql: {query: 'SELECT COUNT(*) FROM (SELECT DISTINCT * FROM ${table})', min: 2}]", "value is 1",
			map[string]string{"d.csv": "id\n1\n01\n"},
		},
		"a JSON string is JSON": {"file: d.jsonl\ncolumns: [{name: j, type: json}]\nexpect: [row_count: {min: 2}]", "types_match pass", map[string]string{"d.jsonl": `{"j": "hello"}`}},
		"a short row":           {"file: d.csv" + key, "header's 2 fields", map[string]string{"d.csv": "id,v\n1,a\n2\n"}},
		"spaces then short":     {"file: d.csv" + key, "line 4 does not have", map[string]string{"d.csv": "id,v\n1,a\n \n1\n"}},
		"an open quote":         {"file: d.csv" + key, "quote", map[string]string{"d.csv": "id,v\n1,\"a\n1,b\n"}},
		"a repeated header":     {"file: d.csv" + key, `two columns are named "ID"`, map[string]string{"d.csv": "id,ID\n1,2\n"}},
		"an empty file":         {"file: d.csv" + key, "has no header", map[string]string{"d.csv": ""}},
		"a cut gzip":            {"file: d.csv.gz" + key, "table_exists", map[string]string{"d.csv.gz": gzipped("id\n1\n2\n3\n3\n")[:24]}},
		"no file":               {"file: '*.csv'" + key, "there is no file", nil},
		"a late bad value":      {"file: d.csv\ncolumns: [{name: id, type: integer}]", "1 value that is not integer", map[string]string{"d.csv": late}},
		"a NULL in one column":  {"file: d.csv" + key, "1 row has a NULL", map[string]string{"d.csv": "id\n1\n\n2\n"}},
		"values of no type": {
			"file: d.csv\ncolumns: [{name: n, type: smallint}, {name: p, type: 'decimal(4,1)'}, {name: d, type: date}, {name: s, type: varchar(2)}]",
			`"n" has 3 values that are not smallint; "p" has 3 values that are not decimal(4,1); "d" has 3 values that are not date: if its dates are spelt`,
			map[string]string{"d.csv": "n,p,d,s\n0x10,1.25,2026-02-30,a\n1_0,1e-2,01/02/24,ab\n40000,1000,2026-01-01 10:00,abc\n"},
		},
		"text under a range": {"file: d.csv\nexpect: [range: {column: id, min: 0}]", `not every value of column "id" is a number`, map[string]string{"d.csv": "id\n1\nx\n"}},
		"a key across files": {"file: '**/*.csv'" + key, "1 key occurs", map[string]string{"a.csv": "id,v\n1,a\n", "x/b.csv": "Title\nv;ID\nb;1\n"}},
		"files that differ":  {"file: '*.csv'" + key, "differ in their columns", map[string]string{"a.csv": "id,v\n1,a\n", "b.csv": "id\n2\n"}},
		"a late JSON key": {
			"file: d.jsonl\nstrict: true\ncolumns: [id]", `"extra"`,
			map[string]string{"d.jsonl": strings.Repeat(`{"id": 1}`+"\n", 50_000) + `{"id": 1, "extra": 1}`},
		},
		"broken JSON":    {"file: d.jsonl" + key, "JSON object", map[string]string{"d.jsonl": `{"id": 1}` + "\n" + `{"id": `}},
		"a JSON array":   {"file: d.json" + key, "JSON object", map[string]string{"d.json": `[{"id": 1}, {"id": 1}]`}},
		"JSON elements":  {"file: d.jsonl\ncolumns: [{name: a, type: array<integer>}]", "2 values", map[string]string{"d.jsonl": `{"a": [1, null]}` + "\n" + `{"a": [1.5]}` + "\n" + `{"a": 1}`}},
		"not Parquet":    {"file: d.parquet" + key, "not a whole Parquet file", map[string]string{"d.parquet": "id\n1\n2\n3\n4\n5\n6\n7\n"}},
		"a Parquet NULL": {"file: d.parquet\ncolumns: [{name: id, type: integer, nullable: false}]", `"id" has 1 NULL`, map[string]string{"d.parquet": "COPY (SELECT unnest([1, NULL]) AS id)"}},
		"a Parquet NaN":  {"file: d.parquet\nexpect: [range: {column: x, max: 9}]", "1 row has", map[string]string{"d.parquet": "COPY (SELECT unnest([1, 'NaN'::DOUBLE]) AS x)"}},
		"Parquet files that differ": {
			"file: '*.parquet'" + key, "differ in their columns or types",
			map[string]string{"a.parquet": "COPY (SELECT 1 AS id)", "b.parquet": "COPY (SELECT 2.5 AS id)"},
		},
		"text against Parquet": {
			"file: d.csv\nexpect: [references: {columns: id, file: p.parquet}]", "1 row has a key",
			map[string]string{"d.csv": "id\n1\n2\n", "p.parquet": "COPY (SELECT 1 AS id)"},
		},
		"a line that is too long": {"file: d.csv\ncolumns: [id]", "longer than 2 MB", map[string]string{"d.csv": "id,s\n1," + strings.Repeat("x", 3<<20) + "\n"}},
		"no values to be fresh":   {"file: d.csv\nexpect: [range: {column: at, min: 2020-01-01}, freshness: {column: at, max_age: 1d}]", "has no values", map[string]string{"d.csv": "id,at\n1,\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			results := run(t, c.contract, c.files)
			report := plan.Report{Tables: []plan.TableReport{{Results: results}}}
			if report.Passed() || !strings.Contains(reasons(results), c.want) {
				t.Errorf("want a failure that says %q, got\n%s", c.want, reasons(results))
			}
		})
	}
}

func TestFileIsParsedOnceAndItsSQLRunsAsPasted(t *testing.T) {
	results := run(t, "file: d.csv"+rules, map[string]string{"d.csv": clean})
	db := must(sql.Open("duckdb", ""))
	defer db.Close()
	for _, result := range results[4:] {
		setup, query, _ := strings.Cut(result.SQL, ";\n-- ")
		if strings.Count(setup, "read_csv") != 1 || strings.Contains(query, "read_csv") {
			t.Errorf("%s reads the file again:\n%s", result.Name, result.SQL)
		}
		if _, err := db.Exec(result.SQL + ";" + result.RowsSQL); err != nil {
			t.Errorf("%s: %v", result.Name, err)
		}
	}
}

// TestContractsShareAFile loads a file for one contract's types, after which another must still see its very text.
func TestContractsShareAFile(t *testing.T) {
	folder := t.TempDir()
	const file = "n,at,day\n7,2026-01-05 10:00:00,2026-01-05\n007,2026-01-05T10:00,infinity\n1.5,2026-01-05 (BC) 10:00:00,2026-01-05\n,,\n"
	must(0, os.WriteFile(filepath.Join(folder, "d.csv"), []byte(file), 0o600))
	specs := must(assay.Parse(nil, filepath.Join(folder, "contract.yaml"), []byte(`
file: d.csv
columns: [{name: n, type: bigint}, {name: at, type: timestamp}, {name: day, type: date}]
expect: [not_null: n, range: {column: n, min: 7, max: 7}, range: {column: at, min: 2026-01-01}, range: {column: day, min: 2026-01-01}]
---
file: d.csv
columns: [{name: n, type: "decimal(4,1)"}]
expect:
  - aggregate: {function: sum, column: n, min: 0}
  - accepted_values: {column: at, values: ["2026-01-05 10:00:00", "2026-01-05T10:00"]}
`)))
	var options assay.Options
	options.KeepGoing = true
	tables := assay.Check(t.Context(), duckdb.Files(), specs, options).Tables
	const want = `types_match fail {types: {n: string, at: string, day: string}}
not_null(n) pass {failing_rows: 0, rows: 3}
range(n) fail {failing_rows: 1, rows: 3}
range(at) fail {failing_rows: 1, rows: 3}
range(day) fail {failing_rows: 1, rows: 3}
types_match#2 pass {types: {n: decimal(4,1)}}
aggregate(n) pass {value: 15.5}
accepted_values(at) fail {failing_rows: 1, rows: 3}`
	if got := digest(tables[0].Results[2:]) + "\n" + digest(tables[1].Results[2:]); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	first, _, _ := strings.Cut(tables[0].Results[3].SQL, ";")
	if second, _, _ := strings.Cut(tables[1].Results[3].SQL, ";"); first != second {
		t.Errorf("the file was loaded twice:\n%s\n%s", first, second)
	}
}
