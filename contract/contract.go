// Package contract reads contracts from YAML, and reports every mistake in them with its position.
//
// It knows no kind of expectation: it hands each one's keys to the compiler.
package contract

import (
	"time"

	"github.com/assay-sql/assay/schema"
)

// Contract is what a table or a file is held to.
type Contract struct {
	Position    Position
	Description string
	Subject     Subject
	// WrittenSubject is the table or file with its variables not yet filled.
	WrittenSubject string `json:"-"`
	// Source names a connection in assay.yaml.
	Source        string
	Strict        bool
	AllowWidening bool
	// Final reads a table that collapses rows as if it had merged them all.
	Final bool
	// Where narrows every expectation. It is absent or a scalar.
	Where       Node
	Incremental *Incremental
	Columns     []Column
	Expect      []Expectation
	// Vars fill ${name} in the contract's SQL, once the dialect is known.
	Vars Vars
}

// Subject is a table or, if File is set, a file.
type Subject struct {
	Table schema.Ref
	File  *schema.File
}

// String is the subject's name in results.
func (s Subject) String() string {
	if s.File != nil {
		return s.File.Path
	}
	return s.Table.String()
}

// Column is one entry of the column contract. What it leaves out is not checked.
type Column struct {
	Position    Position
	Name        string
	Description string
	// Type is parsed, but not yet resolved by any engine's vocabulary.
	Type          *schema.Type
	Nullable      *bool
	AllowWidening bool
	Advisory      bool
}

// Expectation is one entry of `expect`.
type Expectation struct {
	Position Position
	Name     string
	Advisory bool
	Where    Node
	// Fields holds all the entry's keys, among them its kind.
	Fields Fields
}

// CommonKeys may stand beside any expectation.
var CommonKeys = []string{"name", "description", "severity", "where"}

// Incremental names the column that tells new rows from old ones.
type Incremental struct {
	Column string
	// Lookback is how far before the last mark a run starts: a time, or for a number column that many units.
	Lookback      time.Duration
	LookbackUnits int64
}

// AsksNothing reports whether the contract only names its table.
func (c *Contract) AsksNothing() bool { return len(c.Columns) == 0 && len(c.Expect) == 0 }
