package report

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

type cell struct {
	text   string
	colour colour
}

// widths align what a tabwriter would not, since it counts colour codes as text. The last column is not padded.
type widths []int

func widthsOf(rows ...[]cell) widths {
	w := make(widths, len(rows[0]))
	for _, row := range rows {
		w.fit(row)
	}
	return w
}

func (w widths) fit(row []cell) {
	for i, c := range row[:len(row)-1] {
		w[i] = max(w[i], utf8.RuneCountInString(c.text))
	}
}

func (s Style) align(row []cell, w widths) string {
	texts := make([]string, len(row))
	for i, c := range row {
		texts[i] = s.paint(c.colour, fmt.Sprintf("%-*s", w[i], c.text))
	}
	return strings.Join(texts, "  ")
}
