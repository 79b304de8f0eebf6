//go:build cgo

package duckdb_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner/duckdb"
)

// wantSaid checks that the results' statuses, observed values or reasons include a text.
func wantSaid(t *testing.T, results []plan.Result, want string) {
	t.Helper()
	if got := digest(results) + "\n" + reasons(results); !strings.Contains(got, want) {
		t.Errorf("want %q, got\n%s", want, got)
	}
}

func wantFailure(t *testing.T, results []plan.Result, want string) {
	t.Helper()
	if !slices.ContainsFunc(results, func(r plan.Result) bool { return r.Status == plan.Fail && strings.Contains(r.Reason, want) }) {
		t.Errorf("want a failure that says %q, got\n%s", want, reasons(results))
	}
}

// amounts is a file with the columns id and amount.
func amounts(delimiter string, values ...string) map[string]string {
	text := "id" + delimiter + "amount\n"
	for i, value := range values {
		text += fmt.Sprint(i+1, delimiter, value, "\n")
	}
	return map[string]string{"d.csv": text}
}

const sum = "\nexpect: [aggregate: {function: sum, column: amount, min: 0}]"

func typed(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("\ncolumns: [{name: amount, type: %q}]", name)
}

func TestNumbersThatMayBeGrouped(t *testing.T) {
	for _, c := range []struct{ delimiter, mark string }{{";", "."}, {"\t", "."}, {"|", "."}, {",", "."}, {";", ","}, {"\t", ","}} {
		t.Run(c.delimiter+c.mark, func(t *testing.T) {
			t.Parallel()
			files := amounts(c.delimiter, "1"+c.mark+"000", "25"+c.mark+"000", "999")
			for _, name := range []string{"", "integer", "any integer", "decimal(12,2)", "decimal(12,3)", "double"} {
				wantFailure(t, run(t, "file: d.csv"+typed(name)+sum, files), "thousands_separator")
				wantSaid(t, run(t, fmt.Sprintf("file: d.csv\ncsv: {thousands_separator: %q}", c.mark)+typed(name)+sum, files), "pass {value: 26999}")
				wantSaid(t, run(t, fmt.Sprintf("file: d.csv\ncsv: {decimal_separator: %q}", c.mark)+typed(name)+sum, files), "pass {value: 1025}")
			}
			for _, rule := range []string{
				"range: {column: amount, max: 1000}", "expression: amount <= 1000", "expression: 'amount IN (1, 25, 999)'",
				"{not_null: id, where: amount > 1000}", "sql: {query: 'SELECT max(amount) FROM ${table}', max: 1000}",
			} {
				wantFailure(t, run(t, "file: d.csv\nexpect:\n  - "+rule, files), "thousands_separator")
			}
			// As text they are what they are.
			wantSaid(t, run(t, "file: d.csv\nexpect: [references: {column: amount, file: d.csv}]", files), "pass {failing_rows: 0, rows: 3}")
			files["p.parquet"] = "COPY (SELECT unnest([1, 25, 999]) AS amount)"
			wantFailure(t, run(t, "file: d.csv\nexpect: [references: {column: amount, file: p.parquet}]", files), "thousands_separator")
		})
	}
	wantFailure(t, run(t, "file: d.csv"+typed("decimal(12,3)")+sum, amounts(";", "1.500", "2.250")), "thousands_separator")
	wantFailure(t, run(t, "file: d.csv"+sum, map[string]string{"d.csv": "amount\n1.000\n25.000\n"}), "thousands_separator")
	wantFailure(t, run(t, "file: d.csv"+typed("integer")+sum, amounts(",", "1.000", "25.000")), "thousands_separator")
	wantFailure(t, run(t, "file: d.csv"+typed("integer")+sum, amounts(";", "1.000.000", "1.000")), "thousands_separator")
}

func TestNumbersWithADecimalPoint(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"3.75":    amounts(",", "1.500", "2.250"),
		"6.75":    amounts(",", "1.500", "2.250", "3"),
		"26":      amounts(",", "1.000", "25.000"),
		"1.125":   amounts(";", "1.000", "0.125"),
		"1001.5":  amounts("\t", "1.000", "1.5", "999"),
		"1235.5":  amounts(";", "1.000", "1234.500"),
		"1000.25": amounts(";", append(slices.Repeat([]string{"1.000"}, 1000), "0.250")...),
	} {
		for _, name := range []string{"", "decimal(12,3)", "double"} {
			wantSaid(t, run(t, "file: d.csv"+typed(name)+sum, files), "pass {value: "+want+"}")
		}
	}
}

