// Package suggest finds what a misspelt word was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that word most resembles, if one is close enough to be a slip.
func Nearest(word string, candidates []string) (string, bool) {
	length := utf8.RuneCountInString(word)
	best := ""
	bestDistance := min(length/2, 2+length/10) + 1
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best, best != ""
}

// IsSlip is stricter than Nearest, for where a likeness is refused: it allows one edit, or letters out of order.
func IsSlip(word, meant string) bool {
	word, meant = strings.ToLower(word), strings.ToLower(meant)
	return levenshtein.ComputeDistance(word, meant) <= 1 ||
		slices.Equal(slices.Sorted(slices.Values([]rune(word))), slices.Sorted(slices.Values([]rune(meant))))
}

// Hint returns ` (did you mean "x"?)`, or nothing when no candidate is close.
func Hint(word string, candidates []string) string {
	if nearest, ok := Nearest(word, candidates); ok {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}
