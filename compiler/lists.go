package compiler

import "slices"

func isSameText(a, b string) bool { return a == b }

func isSubset(some, all []string, equal func(a, b string) bool) bool {
	for _, a := range some {
		if !slices.ContainsFunc(all, func(b string) bool { return equal(a, b) }) {
			return false
		}
	}
	return true
}

// distinct keeps the first of each text.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
}