func TestJSONHasTypes(t *testing.T) {
	const id = `"123e4567-e89b-12d3-a456-426614174000"`
	strs := []string{`"1"`, `"1.5"`, `"yes"`, `"true"`, `"[1]"`, `"{}"`, `"2026-01-05"`, `"10:00"`, id}
	values := append([]string{`1`, `1.5`, `20260105`, `true`, `[1]`, `{}`}, strs...)
	for name, fitting := range map[string][]string{
		"string": strs, "varchar(40)": strs, "any text": strs, "binary": strs, "json": values,
		"integer": {`1`, `20260105`}, "any integer": {`1`, `20260105`},
		"double": {`1`, `1.5`, `20260105`}, "any number": {`1`, `1.5`, `20260105`},
		"decimal(12,2)": {`1`, `1.5`, `20260105`, `"1"`, `"1.5"`},
		"boolean":       {`true`}, "time": {`"10:00"`}, "uuid": {id},
		"date": {`"2026-01-05"`}, "timestamp": {`"2026-01-05"`}, "timestamptz": {`"2026-01-05"`},
		"any object": {`{}`}, "array<integer>": {`[1]`}, "array<string>": {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Each value is a column, and in another the element of an array.
			var pairs, columns, want []string
			for i, value := range values {
				pairs = append(pairs, fmt.Sprintf(`"v%d": %s, "a%[1]d": [%[2]s, null]`, i, value))
				columns = append(columns, fmt.Sprintf("{name: v%d, type: %q}, {name: a%[1]d, type: 'array<%[2]s>'}", i, name))
				if !slices.Contains(fitting, value) {
					want = append(want, fmt.Sprint("v", i), fmt.Sprint("a", i))
				}
			}
			results := run(t, "file: d.jsonl\ncolumns: ["+strings.Join(columns, ", ")+"]", map[string]string{"d.jsonl": "{" + strings.Join(pairs, ", ") + "}\n{}\n"})
			var got []string
			for failure := range strings.SplitSeq(results[2].Reason, "; ") {
				if column, _, ok := strings.Cut(failure, " has 1 value that is not"); ok {
					got = append(got, strings.Trim(column, `"`))
				}
			}
			if !slices.Equal(got, want) || (results[2].Status == plan.Pass) != (want == nil) {
				t.Errorf("got %v, want %v\n%s", got, want, reasons(results))
			}
		})
	}
}

func TestJSONValuesUnderRules(t *testing.T) {
	lines := func(values ...string) map[string]string {
		return map[string]string{"d.jsonl": `{"amount": ` + strings.Join(values, "}\n"+`{"amount": `) + "}\n"}
	}
	wantFailure(t, run(t, "file: d.jsonl"+sum, lines(`"1"`, `"2"`)), "in quotes")
	wantFailure(t, run(t, "file: d.jsonl"+sum, lines(`1`, `"2"`)), "in quotes")
	wantFailure(t, run(t, "file: d.jsonl"+sum, lines(`1`, `true`)), "not every value")
	wantFailure(t, run(t, "file: d.jsonl"+typed("integer"), lines(`1`, `"2"`)), "has 1 value that is not integer: in JSON")
	wantSaid(t, run(t, "file: d.jsonl"+sum, lines(`"1.25"`, `"2"`, `1.000`)), "pass {value: 4.25}")
	wantSaid(t, run(t, "file: d.jsonl"+typed("decimal(9)")+sum, lines(`"1"`, `2`)), "pass {value: 3}")
	wantSaid(t, run(t, "file: d.jsonl\ncsv: {thousands_separator: .}"+sum, lines(`"1.000,5"`, `1.125`)), "pass {value: 1001.625}")
	wantSaid(t, run(t, "file: d.jsonl\nexpect: [accepted_values: {column: amount, values: [1, a]}]", lines(`1`, `"a"`)), "pass {failing_rows: 0, rows: 2}")
}

