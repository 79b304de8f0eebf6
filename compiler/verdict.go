package compiler

import (
	"errors"
	"fmt"

	"github.com/assay-sql/assay/plan"
)

// A check is written as if its measurements were at hand. One that is not ends the check early with errPending and
// joins the round's pending ones. The check runs again in the next round.
var errPending = errors.New("a measurement is pending")

// mismatch ends a check as a failure, because the table is not what the check presumes.
type mismatch string

func (m mismatch) Error() string { return string(m) }

func mismatchf(format string, args ...any) error { return mismatch(fmt.Sprintf(format, args...)) }

// skipped ends a check with no result.
type skipped string

func (s skipped) Error() string { return string(s) }

const needsData = skipped("it reads data, and only the columns were asked for")

// verdict is a check's judgement.
type verdict struct {
	passed bool
	// advisory lowers the result's severity.
	advisory  bool
	observed  plan.Fields
	reason    string
	failing   *failingRows
	baselines plan.BaselineNames
}
