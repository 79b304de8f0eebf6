package runner

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/plan"
)

var versionNumber = lazy.Regexp(`^\d+(\.\d+)*`)

// RequireVersion refuses a server that is older than the oldest one on which assay's answers hold. A version that
// does not start with a number is some vendor's own, and is let through.
func RequireVersion(engine, version, oldest string) error {
	number := versionNumber().FindString(version)
	if number == "" || slices.Compare(versionParts(number), versionParts(oldest)) >= 0 {
		return nil
	}
	return &plan.Fault{Kind: plan.SignIn, Message: fmt.Sprintf("the server is %s %s, and assay needs %s %s or later", engine, number, engine, oldest)}
}

func versionParts(number string) []int {
	var parts []int
	for text := range strings.SplitSeq(number, ".") {
		part, _ := strconv.Atoi(text) // too many digits give the largest int
		parts = append(parts, part)
	}
	return parts
}
