package compiler

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// batch is one query in the making: measurements over the same rows.
type batch struct {
	dialect dialects.Dialect
	syntax  dialects.Syntax
	members []*pendingMeasurement
	parts   []plan.Part
	columns []string
	// positions finds an expression among the columns, and aliases holds their names in lower case.
	positions map[string]int
	aliases   map[string]bool
	bytes     int
}

func newBatch(d dialects.Dialect, syntax dialects.Syntax) *batch {
	return &batch{dialect: d, syntax: syntax, positions: map[string]int{}, aliases: map[string]bool{}}
}

// aliasBytes keeps an alias within every engine's limit on names.
const aliasBytes = 56

// size counts, besides the expressions, their aliases and the comment that names the checks.
func (p *pendingMeasurement) size() int {
	size := len(strings.Join(p.checks, ", ")) + len(p.filter)
	for _, expression := range p.query.Columns {
		size += len(expression) + aliasBytes
	}
	return size
}

func (b *batch) hasRoom(p *pendingMeasurement) bool {
	return (p.maxBatchSize == 0 || len(b.members) < p.maxBatchSize) &&
		len(b.columns)+len(p.query.Columns) <= b.syntax.MaxColumns && b.bytes+p.size() <= b.syntax.MaxBytes
}

func (b *batch) add(p *pendingMeasurement) {
	part := plan.Part{Measurement: p.id}
	for i, expression := range p.query.Columns {
		position, shared := b.positions[expression]
		if !shared {
			position = len(b.columns)
			b.positions[expression] = position
			b.columns = append(b.columns, expression+" AS "+b.syntax.Quote(b.newAlias(p.checks[0], p.labels[i])))
		}
		part.Columns = append(part.Columns, position)
	}
	b.members = append(b.members, p)
	b.parts = append(b.parts, part)
	b.bytes += p.size()
}

// newAlias heads a column for whoever pastes the query. Results are read by position.
func (b *batch) newAlias(check, label string) string {
	isTaken := func(text string) bool { return b.aliases[strings.ToLower(b.dialect.Alias(text))] }
	if label == "rows" && !isTaken("all: rows") {
		check = "all"
	}
	label = shortened(label, aliasBytes/2)
	base := shortened(check, aliasBytes-len(label)-2) + ": " + label
	text := base
	for n := len(b.columns) + 1; isTaken(text); n++ {
		text = base + " " + strconv.Itoa(n)
	}
	alias := strings.TrimSpace(b.dialect.Alias(text))
	b.aliases[strings.ToLower(b.dialect.Alias(text))] = true
	return alias
}

func shortened(text string, bytes int) string {
	return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), bytes)], ""))
}

func (b *batch) query(table string) plan.Query {
	var checks, why, userSQL []string
	for _, p := range b.members {
		checks = append(checks, p.checks...)
		why = append(why, p.why...)
		for _, f := range p.userSQL {
			userSQL = append(userSQL, f.text)
		}
	}
	comments := Heading(b.dialect, table, distinct(checks))
	for _, line := range slices.Compact(why) {
		comments += b.dialect.Comment(line) + "\n"
	}
	return plan.Query{
		SQL: comments + dialects.Layout(b.statement()), Parts: b.parts, Probe: b.members[0].probe, UserSQL: nonEmpty(distinct(userSQL)),
	}
}

func (b *batch) statement() string {
	first := b.members[0]
	if first.statement != "" {
		return first.statement
	}
	return first.query.Filtered(b.filter()).Selecting(b.columns...).SQL()
}

// filter lets the engine skip the partitions that no measurement looks at. It is "" if one looks at all rows.
func (b *batch) filter() string {
	var filters []string
	for _, p := range b.members {
		if p.filter == "" {
			return ""
		}
		filters = append(filters, p.filter)
	}
	return anyOf(distinct(filters)...)
}

// Heading is the comment that says which checks of a table a query serves.
func Heading(d dialects.Dialect, table string, checks []string) string {
	const width = 110
	var lines strings.Builder
	line := table + ":"
	for i, name := range checks {
		if i > 0 {
			line += ","
		}
		if i > 0 && len(line)+len(name) > width {
			lines.WriteString(d.Comment(line) + "\n")
			line = " "
		}
		line += " " + name
	}
	return lines.String() + d.Comment(line) + "\n"
}
