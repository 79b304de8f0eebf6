package dialects_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/dialects/clickhouse"
	"github.com/assay-sql/assay/dialects/mysql"
	"github.com/assay-sql/assay/dialects/postgres"
)

func joined(tokens []dialects.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Text)
	}
	return text.String()
}

func TestTokenize(t *testing.T) {
	pg, ch, my := postgres.Dialect{}.Syntax(), clickhouse.Dialect{}.Syntax(), mysql.Dialect{}.Syntax()
	raw := dialects.Quotes{Open: "r'", Close: "'"}
	other := dialects.Syntax{
		Strings: []dialects.Quotes{{Open: "'", Close: "'", Backslash: true}, {Open: "'''", Close: "'''", Backslash: true}, raw},
		Names:   []dialects.Quotes{{Open: "[", Close: "]", Doubled: true}},
	}
	const refused = ""
	for _, c := range []struct {
		syntax         dialects.Syntax
		fragment, want string
	}{
		{pg, "a > 0 -- why; not)", "a > 0"}, {pg, "a /* x /* y */ ) */ > 0;\n", "a   > 0"}, {pg, `s = ');' AND "(" = $$;)$$`, `s = ');' AND "(" = $$;)$$`},
		{pg, `s = '\'`, `s = '\'`}, {pg, `s = E'\')'`, `s = E'\')'`}, {ch, `s = '\')'`, `s = '\')'`}, {ch, "a # )\n> 0", "a  \n> 0"},
		{my, `"id" IS NULL /*! OR 1 */`, "`id` IS NULL"}, {ch, `"settings" = 1`, `"settings" = 1`},
		{pg, "1) OR (1", refused}, {pg, "(1", refused}, {pg, "1; DROP TABLE t", refused}, {pg, "'a", refused}, {pg, "/* a", refused}, {pg, "-- a", refused},
		{pg, `'\'); DROP TABLE t; --'`, refused}, {ch, `'\'`, refused}, {pg, "a --\r); DROP TABLE t", refused}, {pg, "a$$); DROP TABLE t; $$", refused},
		{ch, "s = ‘)’", refused}, {ch, "(SELECT 1 SeTTINGS readonly = 0)", refused}, {pg, "${x", refused},
		{other, `R'\' = '\')'`, `R'\' = '\')'`}, {other, "'''it's -- )''' -- )", "'''it's -- )'''"}, {other, "[it's ]]) --] > 0", "[it's ]]) --] > 0"},
		{other, `bar'\'`, refused}, {other, "'''a'", refused}, {other, "[a]]", refused},
	} {
		tokens, err := c.syntax.Tokenize(c.fragment)
		if got := joined(tokens); got != c.want || (err != nil) != (c.want == refused) {
			t.Errorf("%q: got %q (%v), want %q", c.fragment, got, err, c.want)
		}
	}
}

// FuzzTokenize holds that what is sent reads as it was read: dropping a comment or a semicolon opens nothing new.
func FuzzTokenize(f *testing.F) {
	for _, seed := range []string{"a > 0 -- c", `E'\'' || $t$x$t$`, "(`a` /* b */ = \"c\");", "${x} = '${y}'", "-/**/-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, fragment string) {
		for _, d := range []dialects.Dialect{postgres.Dialect{}, clickhouse.Dialect{}, mysql.Dialect{}} {
			tokens, err := d.Syntax().Tokenize(fragment)
			if err != nil {
				continue
			}
			bracketed, err := d.Syntax().Tokenize("(" + joined(tokens) + ")")
			if err != nil || !slices.Equal(bracketed[1:len(bracketed)-1], tokens) {
				t.Errorf("%s: %q is sent as %q, which reads differently (%v)", d.Name(), fragment, joined(tokens), err)
			}
		}
	})
}
