package schema_test

import (
	"testing"

	"github.com/assay-sql/assay/schema"
)

func TestResolve(t *testing.T) {
	var tables []*schema.Table
	for _, name := range []string{"orders", "Orders", "ITEMS", "fct_a", "fct_b", "fct_*", "a.b", "MY TABLE"} {
		tables = append(tables, &schema.Table{Name: schema.Name{Table: name}})
	}
	for _, c := range []struct {
		folding   schema.Folding
		ref, want string
	}{
		{schema.FoldsLower, "Orders", "Orders;"}, {schema.FoldsLower, "ORDERS", "orders;"}, {schema.FoldsLower, "items", ""},
		{schema.FoldsUpper, "items", "ITEMS;"}, {schema.FoldsUpper, `"items"`, ""}, {schema.FoldsUpper, "my table", ""},
		{schema.CaseSensitive, "ORDERS", ""}, {schema.CaseBlind, "Items", "ITEMS;"},
		{schema.FoldsLower, "FCT_?", "fct_a;fct_b;fct_*;"}, {schema.FoldsLower, `"fct_*"`, "fct_*;"}, {schema.FoldsLower, `"a.b"`, "a.b;"},
	} {
		ref, err := schema.ParseRef(c.ref)
		got := ""
		for _, table := range c.folding.Resolve(ref, tables) {
			got += table.Name.Table + ";"
		}
		if err != nil || got != c.want {
			t.Errorf("%s with folding %d: got %q (%v), want %q", c.ref, c.folding, got, err, c.want)
		}
	}
}

func TestMalformedNames(t *testing.T) {
	for _, text := range []string{"", "a.", ".a", "a..b", `"a`, `""`, `a"b"`, "a.b.c.d", "*.t"} {
		if _, err := schema.ParseRef(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzParseRef(f *testing.F) {
	for _, seed := range []string{"a.b.c", `shop."a.""b"`, "`x`.fct_*", " a . b "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ref, err := schema.ParseRef(text)
		if err != nil {
			return
		}
		if again, err := schema.ParseRef(ref.String()); err != nil || again != ref {
			t.Errorf("%q prints as %q, which reads as %v (%v)", text, ref, again, err)
		}
		schema.CaseBlind.Matcher(ref.Table)(text)
	})
}