func TestJSONLinesAsPeopleSaveThem(t *testing.T) {
	const contract = "file: d.jsonl\nstrict: true\ncolumns: [{name: amount, type: integer}, a/b~]" + sum
	const lines = `{"amount": 1, "a/b~": "é"}` + "\n" + `{"amount": 2}` + "\n"
	for _, content := range []string{
		"\ufeff" + lines, strings.Replace(lines, "\n", "\r\n", 1), strings.ReplaceAll(lines, "\n", "\r"), encoded("utf-16be", "\ufeff"+lines),
		strings.ReplaceAll(lines, "}", `, "": ""}`), strings.ReplaceAll(lines, "{", `{"": null, `),
	} {
		wantSaid(t, run(t, contract, map[string]string{"d.jsonl": content}), "pass {value: 3}")
	}
	wantFailure(t, run(t, contract, map[string]string{"d.jsonl": strings.ReplaceAll(lines, "{", `{"": 0, `)}), "(unnamed) 1")
	western := map[string]string{"d.jsonl": encoded("windows-1252", lines)}
	wantFailure(t, run(t, contract, western), "encoding: windows-1252")
	wantSaid(t, run(t, "csv: {encoding: windows-1252}\n"+contract, western), "pass {value: 3}")

	for _, empty := range []string{"", "\n \n", "\ufeff"} {
		wantFailure(t, run(t, contract, map[string]string{"d.jsonl": empty}), "is empty")
		wantFailure(t, run(t, "file: '*.gz'\nformat: jsonl"+sum, map[string]string{"a.gz": gzipped(lines), "b.gz": gzipped(empty)}), "b.gz is empty")
	}
	wantFailure(t, run(t, contract, map[string]string{"d.jsonl": "{}\n"}), `column "amount" is missing`)
	wantSaid(t, run(t, "file: d.jsonl\nexpect: [row_count: {min: 1}]", map[string]string{"d.jsonl": "{}\n{}\n"}), "pass {rows: 2}")
}

func TestABadJSONLineIsNamed(t *testing.T) {
	const good = `{"amount": NaN}` + "\n"
	for _, bad := range []string{`{"amount": `, `{"amount": "a`, `{`, `5`, `[{}]`, `{"amount": 1, "amount": 2}`, `{} {}`} {
		for line, above := range map[int]string{1: "", 2: good, 4: "\ufeff" + good + "\r\n \n", 50_001: strings.Repeat(good, 50_000)} {
			results := run(t, "file: '*.gz'\nformat: jsonl"+sum, map[string]string{"a.gz": gzipped(good), "b.gz": gzipped(above + bad + "\n" + good)})
			wantFailure(t, results, fmt.Sprintf("line %d of ", line))
			wantFailure(t, results, "b.gz is not one whole JSON object")
		}
	}
}

func encoded(name, text string) string {
	return must(must(htmlindex.Get(name)).NewEncoder().String(text))
}

func TestEncodings(t *testing.T) {
	const western = "O’Brien €"
	for _, c := range []struct{ option, saved, mark, name string }{
		{"windows-1252", "windows-1252", "", western}, {"CP1252", "windows-1252", "", western}, {"latin-1", "windows-1252", "", western},
		{"utf-16", "utf-16be", "\ufeff", western}, {"utf-16", "utf-16le", "\ufeff", western}, {"utf-16", "utf-16le", "", "\ufffd"},
		{"utf-16be", "utf-16be", "", western}, {"utf-8", "utf-16be", "\ufeff", western}, {"windows-1252", "utf-8", "\ufeff", western},
		{"Shift_JIS", "shift_jis", "", "ポソ表"}, {"koi8-r", "koi8-r", "", "Юля"}, {"gb18030", "gb18030", "", "王"},
	} {
		t.Run(c.option+" "+c.saved, func(t *testing.T) {
			t.Parallel()
			content := encoded(c.saved, c.mark+"id|name\r\n1|"+c.name+"\r\n2|"+c.name+"\r\n")
			contract := fmt.Sprintf("file: '*.csv*'\ncsv: {encoding: %s}\nexpect: [accepted_values: {column: name, values: [%s]}]", c.option, c.name)
			results := run(t, contract, map[string]string{"a.csv": content, "b.csv.gz": gzipped(content), "c.csv.zst": zstdOf(content)})
			wantSaid(t, results, "pass {failing_rows: 0, rows: 6}")
		})
	}
	const count = "\nexpect: [row_count: {max: 999}]"
	late := map[string]string{"d.csv": "id,name\n" + strings.Repeat("1,a\n", 200) + encoded("windows-1252", "2,"+western+"\n")}
	wantFailure(t, run(t, "file: d.csv"+count, late), "d.csv is not UTF-8: set csv: {encoding: windows-1252}")
	wantSaid(t, run(t, "file: d.csv\ncsv: {encoding: windows-1252}"+count, late), "pass {rows: 201}")
	wantFailure(t, run(t, "file: d.csv\ncsv: {encoding: euc-jp}"+count, late), "d.csv is not euc-jp")
	wantFailure(t, run(t, "file: d.csv\ncsv: {encoding: utf-16}"+count, map[string]string{"d.csv": encoded("utf-16be", clean)}), "utf-16be")
	if _, err := assay.Parse(nil, "c.yaml", []byte("file: d.csv\ncsv: {encoding: klingon}"+count)); err == nil || !strings.Contains(err.Error(), "WHATWG") {
		t.Errorf("an unknown encoding gave %v", err)
	}
}

