package contract

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestUnfoldedSQL(t *testing.T) {
	const two = "a -- é\nAND b"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("é: 1\nsql: a -- é\n  AND b\n")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"sql: >\n  a -- é\n  AND b\nnext: x y\n":                  two,
		"sql: >- # a -- remark\r\n  a -- é\r\n  AND b\r\n":        two,
		"\uFEFFsql: a -- é\n  AND b":                              two,
		"sql:\n  a -- é\n  AND b":                                 two,
		"{é: 1, sql: 'a -- é\n  AND b', next: x}":                 two,
		"sql: \" a -- é\n  AND b\"":                               two,
		"first: &shared !!str >\n  a -- é\n  AND b\nsql: *shared": two,
		utf16:                                two,
		"sql: |\n  a -- é\n  AND b":          two,
		"sql: \"a\\t-- '\\\\'\n  AND b\"":    "a\t-- '\\'\nAND b",
		"sql: \"a -- lo\\\n  ng\\\n  \\ é\"": "a -- long é",
		"sql: \"a -- é \\\n  AND b\"":        two,
		"sql: \"a\\x20--\\u0020é\n  AND b\"": two,
		"sql: a -- é\nnext: x y":             "a -- é",
		"sql: >\n  a\n  AND b":               "a AND b",
	} {
		var problems Problems
		documents := Documents("c.yaml", []byte(text), &problems)
		if len(problems) > 0 {
			t.Fatalf("%q: %v", text, problems)
		}
		if got := strings.TrimSpace(documents[0].AnyFields().Get("sql").UnfoldedSQL()); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
