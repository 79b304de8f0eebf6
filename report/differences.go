package report

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/plan"
)

// differences returns a result's observed and expected values. Where both list every column, it keeps only the
// columns in which they differ.
func differences(result plan.Result) (observed, expected plan.Fields) {
	if len(result.Observed) != 1 || len(result.Expected) != 1 {
		return result.Observed, result.Expected
	}
	got, gotColumns := result.Observed[0].Value.(plan.Fields)
	want, wantColumns := result.Expected[0].Value.(plan.Fields)
	if !gotColumns || !wantColumns {
		return result.Observed, result.Expected
	}
	for _, column := range got {
		wanted := want.Get(column.Name)
		if wanted != nil && wanted.String() != column.Value.String() && strings.Contains(result.Reason, fmt.Sprintf("%q", column.Name)) {
			observed = append(observed, column)
			expected = expected.With(column.Name, wanted)
		}
	}
	if len(observed) == 0 && result.Status == plan.Pass {
		return result.Observed, result.Expected
	}
	return observed, expected
}
