package compiler

import (
	"strconv"
	"strings"

	"github.com/assay-sql/assay/plan"
)

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}

// numberOrText shows a setting as a number if it is one.
func numberOrText(text string) plan.Datum {
	if n, ok := plan.ParseNumber(text); ok {
		return plan.Number(plan.FormatNumber(n))
	}
	return plan.Text(text)
}
