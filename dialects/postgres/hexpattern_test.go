package postgres

import (
	"encoding/hex"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"
	"unicode/utf8"
)

// TestHexClass tries the characters at and around each end of each range, and a spread of all the others.
func TestHexClass(t *testing.T) {
	for _, class := range []string{
		`\pL`, `\PL`, `\pC`, `\p{Cs}`, `\p{Han}`, `[\x20-\xFF]`, `[^@]`, `[^\x00-\x7F]`, `[aé€😀]`, `[\x7F-\x80\x{7FF}-\x{800}\x{FFFF}-\x{10000}]`,
		`[\x{D7FF}\x{10FFFF}]`, `[\x{DFFF}-\x{E000}]`, `[\x00À]`,
	} {
		re, err := syntax.Parse(class, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		var tried []rune
		for _, end := range re.Rune {
			tried = append(tried, end-1, end, end+1)
		}
		for r := rune(0); r <= utf8.MaxRune; r += 1 + r/500 {
			tried = append(tried, r)
		}
		// Go has no lookahead, so what is in one has to match the whole character.
		plain := strings.NewReplacer("(?=", "(?:", anyHexChar, "").Replace(hexClass(re.Rune))
		original, printed := regexp.MustCompile(class), regexp.MustCompile("^"+plain+"$")
		for _, r := range tried {
			if text := string(r); utf8.ValidRune(r) && original.MatchString(text) != printed.MatchString(hex.EncodeToString([]byte(text))) {
				t.Errorf("%s differs on %U", class, r)
			}
		}
	}
}
