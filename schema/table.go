// Package schema is the engine-neutral model of tables, columns and types, with the rules for matching names
// and for widening types.
package schema

// Table is what a catalog, or a file's own header, says about a table.
type Table struct {
	Name Name
	Kind TableKind
	// Engine is the catalog's own word for how the table is kept, such as VIEW. Only its dialect reads it.
	Engine string
	// Derived is true if values are worked out when they are read, as a view's are. They may then change with the clock
	// or with another table.
	Derived bool
	Columns []Column
	// Types holds the spellings that have a second meaning on this table, since its format has types of its own.
	Types Vocabulary
	// Keys are the column sets whose uniqueness the engine really enforces.
	Keys [][]string
	// EstimatedRows may be stale, so it only ever chooses between strategies. Zero means empty or unknown.
	EstimatedRows int64
	// MayHideColumns is true if the catalog shows only the columns that this login is granted, and those may not be all.
	MayHideColumns bool
	// GrantsUnknown is true if the catalog cannot tell that. Whether the engine allows SELECT * then does.
	GrantsUnknown bool
	// Staged is set for a file.
	Staged *Staged
}

// TableKind says how a table's rows come to be.
type TableKind int

// The kinds of table.
const (
	// Stored rows are read as they lie.
	Stored TableKind = iota
	// Computed rows come from a view or another server, so reading a few may cost as much as reading all.
	Computed
	// Collapsing rows are stored, but the engine merges those with one key in the background.
	Collapsing
)

// Column is one column of a Table.
type Column struct {
	Name string
	// Type is the declared type, which a contract's type is compared with.
	Type Type
	// Holds is the type of the values. It differs from Type for a domain or a named enum.
	Holds       Type
	Nullability Nullability
	// Collation is "" if texts are sure to be compared by their bytes, and UnknownCollation if the catalog does not say.
	Collation string
	// Written is set for a column of a text file.
	Written *Written
}

// UnknownCollation is a Column's Collation where its name is not known.
const UnknownCollation = "collated"

// Nullability is what a catalog declares about NULLs in a column.
type Nullability int

// The declarations about NULLs.
const (
	// Undeclarable is for files and views, where nothing can be declared and the data must answer.
	Undeclarable Nullability = iota
	Nullable
	// NotNull is declared, but the engine may not hold the data to it.
	NotNull
	// NeverNull is declared and enforced.
	NeverNull
)

// ColumnNames lists the columns in their stored order.
func (t *Table) ColumnNames() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Resolve gives a contract's type the meaning that best fits a column's: the engine's, or the table's own.
func (t *Table) Resolve(engine Vocabulary, written, actual Type) Type {
	usual := engine.Resolve(written)
	if t.Types == nil {
		return usual
	}
	if own := t.Types.Resolve(written); Compare(own, actual) > Compare(usual, actual) {
		return own
	}
	return usual
}
