package dialects

import (
	"errors"

	"github.com/assay-sql/assay/schema"
)

// Ask lets a dialect read the catalog, and find out what that does not tell. It sends a statement that reads no row of a
// table, and returns its answer, with NULL as "". A run sends each statement once, and gives the same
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
