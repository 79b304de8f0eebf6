//go:build cgo

package duckdb

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/schema"
)

// unnamedPrefix starts the name of a column whose header cell is empty.
const unnamedPrefix = "(unnamed) "

// headLines is how far into a file its header is looked for.
const headLines = 100

// layout is where a CSV file's header is and how its fields are separated. The engine's sniffer is not asked:
// it takes rows for a preamble, and drops them, when later ones have more fields.
type layout struct {
	delimiter string
	skip      int
	header    []string
}

// readCSV returns the query that reads the files, each by its own layout.
func (c *conn) readCSV(ctx context.Context, use schema.FileUse, paths []string) (*loadedText, string, error) {
	text := &loadedText{}
	var readers []string
	pathsOf := map[string][]string{}
	for _, path := range paths {
		l, err := c.findLayout(ctx, use, path)
		if err != nil {
			return nil, "", err
		}
		if text.columns == nil {
			text.columns = l.header
		} else if !slices.Equal(sortedLower(l.header), sortedLower(text.columns)) {
			return nil, "", malformed(nil, "%s and %s differ in their columns", paths[0], path)
		}
		if l.skip > 0 && len(paths) == 1 {
			text.notes = append(text.notes, fmt.Sprintf("lines skipped above the header: %d", l.skip))
		} else if l.skip > 0 {
			text.notes = append(text.notes, fmt.Sprintf("lines skipped above the header of %s: %d", path, l.skip))
		}
		options := fmt.Sprintf(`%s, header = true, skip = %d, delim = %s, quote = '"', escape = '"', nullstr = %s,%s  columns = %s`,
			fixedOptions(use.CSV), l.skip, literal(l.delimiter), list(append([]string{""}, use.CSV.NullValues...)), "\n", asText(l.header))
		if pathsOf[options] == nil {
			readers = append(readers, options)
		}
		pathsOf[options] = append(pathsOf[options], path)
	}
	for i, options := range readers {
		readers[i] = "SELECT * FROM read_csv(" + list(pathsOf[options]) + ",\n  " + options + ")"
	}
	// In a file of one column an empty line is the only way to write NULL, and beside null_values an empty row
	// cannot be told from a row of NULLs. Both stay rows.
	if len(text.columns) > 1 && len(use.CSV.NullValues) == 0 {
		var filled []string
		for _, name := range text.columns {
			filled = append(filled, quote(name)+" IS NOT NULL")
		}
		text.filled = strings.Join(filled, " OR ")
	}
	return text, strings.Join(readers, "\nUNION ALL BY NAME\n"), nil
}

func fixedOptions(options schema.CSVOptions) string {
	fixed := "auto_detect = false, hive_partitioning = false"
	if options.Encoding != "" {
		fixed += ", encoding = " + literal(options.Encoding)
	}
	return fixed
}

func sortedLower(names []string) []string {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	slices.Sort(lower)
	return lower
}

func (c *conn) findLayout(ctx context.Context, use schema.FileUse, path string) (layout, error) {
	skip := 0
	if use.CSV.Skip != nil {
		skip = *use.CSV.Skip
	}
	// With no delimiter or quote to speak of, the engine gives whole lines, decompressed and decoded.
	rows, err := c.rows(ctx, fmt.Sprintf(`SELECT line FROM read_csv(%s, %s, header = false, delim = chr(1), quote = '', escape = '',
		strict_mode = false, buffer_size = 4194304, columns = {'line': 'VARCHAR'}) LIMIT %d OFFSET %d`, literal(path), fixedOptions(use.CSV), headLines, skip))
	if err != nil {
		return layout{}, explainReadError(err)
	}
	var head strings.Builder
	for _, row := range rows {
		head.WriteString(row[0].Text + "\n")
	}
	if strings.ContainsRune(head.String(), 0) {
		return layout{}, malformed(nil, "%s is not UTF-8 text: if it is UTF-16, set csv: {encoding: utf-16}", path)
	}
	l, err := chooseLayout(head.String(), use)
	if err != nil {
		return l, malformed(nil, "%s %v", path, err)
	}
	l.skip += skip
	return l, nil
}

