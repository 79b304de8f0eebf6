package schema

import (
	"regexp"
	"slices"
	"strings"
)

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
