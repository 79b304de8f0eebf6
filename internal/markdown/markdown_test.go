package markdown

import "testing"

func TestProse(t *testing.T) {
	for text, want := range map[string]string{
		"values [new, paid] -> [new]":    "values [new, paid] -> [new]",
		"[see here](x) [x]: y @me a.com": "[see `here](x)` `[x]:` y `@me` `a.com`",
	} {
		if got := Prose(text); got != want {
			t.Errorf("%q gave %q, not %q", text, got, want)
		}
	}
}
