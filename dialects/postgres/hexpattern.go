package postgres

import (
	"encoding/hex"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/assay-sql/assay/dialects"
)

const anyHexChar = "(?:[0-7].|[cd]...|e.....|f.......)"

// The server copies what is repeated, and would find \pL{1,100} too complex. It does not copy a lookahead, so a class
// longer than this goes into one.
const longestCopiedClass = 300

// hexFlavour prints a pattern for the hex digits of a text's UTF-8: [aé] becomes (?:61|c3a9).
var hexFlavour = sync.OnceValue(func() dialects.Flavour {
	f := flavour
	f.Class, f.AnyChar = hexClass, anyHexChar
	return f.WithLookarounds()
})

// hexClass relies on UTF-8 sorting as its characters do, which makes a range of characters a range of hex texts.
func hexClass(ranges []rune) string {
	var boundaries []string
	for pair := range slices.Chunk(ranges, 2) {
		boundaries = append(boundaries, boundary(pair[0]), boundary(pair[1]+1))
	}
	choices := hexChoices("", boundaries)
	if len(choices) == 0 {
		return "(?:x)" // no text holds a surrogate, and no hex holds an x
	}
	class := strings.Join(choices, "|")
	if len(class) > longestCopiedClass {
		return "(?:(?=" + class + ")" + anyHexChar + ")"
	}
	return "(?:" + class + ")"
}

// boundary is the shortest text that sorts after the hex of each character below r, and not after that of r.
func boundary(r rune) string {
	switch {
	case r == 0:
		return ""
	case r > unicode.MaxRune:
		return "g"
	case utf16.IsSurrogate(r) || utf16.IsSurrogate(r-1):
		return "ee"
	}
	below, own := hex.EncodeToString([]byte(string(r-1))), hex.EncodeToString([]byte(string(r)))
	shared := 0
	for below[shared] == own[shared] {
		shared++
	}
	return own[:shared+1]
}

// hexChoices lists the ways in which a character that starts with prefix can go on, if it is to be in the class.
func hexChoices(prefix string, boundaries []string) []string {
	next := "0123456789abcdef"
	if prefix == "" {
		next = "01234567cdef"
	}
	var rests []string
	digitsBefore := map[string]string{}
	for _, digit := range next {
		if rest, ok := hexRest(prefix+string(digit), boundaries); ok {
			if digitsBefore[rest] == "" {
				rests = append(rests, rest)
			}
			digitsBefore[rest] += string(digit)
		}
	}
	var choices []string
	for _, rest := range rests {
		digits := digitsBefore[rest]
		if len(digits) > 1 {
			digits = "[" + digits + "]"
		}
		choices = append(choices, digits+rest)
	}
	return choices
}

// hexRest is the pattern for the digits after prefix. It returns false if no character of the class starts so.
func hexRest(prefix string, boundaries []string) (string, bool) {
	passed := sort.Search(len(boundaries), func(i int) bool { return boundaries[i] > prefix })
	if passed == len(boundaries) || !strings.HasPrefix(boundaries[passed], prefix) {
		// No boundary parts the characters that start so: all of them are in the class, or none.
		return strings.Repeat(".", hexWidth(prefix[0])-len(prefix)), passed%2 == 1
	}
	choices := hexChoices(prefix, boundaries)
	if len(choices) == 1 {
		return choices[0], true
	}
	return "(?:" + strings.Join(choices, "|") + ")", len(choices) > 0
}

// hexWidth is how many digits a character has, which its first one tells.
func hexWidth(first byte) int {
	switch first {
	case 'c', 'd':
		return 4
	case 'e':
		return 6
	case 'f':
		return 8
	default:
		return 2
	}
}
