// Package session reads the list of tables that a pipeline step wrote, and finds the contracts that speak of them.
package session

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/internal/suggest"
	"github.com/assay-sql/assay/schema"
)

// Session is what one step wrote.
type Session struct {
	Targets []Target
}

// Target is one table that was written.
type Target struct {
	// Source is a name from assay.yaml, or "".
	Source string
	Table  schema.Ref
	// IsTransfer is true for a table that was copied into. Counts is nil if the step did not report both.
	IsTransfer bool
	Counts     *compiler.Transfer
}

// Other programs write these, so fields that are not listed are ignored.
type (
	sessionJSON struct {
		Targets *[]targetJSON `json:"targets"`
	}
	targetJSON struct {
		Type            string      `json:"type"`
		Datasource      string      `json:"datasource"`
		Catalog         string      `json:"catalog"`
		Database        string      `json:"database"`
		Schema          string      `json:"schema"`
		Table           string      `json:"table"`
		Target          *targetJSON `json:"target"`
		SourceRows      *int64      `json:"source_row_count"`
		TransferredRows *int64      `json:"transferred_row_count"`
	}
)

const (
	tableType    = "table"
	transferType = "transfer"
)

// Parse reads a session's JSON. A table that is named twice is checked once.
func Parse(text []byte) (*Session, error) {
	var written sessionJSON
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &written)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mistyped.Field, "a session"), mistyped.Value)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not JSON in UTF-8: %w", err)
	}
	if written.Targets == nil {
		return nil, errors.New(`it has no "targets"`)
	}
	s := &Session{}
	for i, entry := range *written.Targets {
		target, err := entry.decode()
		if err != nil {
			return nil, fmt.Errorf("targets[%d]: %w", i, err)
		}
		s.add(target)
	}
	return s, nil
}

func (s *Session) add(target Target) {
	for i, earlier := range s.Targets {
		switch {
		case earlier.Source != target.Source || earlier.Table != target.Table:
		case !earlier.IsTransfer:
			s.Targets[i] = target
			return
		case !target.IsTransfer, earlier.Counts != nil && target.Counts != nil && *earlier.Counts == *target.Counts:
			return
		}
	}
	s.Targets = append(s.Targets, target)
}

func (t targetJSON) decode() (Target, error) {
	switch {
	case t.Type == tableType, t.Type == "" && t.Target == nil:
		return t.decodeTable()
	case t.Type != transferType && t.Type != "":
		return Target{}, fmt.Errorf("type must be table or transfer, not %q%s", t.Type, suggest.Hint(t.Type, []string{tableType, transferType}))
	case t.Target == nil:
		return Target{}, errors.New(`a transfer needs "target"`)
	}
	target, err := t.Target.decodeTable()
	target.Source = cmp.Or(target.Source, t.Datasource)
	target.IsTransfer = true
	if t.SourceRows != nil && t.TransferredRows != nil {
		target.Counts = &compiler.Transfer{SourceRows: *t.SourceRows, TransferredRows: *t.TransferredRows}
	}
	return target, err
}

func (t targetJSON) decodeTable() (Target, error) {
	if t.Table == "" {
		return Target{}, errors.New(`a table needs "table"`)
	}
	if t.SourceRows != nil || t.TransferredRows != nil || t.Target != nil {
		return Target{}, errors.New(`"target" and the row counts beside it belong to a transfer, and on a table would go unchecked`)
	}
	if strings.ContainsRune(t.Catalog+t.Database+t.Schema+t.Table, 0) {
		return Target{}, errors.New("a name holds a NUL character")
	}
	// Taken as one name, schema.table would match no contract, and the table would pass unchecked.
	if strings.Contains(t.Table, ".") && t.Catalog+t.Database+t.Schema == "" {
		return Target{}, fmt.Errorf(`table %q may be one name or two: give the "schema" or "database" apart`, t.Table)
	}
	qualifiers := append([]string{"", ""}, slices.DeleteFunc([]string{t.Catalog, t.Database, t.Schema}, func(name string) bool { return name == "" })...)
	qualifiers = qualifiers[len(qualifiers)-2:]
	ref := schema.Ref{Catalog: schema.Literal(qualifiers[0]), Schema: schema.Literal(qualifiers[1]), Table: schema.Literal(t.Table)}
	return Target{Source: t.Datasource, Table: ref}, nil
}

// Matches reports whether a contract's table stands for the target, on the parts that both give.
func (t Target) Matches(table schema.Ref, folding schema.Folding) bool {
	agree := func(theirs, ours schema.Part) bool {
		if theirs.Text == "" || ours.Text == "" {
			return true
		}
		matches := folding.Matcher(theirs)
		return matches(ours.Text) || matches(folding.Fold(ours))
	}
	return table.Table.Text != "" && agree(table.Table, t.Table.Table) && agree(table.Schema, t.Table.Schema) && agree(table.Catalog, t.Table.Catalog)
}
