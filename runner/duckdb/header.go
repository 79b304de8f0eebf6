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
			best, bestScore, above = layout{delimiter: delimiter, skip: header.line - 1, header: header.cells}, score, records[:at]
		}
	}
	if line, ok := rowAmong(above, len(best.header), bestScore[0] > 0); ok {
		return best, fmt.Errorf("seems to have its header on line %d, but line %d looks like a row too: set csv: {skip: N} to the number of lines above the header", best.skip+1, line)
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
