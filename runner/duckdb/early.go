//go:build cgo

package duckdb

import (
	"slices"
	"strings"

	dialect "github.com/assay-sql/assay/dialects/duckdb"
)

// earlyColumn holds, already converted, those of a column's values that are spelt just as the engine spells them.
// The text column then keeps only the others, which are often none. That makes the table smaller and spares each
// query the conversion, and no text is lost: it is the value's own spelling.
type earlyColumn struct {
	name string
	cast dialect.Canonical
	// complete is true if no text was left.
	complete bool
}

// convertEarly returns the query that loads the file, given the one that reads its text.
func (t *loadedText) convertEarly(read string, columns []*textColumn) string {
	t.early = map[string]*earlyColumn{}
	var casts, kept []string
	for _, column := range columns {
		if cast, ok := column.reading.Canonical(); ok && !isUnnamed(column.name) {
			early := &earlyColumn{name: t.unusedName(column.name + ": converted"), cast: cast}
			text := quote(column.name)
			t.early[column.name] = early
			casts = append(casts, cast.Of(text)+" AS "+quote(early.name))
			kept = append(kept, "CASE WHEN "+quote(early.name)+" IS NULL THEN "+text+" END AS "+text)
		}
	}
	if len(casts) == 0 {
		return read
	}
	return "SELECT * REPLACE (\n  " + strings.Join(kept, ",\n  ") + ")\nFROM (SELECT *,\n  " + strings.Join(casts, ",\n  ") + "\nFROM (" + read + "))"
}

// unusedName returns a name that none of the file's columns has.
func (t *loadedText) unusedName(name string) string {
	for t.find(name) >= 0 {
		name += "_"
	}
	return name
}

// written is a column's text, put together again.
func (e *earlyColumn) written(text string) string {
	return "COALESCE(" + text + ", CAST(" + quote(e.name) + " AS VARCHAR))"
}

// readsAs reports whether the values were converted as a column wants them.
func (e *earlyColumn) readsAs(column *textColumn) bool {
	cast, ok := column.reading.Canonical()
	return ok && cast == e.cast
}

// written is a column's text, wherever in the table it is kept.
func (t *loadedText) written(name string) string {
	if early := t.early[name]; early != nil {
		return early.written(quote(name))
	}
	return quote(name)
}

// reuseEarly gives columns their early values, and returns the relation to read them from. In it, a column that was
// loaded for another contract, which reads it in another way, has all its text back.
func (t *loadedText) reuseEarly(columns []*textColumn) string {
	var restored []string
	for _, column := range columns {
		early := t.early[column.name]
		if early != nil && early.readsAs(column) {
			column.early = early
		} else if early != nil {
			restored = append(restored, t.written(column.name)+" AS "+quote(column.name))
		}
	}
	if len(restored) == 0 {
		return t.table
	}
	return "(SELECT * REPLACE (" + strings.Join(restored, ", ") + ") FROM " + t.table + ")"
}

func (t *textColumn) isFullyConverted() bool { return t.early != nil && t.early.complete }

func notFullyConverted(columns []*textColumn) []*textColumn {
	return slices.DeleteFunc(slices.Clone(columns), (*textColumn).isFullyConverted)
}
