package schema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Name is a table's name as its engine stores it. Leading parts may be empty.
type Name struct {
	Catalog, Schema, Table string
}

// Ref is a table's name as a user wrote it: [catalog.][schema.]table, where the last part may be a glob.
type Ref struct {
	Catalog, Schema, Table Part
}

// Part is one part of a Ref. A quoted part is literal: it neither folds nor globs.
type Part struct {
	Text   string
	Quoted bool
}

var (
	refPart  = regexp.MustCompile("^(?:\"((?:[^\"]|\"\")+)\"|`([^`]+)`|([^.\"`]+))")
	bareName = regexp.MustCompile(`^[\pL_][\pL\pN_$]*$`)
)

// ParseRef reads a dotted table name.
func ParseRef(text string) (Ref, error) {
	var parts []Part
	for rest := strings.TrimSpace(text); ; rest = rest[1:] {
		match := refPart.FindStringSubmatch(rest)
		if match == nil {
			return Ref{}, fmt.Errorf("table name %q has an empty part or an unclosed quote", text)
		}
		part := Part{Text: strings.ReplaceAll(match[1], `""`, `"`) + match[2] + match[3], Quoted: match[3] == ""}
		parts = append(parts, part)
		rest = rest[len(match[0]):]
		if rest == "" {
			break
		}
		if rest[0] != '.' {
			return Ref{}, fmt.Errorf("table name %q has a quote inside a part: quote the whole part", text)
		}
	}
	if len(parts) > 3 {
		return Ref{}, fmt.Errorf("table name %q has more than three parts: put a part that holds a dot in double quotes", text)
	}
	parts = append(make([]Part, 3-len(parts)), parts...)
	if parts[0].isGlob() || parts[1].isGlob() {
		return Ref{}, errors.New("only the last part of a table name may be a glob")
	}
	return Ref{Catalog: parts[0], Schema: parts[1], Table: parts[2]}, nil
}

// Literal returns the part that names exactly this stored text, quoted only if it has to be.
func Literal(stored string) Part {
	return Part{Text: stored, Quoted: strings.ContainsAny(stored, ".\"`*?") || stored != strings.TrimSpace(stored)}
}

// IsGlob reports whether the reference stands for every table that matches it.
func (r Ref) IsGlob() bool { return r.Table.isGlob() }

func (p Part) isGlob() bool { return !p.Quoted && strings.ContainsAny(p.Text, "*?") }

// String spells the reference so that ParseRef reads it back.
func (r Ref) String() string {
	var parts []string
	for _, part := range []Part{r.Catalog, r.Schema, r.Table} {
		switch {
		case part.Quoted:
			parts = append(parts, `"`+strings.ReplaceAll(part.Text, `"`, `""`)+`"`)
		case part.Text != "":
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, ".")
}

// Folding is how an engine resolves a name written without quotes.
type Folding int

// The ways in which engines treat the case of names.
const (
	CaseSensitive Folding = iota
	FoldsLower
	FoldsUpper
	// CaseBlind engines keep the case of a name and ignore it.
	CaseBlind
)

// Fold returns the spelling to use when no catalog is at hand.
func (f Folding) Fold(p Part) string {
	if p.Quoted || !bareName.MatchString(p.Text) {
		return p.Text
	}
	return f.apply(p.Text)
}

func (f Folding) apply(text string) string {
	switch f {
	case FoldsLower:
		return shiftLetters(text, 'A', 'a')
	case FoldsUpper:
		return shiftLetters(text, 'a', 'A')
	default:
		return text
	}
}

// shiftLetters changes the case of ASCII letters only, as engines do with names.
func shiftLetters(text string, from, to rune) string {
	return strings.Map(func(r rune) rune {
		if r >= from && r < from+26 {
			return r - from + to
		}
		return r
	}, text)
}

// Find returns the index of the stored name that p stands for, or -1. The exact spelling wins over the folded one.
func (f Folding) Find(p Part, stored []string) int {
	if i := slices.Index(stored, p.Text); i >= 0 {
		return i
	}
	if f == CaseBlind {
		lower := FoldsLower.apply(p.Text)
		return slices.IndexFunc(stored, func(name string) bool { return FoldsLower.apply(name) == lower })
	}
	return slices.Index(stored, f.Fold(p))
}

// Matcher returns a test of whether p, which may be a glob, could stand for a stored name.
func (f Folding) Matcher(p Part) func(stored string) bool {
	if !p.isGlob() {
		return func(stored string) bool { return f.Find(p, []string{stored}) == 0 }
	}
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	pattern := wildcards.Replace(regexp.QuoteMeta(p.Text) + "|" + regexp.QuoteMeta(f.apply(p.Text)))
	if f == CaseBlind {
		pattern = "(?i)" + pattern
	}
	return regexp.MustCompile(`(?s)^(?:` + strings.ToValidUTF8(pattern, "\uFFFD") + `)$`).MatchString
}

// Resolve returns the tables that ref stands for: one at most, unless it is a glob.
// The candidates must already lie in a catalog and schema that ref could mean.
func (f Folding) Resolve(ref Ref, candidates []*Table) []*Table {
	matches := f.Matcher(ref.Table)
	var found []*Table
	for _, table := range candidates {
		if matches(table.Name.Table) {
			found = append(found, table)
		}
	}
	found = preferExact(found, func(n Name) bool { return n.Catalog == ref.Catalog.Text })
	found = preferExact(found, func(n Name) bool { return n.Schema == ref.Schema.Text })
	if ref.IsGlob() {
		return found
	}
	found = preferExact(found, func(n Name) bool { return n.Table == ref.Table.Text })
	return found[:min(len(found), 1)]
}

func preferExact(tables []*Table, exact func(Name) bool) []*Table {
	kept := slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return !exact(t.Name) })
	if len(kept) == 0 {
		return tables
	}
	return kept
}
