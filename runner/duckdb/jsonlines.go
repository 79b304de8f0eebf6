//go:build cgo

package duckdb

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/assay-sql/assay/schema"
)

// readJSONLines returns the query that reads each value as text, and beside it whether it is a JSON string.
func (c *conn) readJSONLines(ctx context.Context, use schema.FileUse, paths []string, refused bool) (*loadedText, string, error) {
	files := make([]textFile, len(paths))
	readable := make([]string, len(paths))
	for i, path := range paths {
		files[i] = textFile{path, use.CSV.Charset()}
		first, _, err := files[i].findRow(ctx, 1)
		if err != nil {
			return nil, "", err
		}
		if first == 0 {
			return nil, "", malformed(nil, "%s is empty, so it has no columns", path)
		}
		if readable[i], err = c.readable(ctx, tidying{textFile: files[i]}, refused); err != nil {
			return nil, "", err
		}
	}
	objects := "read_ndjson_objects(" + list(readable) + ", hive_partitioning = false)"
	keys, ok, err := c.keysOf(ctx, objects)
	if err != nil {
		return nil, "", err
	}
	if !ok {
		return nil, "", c.findBadLine(ctx, files, readable)
	}
	text := &loadedText{isString: map[string]string{}}
	if len(keys) == 0 {
		keys = []string{""} // a table needs a column, and an empty one without a name is dropped later
	}
	for i, key := range keys {
		text.columns = append(text.columns, columnName(key, i))
	}
	return text, text.splitObjects(objects, keys), nil
}

// splitObjects returns the query that makes a column of each key.
func (t *loadedText) splitObjects(objects string, keys []string) string {
	var structure, values, selected []string
	for i, name := range t.columns {
		value := quote(name)
		if keys[i] == "" {
			// A struct's member needs a name. As in CSV, an empty value here is none.
			values = append(values, `CASE WHEN json_extract_string(json, '/') <> '' THEN json_extract(json, '/') END AS `+value)
		} else {
			key, _ := json.Marshal(name) // a string cannot fail
			structure = append(structure, string(key)+`: "JSON"`)
		}
		isString := "starts_with(" + value + `, '"')`
		t.isString[name] = quote(t.unusedName(name + ": is a string"))
		selected = append(selected, fmt.Sprintf("CASE WHEN %[1]s THEN json_extract_string(%[2]s, '$') ELSE CAST(%[2]s AS VARCHAR) END AS %[2]s, %[1]s AS %[3]s",
			isString, value, t.isString[name]))
	}
	if len(structure) > 0 {
		values = append(values, "unnest(json_transform(json, "+literal("{"+strings.Join(structure, ", ")+"}")+"))")
	}
	return "SELECT\n  " + strings.Join(selected, ",\n  ") + "\nFROM (SELECT " + strings.Join(values, ", ") + "\nFROM " + objects + ")"
}

// keysOfLine is NULL unless the line is an object.
const keysOfLine = "CASE WHEN json_type(json) = 'OBJECT' THEN json_keys(json) END"

// isBadShape is true for a line that is no object, or that repeats a key.
const isBadShape = "keys IS NULL OR len(keys) <> list_unique(keys)"

// keysOf finds the keys on every line, where the engine would look at a sample. It returns false if a line is bad.
func (c *conn) keysOf(ctx context.Context, objects string) ([]string, bool, error) {
	rows, err := c.rows(ctx, `SELECT unnest(CASE WHEN `+isBadShape+` THEN [NULL] ELSE keys END) FROM (
		SELECT `+keysOfLine+` AS keys, COUNT(*) AS lines FROM `+objects+` GROUP BY keys ORDER BY lines DESC, keys)`)
	if isBadInput(err) {
		return nil, false, nil
	}
	var keys []string
	seen := map[string]bool{}
	for _, row := range rows {
		if row[0].Null {
			return nil, false, nil
		}
		if key := row[0].Text; !seen[key] {
			seen[key] = true
			keys = append(keys, key)
		}
	}
	return keys, true, err
}

// findBadLine finds the first bad line. The engine's own errors give the wrong number.
func (c *conn) findBadLine(ctx context.Context, files []textFile, readable []string) error {
	const complaint = "is not one whole JSON object with distinct keys: JSON Lines has one on each line"
	for i, file := range files {
		rows, err := c.rows(ctx, `SELECT COALESCE(min(ordinality), 0) FROM (SELECT ordinality, `+keysOfLine+` AS keys
			FROM read_ndjson_objects(`+literal(readable[i])+`, ignore_errors = true) WITH ORDINALITY) WHERE `+isBadShape)
		if err != nil {
			return explainReadError(err)
		}
		row, _ := rows[0][0].Count()
		if row == 0 {
			continue
		}
		number, line, err := file.findRow(ctx, row)
		switch {
		case err != nil:
			return err
		case !utf8.Valid(line) || bytes.ContainsRune(line, 0):
			return notText(file, number, line)
		}
		return malformed(nil, "line %d of %s %s", number, file.path, complaint)
	}
	return malformed(nil, "a line %s", complaint)
}

// findRow returns the nth line that is not blank, and its number, which is 0 if there are not that many.
func (f textFile) findRow(ctx context.Context, n int64) (found int, text []byte, err error) {
	err = f.lines(ctx, func(number int, line []byte) bool {
		if len(bytes.Trim(line, " \t\r\n\v\f")) > 0 {
			n--
		}
		if n == 0 {
			found, text = number, bytes.Clone(line)
		}
		return n > 0
	})
	return found, text, err
}
