package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// wish is a measurement that some checks are waiting for.
type wish struct {
	measurement
	id     plan.MeasurementID
	checks []string
	// company is the most measurements that its query may take, or zero for no limit.
	company int
}

type wishList struct {
	wishes []*wish
	byID   map[plan.MeasurementID]*wish
}

func (l *wishList) add(id plan.MeasurementID, m measurement, check string, company int) {
	if l.byID == nil {
		l.byID = map[plan.MeasurementID]*wish{}
	}
	w := l.byID[id]
	if w == nil {
		w = &wish{measurement: m, id: id, company: company}
		l.byID[id], l.wishes = w, append(l.wishes, w)
	}
	w.checks = append(w.checks, check)
}

// queries puts measurements over the same rows into one query, as far as the engine's limits allow.
// Probes go first and alone: they are quick, and decide what else is wanted.
func (r *round) queries() []plan.Query {
	wishes := r.wanted.wishes
	if slices.ContainsFunc(wishes, func(w *wish) bool { return w.probe }) {
		wishes = slices.DeleteFunc(wishes, func(w *wish) bool { return !w.probe })
	}
	return r.batched(wishes)
}

// ownSQL is the queries that took a check's measurements, cut down to those. Whole, a wide table's would make its results
// grow with the square of its rules.
func (s *scope) ownSQL() []string {
	var own wishList
	for _, m := range s.used {
		company := 0
		if m.alone {
			company = 1
		}
		own.add(m.id(), m, s.name, company)
	}
	var statements []string
	for _, query := range s.batched(own.wishes) {
		statements = append(statements, query.SQL)
	}
	return nonEmpty(append(statements, s.catalogSQL))
}

func (r *round) batched(wishes []*wish) []plan.Query {
	type rowsKey struct {
		rows    string
		company int
		free    bool
	}
	// A free count joins a scan of all rows, but would keep one of some rows from skipping the others.
	readsAll := slices.ContainsFunc(wishes, func(w *wish) bool {
		return w.filter == "" && !w.free && w.query.From == r.subject.sql && len(w.query.Where) == 0
	})
	limits := r.syntax
	if table := r.subject.table; limits.QuickColumns > 0 && !r.Options.Plain && table != nil && table.Kind == schema.Stored {
		limits.MaxColumns = limits.QuickColumns
	}
	var batches []*batch
	open := map[rowsKey]*batch{}
	for _, w := range wishes {
		key := rowsKey{w.query.Selecting().Identity(), w.company, w.free && !readsAll}
		if b := open[key]; b == nil || !b.hasRoom(w, limits) {
			open[key] = &batch{dialect: r.Dialect, positions: map[string]int{}, aliases: map[string]bool{}}
			batches = append(batches, open[key])
		}
		open[key].add(w, r.syntax)
	}
	queries := make([]plan.Query, len(batches))
	for i, b := range batches {
		queries[i] = b.query(r.Subject.String())
	}
	return queries
}

// batch is one query in the making.
type batch struct {
	dialect   dialects.Dialect
	wishes    []*wish
	parts     []plan.Part
	columns   []string
	positions map[string]int
	aliases   map[string]bool
	bytes     int
}

// aliasBytes keeps an alias within every engine's limit on names.
const aliasBytes = 56

// size counts, besides the expressions, their aliases and the comment that names the checks.
func (w *wish) size() int {
	size := len(strings.Join(w.checks, ", ")) + len(w.filter)
	for _, expression := range w.query.Columns {
		size += len(expression) + aliasBytes
	}
	return size
}

func (b *batch) hasRoom(w *wish, limits dialects.Syntax) bool {
	return (w.company == 0 || len(b.wishes) < w.company) &&
		len(b.columns)+len(w.query.Columns) <= limits.MaxColumns && b.bytes+w.size() <= limits.MaxBytes
}

func (b *batch) add(w *wish, syntax dialects.Syntax) {
	part := plan.Part{Measurement: w.id}
	for i, expression := range w.query.Columns {
		position, shared := b.positions[expression]
		if !shared {
			position = len(b.columns)
			b.positions[expression] = position
			b.columns = append(b.columns, expression+" AS "+syntax.Quote(b.alias(w.checks[0], w.labels[i])))
		}
		part.Columns = append(part.Columns, position)
	}
	b.wishes, b.parts, b.bytes = append(b.wishes, w), append(b.parts, part), b.bytes+w.size()
}

// alias heads a column for whoever pastes the query; results are read by position. The colon keeps it from
// shadowing a real column, which ClickHouse would let it do.
func (b *batch) alias(check, label string) string {
	if label == "rows" && !b.aliases["all: rows"] {
		check = "all"
	}
	plain := func(text string, limit int) string {
		text = strings.Map(func(r rune) rune {
			if r < ' ' || r > 0xFFFF {
				return ' '
			}
			return r
		}, b.legible(text))
		return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), limit)], ""))
	}
	label = plain(label, aliasBytes/2)
	alias := plain(check, aliasBytes-len(label)-2) + ": " + label
	if b.aliases[strings.ToLower(alias)] {
		alias += fmt.Sprintf(" %d", len(b.columns)+1)
	}
	b.aliases[strings.ToLower(alias)] = true
	return alias
}

// legible keeps a check's name from having its query refused.
func (b *batch) legible(text string) string {
	if transcoder, ok := b.dialect.(dialects.Transcoder); ok {
		return transcoder.Legible(text)
	}
	return text
}

func (b *batch) query(table string) plan.Query {
	var checks, why []string
	listed := map[string]bool{}
	for _, w := range b.wishes {
		for _, name := range w.checks {
			if !listed[name] {
				listed[name], checks = true, append(checks, name)
			}
		}
		why = append(why, w.why...)
	}
	comments := Heading(table, checks)
	for _, line := range slices.Compact(why) {
		comments += dialects.Comment(line) + "\n"
	}
	return plan.Query{SQL: b.legible(comments) + dialects.Layout(b.statement()), Parts: b.parts, Probe: b.wishes[0].probe}
}

func (b *batch) statement() string {
	first := b.wishes[0]
	if first.statement != "" {
		return first.statement
	}
	return first.query.Filtered(b.filter()).Selecting(b.columns...).SQL()
}

// filter lets the engine skip the partitions that no measurement looks at. It is "" if one looks at all rows.
func (b *batch) filter() string {
	var filters []string
	for _, w := range b.wishes {
		if w.filter == "" {
			return ""
		}
		if !slices.Contains(filters, w.filter) {
			filters = append(filters, w.filter)
		}
	}
	return anyOf(filters...)
}

// Heading is the comment that says which checks of a table a query serves.
func Heading(table string, checks []string) string {
	const width = 110
	var lines strings.Builder
	line := table + ":"
	for i, name := range checks {
		if i > 0 {
			line += ","
		}
		if i > 0 && len(line)+len(name) > width {
			lines.WriteString(dialects.Comment(line) + "\n")
			line = " "
		}
		line += " " + name
	}
	return lines.String() + dialects.Comment(line) + "\n"
}