func TestAHeaderWithEmptyCellsIsNoTitle(t *testing.T) {
	const count = "\nexpect: [row_count: {min: 1}]"
	for _, content := range []string{"name,,\nann,x,y\nbob,z,w\n", ",,name\nann,x,y\nbob,z,w\n", "name;;\nann;1;2\nbob;3;4\n", "name,,,\nann,,x,y\nbob,3,z,w\n"} {
		files := map[string]string{"d.csv": content}
		wantFailure(t, run(t, "file: d.csv"+count, files), "set csv: {skip: 0} or {skip: 1}")
		wantSaid(t, run(t, "file: d.csv\ncsv: {skip: 0}"+count, files), "pass {rows: 2}")
		wantSaid(t, run(t, "file: d.csv\ncolumns: [name]"+count, files), "pass {rows: 2}")
	}
	wantSaid(t, run(t, "file: d.csv"+count, map[string]string{"d.csv": "Orders,,,,\n" + clean}), "pass {rows: 3}")
}

func TestAFirstRowIsNotQuoted(t *testing.T) {
	for _, first := range []string{"zq@example.com,123-45,zq55000", "zqmail,zqanna,zqberlin", "zq,zq,zq"} {
		files := map[string]string{"d.csv": first + "\nb,c,d\n", "child.csv": "email\nb\n"}
		for contract, want := range map[string]string{
			"file: d.csv\nstrict: true\ncolumns: [email, anna]":                   "no listed column is in the first line",
			"file: d.csv\nexpect: [not_null: email, unique: berlin]":              "no listed column is in the first line",
			"file: child.csv\nexpect: [references: {column: email, file: d.csv}]": "references(email) fail",
			"file: d.csv\nexpect: [row_count: {min: 5}, expression: email > '']":  "table_exists",
		} {
			results := run(t, contract, files)
			wantSaid(t, results, want)
			if report := string(must(json.Marshal(results))); strings.Contains(report, "zq") || strings.Contains(report, "123-45") {
				t.Errorf("%s\nquotes the first line: %s", contract, report)
			}
		}
	}
}

func TestACellThatMatchesByChanceConfirmsNoHeader(t *testing.T) {
	for _, rules := range []string{"expect: [not_null: [email, ssn, salary]]", "expect: [not_null: [email, ssn]]", "strict: true\ncolumns: [email]"} {
		results := run(t, "file: d.csv\n"+rules, map[string]string{"d.csv": "email,zq@example.com,1\nphone,2,3\n"})
		wantFailure(t, results, "column")
		if report := string(must(json.Marshal(results))); !strings.Contains(report, "(column 2)") || strings.Contains(report, "zq") {
			t.Errorf("the first line is quoted: %s", report)
		}
	}
}

func TestJSONKeysOfAnySpelling(t *testing.T) {
	const contract = "file: d.jsonl\nexpect: [accepted_values: {column: json, values: [a]}, not_null: ['*', '0', 'a.b', \"it's <\\\"é\\\">\"]]"
	results := run(t, contract, map[string]string{"d.jsonl": `{"json": "a", "*": 1, "0": "", "a.b": {"c": null}, "it's <\"é\">": null}`})
	const want = `table_exists pass {exists: true}
accepted_values(json) pass {failing_rows: 0, rows: 1}
not_null(*) pass {failing_rows: 0, rows: 1}
not_null(0) pass {failing_rows: 0, rows: 1}
not_null(a.b) pass {failing_rows: 0, rows: 1}
not_null(it's <"é">) fail {failing_rows: 1, rows: 1}`
	wantSaid(t, results, want)
}

