package compiler

import (
	"fmt"
	"strconv"
	"strings"
)

// counted writes a count with the words that agree with it: counted(1, "row has", "rows have").
func counted(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
