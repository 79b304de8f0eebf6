package snowflake_test

import (
	"regexp/syntax"
	"strings"
	"testing"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/dialects/snowflake"
	"github.com/assay-sql/assay/schema"
)

var dialect snowflake.Dialect

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		catalog                   string
		matches, widened, differs []string
	}{
		{"NUMBER(38,0)", []string{"bigint", "INT", "smallint", "byteint", "Int64", "number", "decimal(38,0)"}, []string{"decimal(9,0)"}, []string{"double", "decimal(9,2)"}},
		{"NUMBER(12,2)", []string{"numeric(12,2)", "decimal"}, []string{"decimal(10,2)"}, []string{"bigint", "decimal(12,0)", "decfloat"}},
		{"FLOAT", []string{"real", "double", "float4", "double precision"}, nil, []string{"bigint", "decimal"}},
		{"VARCHAR(3)", []string{"string", "text", "char(3)", "nvarchar2(3)"}, []string{"varchar(2)"}, []string{"varchar(4)", "binary", "uuid"}},
		{"VARCHAR(134217728)", []string{"varchar", "string"}, []string{"varchar(10)"}, []string{"json"}},
		{"BINARY(16)", []string{"binary", "varbinary(16)"}, []string{"binary(8)"}, []string{"string"}},
		{"TIMESTAMP_NTZ(9)", []string{"timestamp", "datetime", "timestampntz", "timestamp_ntz(9)"}, []string{"timestamp(6)"}, []string{"timestamptz", "timestamp_ltz", "date"}},
		{"TIMESTAMP_TZ(9)", []string{"timestamptz", "timestamp with time zone"}, []string{"timestamp_tz(3)"}, []string{"timestamp", "timestamp_ltz"}},
		{"TIMESTAMP_LTZ(9)", []string{"timestamp_ltz", "timestamp with local time zone"}, nil, []string{"timestamp", "timestamptz"}},
		{"VARIANT", []string{"json", "variant"}, nil, []string{"object", "string"}},
		{"ARRAY", []string{"array"}, nil, []string{"array<string>"}},
		{"ARRAY(NUMBER(38,0))", []string{"array", "array<integer>", "ARRAY(NUMBER)"}, nil, []string{"array<string>"}},
		{"OBJECT", []string{"object"}, nil, []string{"object(a integer)", "json"}},
		{"GEOGRAPHY", []string{"geography"}, nil, []string{"geometry"}},
	} {
		for want, spellings := range map[schema.Fit][]string{schema.Matches: c.matches, schema.Widened: c.widened, schema.Differs: c.differs} {
			for _, spelling := range spellings {
				expected, err := schema.ParseType(spelling)
				if got := schema.Compare(dialect.Types().Resolve(expected), dialect.Types().Read(c.catalog)); err != nil || got != want {
					t.Errorf("%s against %s: want the fit %d, got %d, %v", spelling, c.catalog, want, got, err)
				}
			}
		}
	}
}

func TestString(t *testing.T) {
	for text, want := range map[string]string{`it's \d\`: `'it''s \\d\\'`, "\x0012": `'\x0012'`, `\0`: `'\\0'`, "a\r\n$$": `'a\r\n$$'`} {
		if got := dialect.String(text); got != want {
			t.Errorf("%q: want %s, got %s", text, want, got)
		}
	}
}

func TestMatches(t *testing.T) {
	for pattern, want := range map[string]string{
		``:             `REGEXP_LIKE(s, '.*((.{0})).*', 's')`,
		`(?i)(?:ab)+?`: `REGEXP_LIKE(s, '.*(([Aa][Bb])+).*', 's')`,
		`\Aa.\z`:       `REGEXP_LIKE(s, '.*(^a[^\\n]$).*', 's')`,
		`(?m)^a$`:      `REGEXP_LIKE(s, '.*(^a$).*', 'sm')`,
		`^a(?m:$)`:     ``,
		`(?m)^[^\s\S]`: ``,
	} {
		re, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := dialect.Matches("s", re); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: want %s, got %s, %v", pattern, want, got, err)
		}
	}
}

func TestCatalogQueryReadsTheNamedDatabase(t *testing.T) {
	for catalog, want := range map[schema.Part]string{{Text: "dw"}: `"DW"`, {Text: "dw", Quoted: true}: `"dw"`, {Text: `a"b`, Quoted: true}: `"a""b"`} {
		sql, err := dialect.CatalogQuery(dialects.Lookup{Catalog: catalog, Schema: schema.Part{Text: "shop"}, Tables: []schema.Part{{Text: "t"}}})
		views := strings.Count(sql, "INFORMATION_SCHEMA")
		for _, each := range []string{"FROM " + want + ".INFORMATION_SCHEMA.", "_schema IN ('SHOP', 'shop')", "_name IN ('T', 't')"} {
			if err != nil || views == 0 || strings.Count(sql, each) != views {
				t.Errorf("want %s for each view, got %v\n%s", each, err, dialects.Layout(sql))
			}
		}
	}
}