func TestTidyingKeepsValues(t *testing.T) {
	const rule = "file: d.csv\nexpect: [accepted_values: {column: v, values: [\" a, b\", \"c\\r\\n, \\\"d\\\"\", '5\" x']}]"
	wantSaid(t, run(t, rule, map[string]string{"d.csv": "id, v\n1,\" a, b\"\r\n2, 5\" x\n3, \"c\r\n, \"\"d\"\"\"\n4, \n"}), "pass {failing_rows: 0, rows: 4}")

	late := "id, v\n" + strings.Repeat("1, a\n", 200) + "2,\"b\"\n3, \n"
	wantSaid(t, run(t, "file: d.csv\nexpect: [not_null: v]", map[string]string{"d.csv": late}), "fail {failing_rows: 1, rows: 202}")
	wantSaid(t, run(t, "file: d.csv\nexpect: [not_null: v]", map[string]string{"d.csv": "id, v\n1,a\n2,b\n3,c\n4, \n"}), "fail {failing_rows: 1, rows: 4}")
	// Under a header without them, spaces are data.
	wantSaid(t, run(t, "file: d.csv\nexpect: [length: {column: v, max: 1}]", map[string]string{"d.csv": "id,v\n1, a\n2, b\n"}), "fail {failing_rows: 2, rows: 2}")
	wantFailure(t, run(t, "file: d.csv\ncolumns: [id]", map[string]string{"d.csv": "id,v\r\n1,a\n2\r\n"}), "d.csv does not have the header's 2 fields")
}

func TestAViewWithTheLambdasOfDuckDB1(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old.duckdb")
	db := must(sql.Open("duckdb", ""))
	must(db.Exec(`SET lambda_syntax = 'ENABLE_SINGLE_ARROW'; ATTACH '` + path + `' AS old (STORAGE_VERSION 'v1.4.0');
		CREATE VIEW old.v AS SELECT unnest(list_transform([1, 2], x -> x + 1)) AS amount`))
	must(0, db.Close())
	specs := must(assay.Parse(nil, "c.yaml", []byte("table: v"+typed("integer")+sum)))
	wantSaid(t, assay.Check(t.Context(), must(duckdb.Open("duckdb:"+path)), specs, assay.Options{}).Tables[0].Results, "pass {value: 5}")
}

func TestNanosecondsInText(t *testing.T) {
	const rules = "\nexpect: [range: {column: amount, max: %q}, aggregate: {function: max, column: amount, max: %[1]q}]"
	for name, c := range map[string]struct{ bound, on, past, newest string }{
		"timestamp":   {"2026-01-01", "2026-01-01 00:00:00", "2026-01-01 00:00:00.0000001", "2026-01-01T00:00:00.0000001Z"},
		"timestamptz": {"2026-01-01", "2026-01-01T00:00:00Z", "2026-01-01T01:00:00.0000001+01:00", "2026-01-01T00:00:00.0000001Z"},
		"time":        {"10:00", "10:00:00", "10:00:00.0000001", "10:00:00.0000001"},
	} {
		for _, declared := range []string{"", name, name + "(9)"} {
			contract := "file: d.csv" + typed(declared) + fmt.Sprintf(rules, c.bound)
			results := run(t, contract, amounts(",", c.on, c.past))
			wantSaid(t, results, "fail {failing_rows: 1, rows: 2}")
			wantSaid(t, results, "fail {value: "+c.newest+"}")
			wantSaid(t, run(t, contract, amounts(",", c.on)), "pass {failing_rows: 0, rows: 1}")
		}
	}
	for _, coarse := range []string{"date", "timestamp(3)", "timestamp(6)"} {
		wantFailure(t, run(t, "file: d.csv"+typed(coarse), amounts(",", "2026-01-01 00:00:00.0000001")), "1 value that is not")
	}
	const own = "file: d.csv\nexpect: [expression: amount < now(), sql: {column: amount, query: 'SELECT COUNT(${column}) FROM ${table}', min: 1}]"
	if results := run(t, own, amounts(",", "2020-01-01T00:00:00.123456789Z")); strings.Count(digest(results), " pass ") != 3 {
		t.Errorf("want a user's SQL to compare it with other times, got\n%s", reasons(results))
	}
	// Beyond the reach of nanoseconds, the values are still timestamps.
	late := amounts(",", "2026-01-01 00:00:00.0000001", "9999-12-31 00:00:00")
	wantSaid(t, run(t, "file: d.csv"+typed("timestamp")+fmt.Sprintf(rules, "2027-01-01"), late), "fail {failing_rows: 1, rows: 2}")
}
