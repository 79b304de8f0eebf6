package printable

import (
	"encoding/json"
	"strings"
	"testing"
)

const controls = "\x00\t\n\r\x1b\x7f\u0085\u009b\u061c\u200f\u2028\u202e\u2066"

func TestText(t *testing.T) {
	want := `é→ \x00\t\n\r\x1b\u007f\u0085\u009b\u061c\u200f\u2028\u202e\u2066` + "\ufffd"
	if got := Text("é→ " + controls + "\x9b"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAWriterKeepsJSONWholeHoweverItIsCut(t *testing.T) {
	const value = "é😀\\" + controls
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	for cut := range encoded {
		var out strings.Builder
		w := &Writer{Raw: &out}
		for _, part := range [][]byte{encoded[:cut], encoded[cut:]} {
			if n, err := w.Write(part); err != nil || n != len(part) {
				t.Fatal(n, err)
			}
		}
		var got string
		if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got != value || strings.ContainsAny(out.String(), controls) {
			t.Errorf("cut at %d: %q, %v", cut, &out, err)
		}
	}
}

func TestSQL(t *testing.T) {
	for _, unchanged := range []string{
		"-- it's \"t\nSELECT 'a''b', \"c'\", `d\"`\nFROM \"t\"\nWHERE x = '--'\n  AND y = '\"'",
		"SELECT 'a\\'\nFROM t WHERE x = 'b\\'\n  AND y = ''",
		"SELECT 'it\\'s'\nFROM t WHERE x = 'b'\n  AND y = 'it\\'s'",
		"SELECT E'it''s\\'', 'a\\'\nFROM t WHERE x = $q$it's$q$\n  AND a$b$ = 'c'\n  AND a$b$ = 1",
	} {
		if got := SQL(unchanged); got != unchanged {
			t.Errorf("%q became %q", unchanged, got)
		}
	}
	for sql, want := range map[string]string{
		"SELECT \"a\x1b\"\nFROM \"t\n-- x\"":     `SELECT "a\x1b"` + "\n" + `FROM "t\n-- x"`,
		"SELECT `a\nb`, 'c\t\r\n', $$\n$$":       "SELECT `a\\nb`, " + `'c\t\r\n', $$\n$$`,
		"SELECT 'a\\''\n', \"b\\\"\"\n\"":        `SELECT 'a\''\n', "b\""\n"`,
		"SELECT 'it\\'s',\n'a\nb'":               `SELECT 'it\'s',` + "\n" + `'a\nb'`,
		"-- t\u202e\nSELECT \"--\", \"a\nb\", 1": `-- t\u202e` + "\n" + `SELECT "--", "a\nb", 1`,
	} {
		if got := SQL(sql); got != sqlNote+want {
			t.Errorf("%q became %q", sql, got)
		}
	}
}
