//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// loadedText is a text file in a table of its own, from which every value can be had as it is written.
type loadedText struct {
	table   string
	columns []string
	rows    int64
	early   map[string]*earlyColumn
	// padded is true if rows in which every cell is empty are no rows.
	padded bool
	// commas is true if commas separate the fields in all the files.
	commas bool
	// isString names, for each column of JSON Lines, the column that is true where its value is a JSON string.
	isString map[string]string
	// headerDoubt is set if the header has none of the columns that the contract names.
	headerDoubt string
	setup       string
	notes       []string
}

// load lets the engine try the files as they lie, which is quickest. It refuses some that are only untidy, as when
// CRLF and LF are mixed, so the verdict is that on their tidy copies.
func (c *conn) load(ctx context.Context, use schema.FileUse, paths []string) (*loadedText, error) {
	text, err := c.parse(ctx, use, paths, c.refused[use.Path])
	if isMalformed(err) && !c.refused[use.Path] {
		text, err = c.parse(ctx, use, paths, true)
		c.refused[use.Path] = err == nil
	}
	if fault, ok := errors.AsType[*plan.Fault](err); ok {
		for original, path := range c.copies {
			fault.Message = strings.ReplaceAll(fault.Message, path, original.path)
		}
	}
	return text, err
}

// parse reads a file once, however many contracts ask for it in the same way.
func (c *conn) parse(ctx context.Context, use schema.FileUse, paths []string, refused bool) (*loadedText, error) {
	read := c.readCSV
	if use.Format == schema.JSONLines {
		read = c.readJSONLines
	}
	text, query, err := read(ctx, use, paths, refused)
	if err != nil {
		return nil, err
	}
	if known := c.loaded[query]; known != nil {
		shared := *known
		shared.headerDoubt = text.headerDoubt
		return &shared, nil
	}
	for i, name := range text.columns {
		if slices.ContainsFunc(text.columns[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return nil, malformed(nil, "two columns are named %q", name)
		}
	}
	text.table = c.freshName(use.Path + " as written")
	text.setup = c.describeCopies(query) + "CREATE TABLE IF NOT EXISTS " + text.table + " AS\n" + text.convertEarly(query, text.declaredAs(use))
	_, err = c.db.ExecContext(ctx, text.setup)
	if err != nil && blankLineError.MatchString(err.Error()) {
		err = c.loadPastBlankLines(ctx, text)
	}
	if err != nil {
		return nil, explainReadError(err)
	}
	if err := c.takeStock(ctx, text); err != nil {
		return nil, err
	}
	c.loaded[query] = text
	return text, nil
}

var blankLineError = regexp.MustCompile(`Original Line:[ \t\r\n]*\nExpected Number of Columns`)

// loadPastBlankLines is for a file with lines of only spaces, which the engine takes for short rows. It has the
// engine set every bad line aside, and then insists that all of those were blank.
func (c *conn) loadPastBlankLines(ctx context.Context, text *loadedText) error {
	text.setup = strings.ReplaceAll(text.setup, "\n  "+fixedOptions, "\n  store_rejects = true, "+fixedOptions)
	rows, err := c.rows(ctx, "DROP TABLE IF EXISTS temp.reject_errors; DROP TABLE IF EXISTS temp.reject_scans; "+text.setup+`;
		SELECT min(line) FILTER (regexp_matches(csv_line, '\S')), COUNT(DISTINCT (scan_id, file_id, line)) FROM temp.reject_errors`)
	if err != nil {
		return err
	}
	if !rows[0][0].Null {
		return malformed(nil, "line %s does not have the header's fields", rows[0][0].Text)
	}
	text.notes = append(text.notes, "lines of only spaces were left out: "+rows[0][1].Text)
	return nil
}

// takeStock counts the rows, and sets aside what a spreadsheet pads its tables with: rows and unnamed columns in
// which every cell is empty.
func (c *conn) takeStock(ctx context.Context, text *loadedText) error {
	counts := []string{"COUNT(*)", "0"}
	if text.padded {
		counts[1] = "(SELECT COUNT(*) FROM " + text.table + " AS text WHERE " + text.blank() + ")"
	}
	converted := slices.Sorted(maps.Keys(text.early))
	unnamed := slices.DeleteFunc(slices.Clone(text.columns), func(name string) bool { return !isUnnamed(name) })
	for _, name := range slices.Concat(unnamed, converted) {
		counts = append(counts, "COUNT("+quote(name)+")")
	}
	rows, err := c.rows(ctx, "SELECT "+strings.Join(counts, ", ")+" FROM "+text.table)
	if err != nil {
		return err
	}
	text.rows, _ = rows[0][0].Count()
	if blank, _ := rows[0][1].Count(); blank > 0 {
		text.notes = append(text.notes, fmt.Sprintf("rows with every cell empty were left out: %d", blank))
	} else {
		text.padded = false
	}
	for i, name := range unnamed {
		if rows[0][2+i].Text == "0" {
			text.columns = slices.DeleteFunc(text.columns, func(column string) bool { return column == name })
		}
	}
	for i, name := range converted {
		text.early[name].complete = rows[0][2+len(unnamed)+i].Text == "0"
	}
	return nil
}

// blank is true for a row in which every cell is empty.
func (t *loadedText) blank() string {
	var tests []string
	for _, name := range t.columns {
		if early := t.early[name]; early != nil {
			tests = append(tests, "text."+quote(early.name)+" IS NULL")
		}
		tests = append(tests, "text."+quote(name)+" IS NULL")
	}
	return strings.Join(tests, " AND ")
}

func asText(columns []string) string {
	pairs := make([]string, len(columns))
	for i, name := range columns {
		pairs[i] = literal(name) + ": 'VARCHAR'"
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
