package dialects

import (
	"errors"

	"github.com/assay-sql/assay/schema"
)

// Inspector finds out what a catalog query does not tell, with statements that read no row of a table.
type Inspector interface {
	// Unlisted names the tables that ref stands for, if they are in a place that the catalog query leaves out.
	Unlisted(ask Ask, ref schema.Ref) ([]schema.Name, error)
	// Describe brings a table's columns up to date, where the catalog keeps a view's as they once were. It returns an
	// error if the view no longer fits its tables. It asks nothing about an ordinary table.
	Describe(ask Ask, table *schema.Table) error
	// ConfirmRows returns an error if a query would miss rows and say nothing, as under a row policy or on a replica
	// that lags. It is not needed where the engine's own answer tells.
	ConfirmRows(ask Ask, read Read) error
}

// Ask sends a statement and returns its answer, with NULL as "". A run sends each statement once, and gives the same
// answer to all who ask again.
type Ask func(sql string) ([][]string, error)

// Read is a query that is about to be sent.
type Read struct {
	SQL string
	// Tables are those of the catalog that it reads.
	Tables []*schema.Table
	// HasSubqueries is true if a contract's own SQL in it may read other tables.
	HasSubqueries bool
}

var (
	// ErrDenied is wrapped by the error of an Ask that the login has no right to.
	ErrDenied = errors.New("denied")
	// ErrRejected is wrapped by the error of an Ask that the engine cannot make sense of.
	ErrRejected = errors.New("rejected")

	// ErrRowPolicy is the error for a table of which the login sees only a part.
	ErrRowPolicy = errors.New("a row policy applies to this login: exempt it, or add row_security=on to the URL to check only what it sees")
	// ErrBehind is wrapped by the error for a table that does not yet show all that was written to it.
	ErrBehind = errors.New("the latest writes may be missing")
)

// IsRefusal reports whether the engine would not answer an Ask, as opposed to being unable to for now.
func IsRefusal(err error) bool { return errors.Is(err, ErrDenied) || errors.Is(err, ErrRejected) }

// Unlisted finds nothing, since the catalog lists every table.
func (Standard) Unlisted(Ask, schema.Ref) ([]schema.Name, error) { return nil, nil }

// Describe trusts the catalog, which works a view's columns out anew, and shows none if it cannot.
func (Standard) Describe(_ Ask, table *schema.Table) error {
	if table.Kind == schema.Computed && len(table.Columns) == 0 {
		return errors.New("the catalog shows none of its columns: a table that it reads may have changed or be gone")
	}
	return nil
}

// ConfirmRows has nothing to ask.
func (Standard) ConfirmRows(Ask, Read) error { return nil }
