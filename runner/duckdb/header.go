//go:build cgo

package duckdb

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/schema"
)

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
	reader.Comma = []rune(delimiter)[0]
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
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
			cells[i] = strings.TrimSpace(cell)
			if cells[i] != "" {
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
		cells := len(r.cells)
		counts[cells]++
		if counts[cells] > count || counts[cells] == count && cells > width {
			width, count = cells, counts[cells]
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
		return max(slices.IndexFunc(records, func(r record) bool { return r.filled > 1 || r.cells[0] == "" && len(r.cells) == 2 }), 0)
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
	var above, table []record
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
			best = layout{delimiter: delimiter, skip: header.line - 1, header: header.cells}
			bestScore = score
			above, table = records[:at], records[at:]
		}
	}
	if line, ok := rowAmong(above, len(best.header), bestScore[0] > 0); ok {
		return best, fmt.Errorf("seems to have its header on line %d, but line %d looks like a row too: set csv: {skip: N} to the number of lines above the header", best.skip+1, line)
	}
	// A spreadsheet pads a title to the table's width, which is also how a header with empty cells looks.
	padded := slices.IndexFunc(above, func(r record) bool { return len(r.cells) >= len(best.header) })
	if padded >= 0 && table[0].named == 0 && !startsWithHeader(table) {
		return best, fmt.Errorf("could have its header on line %d or on line %d: set csv: {skip: %d} or {skip: %d}", above[padded].line, best.skip+1, above[padded].line-1, best.skip)
	}
	best.spaced = isSpaced(strings.SplitN(head, "\n", best.skip+1)[best.skip], best.delimiter)
	for i, cell := range best.header {
		best.header[i] = columnName(cell, i)
	}
	return best, nil
}

var quotedText = regexp.MustCompile(`"[^"]*"`)

// isSpaced reports whether a space follows most of the header's delimiters, as when rows are typed by hand. A quoted
// or an empty cell says nothing, so the rows decide under a header of those.
func isSpaced(rows, delimiter string) bool {
	count := func(text string) (spaced, bare int) {
		for _, rest := range strings.Split(text, delimiter)[1:] {
			if strings.HasPrefix(rest, " ") {
				spaced++
			} else if rest != "" && rest[0] != '"' && rest[0] != '\n' {
				bare++
			}
		}
		return spaced, bare
	}
	rows = quotedText.ReplaceAllString(rows, `"`)
	header, _, _ := strings.Cut(rows, "\n")
	spaced, bare := count(header)
	if spaced+bare == 0 {
		spaced, bare = count(rows)
	}
	return spaced > 0 && spaced >= bare
}

// valueLike matches what is seldom a column's name: a number, a date or an e-mail address.
var valueLike = lazy.Regexp(`^[+-]?\d[^\pL]*(T\d.*)?$|.@.`)

// looksLikeRow is true for cells among which is such a value, or a repeat.
func looksLikeRow(cells []string) bool {
	return slices.ContainsFunc(cells, valueLike().MatchString) || len(slices.Compact(sortedLower(cells))) < len(cells)
}

// startsWithHeader reports whether the first record stands out from the others: it holds only words, and some
// column below it only values.
func startsWithHeader(records []record) bool {
	if slices.ContainsFunc(records[0].cells, valueLike().MatchString) {
		return false
	}
	for i, name := range records[0].cells {
		values, words := 0, 0
		for _, r := range records[1:] {
			if i < len(r.cells) && valueLike().MatchString(r.cells[i]) {
				values++
			} else if i < len(r.cells) && r.cells[i] != "" {
				words++
			}
		}
		if name != "" && values > 0 && words == 0 {
			return true
		}
	}
	return false
}

// countNamed returns how many of a header's cells are among the names.
func countNamed(header, names []string) int {
	names = sortedLower(names)
	count := 0
	for _, cell := range header {
		if _, found := slices.BinarySearch(names, strings.ToLower(cell)); found {
			count++
		}
	}
	return count
}

// isConfirmed reports whether a contract bears out that a line is the header. In a row, a cell may match by chance.
func isConfirmed(header []string, use schema.FileUse) bool {
	named := slices.Compact(sortedLower(use.Named))
	switch found := countNamed(header, named); {
	case use.InferAll && len(named) == 0:
		return true // all the names are asked for
	case looksLikeRow(header):
		return found > 1 && found*2 > len(named)
	default:
		return found > 0 || countNamed(header, use.Inferred) > 0
	}
}

// shownNames returns the names that a header's columns get in SQL and in reports. A line that the contract does not
// confirm as the header may be a row, whose cells must stay in the file, so those are named by their place in the
// first file's header.
func shownNames(header, firstHeader []string, use schema.FileUse) []string {
	if isConfirmed(header, use) {
		return header
	}
	names := slices.Clone(header)
	mentioned := slices.Concat(use.Named, use.Inferred)
	for i, cell := range header {
		if !isUnnamed(cell) && countNamed([]string{cell}, mentioned) == 0 {
			place := slices.IndexFunc(firstHeader, func(other string) bool { return strings.EqualFold(cell, other) })
			names[i] = fmt.Sprintf("(column %d)", place+1)
		}
	}
	return names
}

// rowAmong looks above a header for a line that may be part of a table, and not a title.
// confirmed says whether the header names any of the contract's columns.
func rowAmong(above []record, width int, confirmed bool) (line int, found bool) {
	severalCells := 0
	for _, r := range above {
		if r.filled > 1 {
			severalCells++
		}
		asWide := len(r.cells) == width && width > 1 && (r.filled*2 > width || !confirmed && r.filled*2 == width)
		if asWide || severalCells > 1 || r.named > 0 && r.filled == len(r.cells) && (r.filled > 1 || len(above) > 1) {
			return r.line, true
		}
	}
	return 0, false
}
