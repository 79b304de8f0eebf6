//go:build cgo

package duckdb

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// unnamedPrefix starts the name of a column whose header cell is empty.
const unnamedPrefix = "(unnamed) "

func isUnnamed(column string) bool { return strings.HasPrefix(column, unnamedPrefix) }

// columnName names the column at an index, given its header cell or its key.
func columnName(written string, index int) string {
	if written == "" {
		return fmt.Sprint(unnamedPrefix, index+1)
	}
	return written
}

const fixedOptions = "auto_detect = false, hive_partitioning = false"

// headLines is how far into a file its header is looked for.
const headLines = 100

// bufferBytes is half the engine's default, with which a large file takes a fifth longer to load.
const bufferBytes = 16 << 20

// layout is where a CSV file's header is and how its fields are separated. The engine's sniffer is not asked:
// it takes rows for a preamble, and drops them, when later ones have more fields.
type layout struct {
	delimiter string
	// spaced is true if the spaces after a delimiter are no part of the value.
	spaced bool
	// skip is the number of lines above the header, and skipRecords the same as the engine counts them.
	skip, skipRecords int
	header            []string
}

// readCSV returns the query that reads the files, each by its own layout.
func (c *conn) readCSV(ctx context.Context, use schema.FileUse, paths []string, refused bool) (*loadedText, string, error) {
	text := &loadedText{commas: true}
	var readers, firstHeader []string
	pathsOf := map[string][]string{}
	for _, path := range paths {
		file := textFile{path, use.CSV.Charset()}
		l, err := findLayout(ctx, use, file)
		if err != nil {
			return nil, "", err
		}
		if len(use.Named) > 0 && countNamed(l.header, use.Named) == 0 {
			text.headerDoubt = "no listed column is in the first line, which must be the header"
			if looksLikeRow(l.header) {
				return nil, "", malformed(nil, "%s: %s", path, text.headerDoubt)
			}
		}
		if firstHeader == nil {
			firstHeader = l.header
			text.columns = shownNames(l.header, l.header, use)
		} else if !slices.Equal(sortedLower(l.header), sortedLower(firstHeader)) {
			return nil, "", malformed(nil, "%s and %s differ in their columns", paths[0], path)
		}
		readable, err := c.readable(ctx, tidying{file, l.delimiter, l.spaced}, refused)
		if err == nil && l.skip > 0 {
			err = c.confirmHeader(ctx, readable, l)
		}
		if err != nil {
			return nil, "", err
		}
		text.commas = text.commas && l.delimiter == "," && len(l.header) > 1
		if l.skip > 0 && len(paths) == 1 {
			text.notes = append(text.notes, fmt.Sprintf("lines skipped above the header: %d", l.skip))
		} else if l.skip > 0 {
			text.notes = append(text.notes, fmt.Sprintf("lines skipped above the header of %s: %d", path, l.skip))
		}
		options := fmt.Sprintf(`%s, buffer_size = %d, max_line_size = 2000000, header = true, skip = %d, delim = %s, quote = '"', escape = '"', nullstr = %s,%s  columns = %s`,
			fixedOptions, bufferBytes, l.skipRecords, literal(strings.ReplaceAll(l.delimiter, "\t", `\t`)), list(append([]string{""}, use.CSV.NullValues...)), "\n", asText(shownNames(l.header, firstHeader, use)))
		if pathsOf[options] == nil {
			readers = append(readers, options)
		}
		pathsOf[options] = append(pathsOf[options], readable)
	}
	for i, options := range readers {
		readers[i] = "SELECT * FROM read_csv(" + list(pathsOf[options]) + ",\n  " + options + ")"
	}
	// In a file of one column an empty line is the only way to write NULL, and beside null_values an empty row
	// cannot be told from a row of NULLs. Both stay rows.
	text.padded = len(text.columns) > 1 && len(use.CSV.NullValues) == 0
	return text, strings.Join(readers, "\nUNION ALL BY NAME\n"), nil
}

func sortedLower(names []string) []string {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	slices.Sort(lower)
	return lower
}

func findLayout(ctx context.Context, use schema.FileUse, file textFile) (layout, error) {
	skip := 0
	if use.CSV.Skip != nil {
		skip = *use.CSV.Skip
	}
	lines, err := readHead(ctx, file, skip+headLines)
	if err != nil {
		return layout{}, err
	}
	l, err := chooseLayout(strings.Join(lines[min(skip, len(lines)):], "\n"), use)
	if err != nil {
		return l, malformed(nil, "%s %v", file.path, err)
	}
	l.skip += skip
	// A line break inside quotes does not end a record.
	quotes := 0
	for _, line := range lines[:l.skip] {
		quotes += strings.Count(line, `"`)
		if quotes%2 == 0 {
			l.skipRecords++
		}
	}
	return l, nil
}

// readHead returns a file's first lines, without their endings.
func readHead(ctx context.Context, file textFile, count int) ([]string, error) {
	var lines []string
	var unreadable error
	ended := false
	err := file.lines(ctx, func(number int, line []byte) bool {
		text := bytes.TrimRight(line, "\r\n")
		lines = append(lines, string(text))
		ended = ended || len(text) < len(line)
		if !utf8.Valid(line) || bytes.ContainsRune(line, 0) {
			unreadable = notText(file, number, line)
		}
		return unreadable == nil && number < count
	})
	// Nearly any bytes are UTF-16, and the wrong ones would pass for a header with no rows.
	if strings.HasPrefix(file.charset, "utf-16") && len(lines) > 0 && !ended {
		unreadable = malformed(nil, "%s has no line break when read as %s: name the encoding that it has, such as utf-16be or utf-8", file.path, file.charset)
	}
	return lines, cmp.Or(err, unreadable)
}

// confirmHeader makes sure that the engine will skip to just the line that was taken for the header, and no further.
func (c *conn) confirmHeader(ctx context.Context, path string, l layout) error {
	columns := make([]string, len(l.header))
	for i := range columns {
		columns[i] = fmt.Sprint(i)
	}
	rows, err := c.rows(ctx, fmt.Sprintf(`FROM read_csv(%s, %s, header = false, skip = %d, delim = %s, quote = '"', escape = '"',
		ignore_errors = true, parallel = false, columns = %s) LIMIT 1`, literal(path), fixedOptions, l.skipRecords, literal(l.delimiter), asText(columns)))
	if err != nil {
		return explainReadError(err)
	}
	if len(rows) == 0 || !slices.EqualFunc(rows[0], l.header, func(cell plan.Value, name string) bool {
		return strings.TrimSpace(cell.Text) == name || isUnnamed(name)
	}) {
		return malformed(nil, "%s has a stray quote in or above its header, on line %d", path, l.skip+1)
	}
	return nil
}
