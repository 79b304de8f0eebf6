package schema

import (
	"errors"
	"fmt"
	"regexp"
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