// record is one row of the file's head, split by a delimiter on trial.
type record struct {
	line   int
	cells  []string
	filled int
	// named counts the cells that are columns of the contract.
	named int
}

func splitHead(head, delimiter string, named []string) []record {
	reader := csv.NewReader(strings.NewReader(head))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = []rune(delimiter)[0], -1, true
	reader.TrimLeadingSpace = strings.TrimSpace(delimiter) != ""
	var records []record
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) || len(cells) == 0 {
			return records
		}
		r := record{cells: cells}
		r.line, _ = reader.FieldPos(0)
		for i, cell := range cells {
			if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
				r.filled++
			}
			if _, found := slices.BinarySearch(named, strings.ToLower(cells[i])); found {
				r.named++
			}
		}
		if r.filled > 0 {
			records = append(records, r)
		}
	}
}

// usualWidth returns the number of cells that most records have, and how many have it.
func usualWidth(records []record) (width, count int) {
	counts := map[int]int{}
	for _, r := range records {
		if counts[len(r.cells)]++; counts[len(r.cells)] > count || counts[len(r.cells)] == count && len(r.cells) > width {
			width, count = len(r.cells), counts[len(r.cells)]
		}
	}
	return width, count
}

// headerIn returns the index of the header: the first record that names the most of the contract's columns or,
// if none names any, the first that is more than a title.
func headerIn(records []record) int {
	best := 0
	for i, r := range records {
		if r.named > records[best].named {
			best = i
		}
	}
	if width, _ := usualWidth(records); records[best].named == 0 && width > 1 {
		return max(slices.IndexFunc(records, func(r record) bool { return r.filled > 1 }), 0)
	}
	return best
}

func chooseLayout(head string, use schema.FileUse) (layout, error) {
	delimiters := []string{",", ";", "\t", "|"}
	if use.CSV.Delimiter != "" {
		delimiters = []string{use.CSV.Delimiter}
	}
	var best layout
	var bestScore []int
	var above []record
	named := sortedLower(use.Named)
	for _, delimiter := range delimiters {
		records := splitHead(head, delimiter, named)
		if len(records) == 0 {
			return best, errors.New("has no header")
		}
		at := 0
		if use.CSV.Skip == nil {
			at = headerIn(records)
		}
		header := records[at]
		width, regular := usualWidth(records[at:])
		if width != len(header.cells) {
			regular = 0
		}
		score := []int{header.named, min(len(header.cells), 2), regular, len(header.cells)}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore, above = layout{delimiter, header.line - 1, header.cells}, score, records[:at]
		}
	}
	for _, r := range above {
		if r.filled > 1 && len(r.cells) == len(best.header) && r.filled*2 > len(r.cells) {
			return best, fmt.Errorf("seems to have its header on line %d, but line %d looks like a row too: set csv: {skip: N} to the number of lines above the header", best.skip+1, r.line)
		}
	}
	if use.CSV.Delimiter == "" && isAlwaysSpaced(strings.SplitN(head, "\n", best.skip+1)[best.skip], best.delimiter) {
		best.delimiter += " "
	}
	for i, name := range best.header {
		if name == "" {
			best.header[i] = fmt.Sprint(unnamedPrefix, i+1)
		}
	}
	return best, nil
}

var quotedText = regexp.MustCompile(`"[^"]*"`)

// isAlwaysSpaced reports whether a space follows every delimiter, the header's too, as when rows are typed by hand.
func isAlwaysSpaced(rows, delimiter string) bool {
	rows = quotedText.ReplaceAllString(rows, "x")
	return strings.Contains(rows, delimiter) && strings.Count(rows, delimiter) == strings.Count(rows, delimiter+" ")
}
