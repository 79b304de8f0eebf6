package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay-sql/assay/schema"
)

func TestCompare(t *testing.T) {
	for fit, pairs := range map[schema.Fit][][2]string{
		schema.Matches: {
			{"numeric(9,3)", "DECIMAL(9, 3)"}, {"decimal", "decimal(9,3)"}, {"decimal(9)", "decimal(9,3)"}, {"string", "character varying(4)"},
			{"int8", "Nullable(Int64)"}, {"Int8", "tinyint"}, {"array<int>", "integer[]"}, {"array", "Array(String)"},
			{"timestamp(3) with time zone", "timestamptz(3)"}, {"struct(a int, b double precision)", "ROW(A integer, b double)"},
			{"struct<a: map<string, int>>", `STRUCT("a" MAP(VARCHAR, INTEGER))`}, {"tuple(double precision)", "Tuple(x Float64)"},
			{"mood", "MOOD"}, {"bigint unsigned", "UInt64"}, {"jsonb", "json"}, {"json[]", "array<jsonb>"},
		},
		schema.Widened: {
			{"integer", "bigint"}, {"uinteger", "bigint"}, {"varchar(10)", "varchar(20)"}, {"varchar(10)", "text"}, {"real", "double"},
			{"decimal(12,2)", "decimal(14,2)"}, {"decimal(12,2)", "decimal(14,4)"}, {"decimal(12,2)", "numeric"}, {"bigint", "decimal(19,0)"},
			{"integer", "double"}, {"decimal(4,0)", "smallint"}, {"array<int>", "array<bigint>"}, {"timestamp(3)", "timestamp(6)"},
		},
		schema.Differs: {
			{"bigint", "integer"}, {"integer", "uinteger"}, {"uinteger", "integer"}, {"decimal(12,2)", "decimal(12,4)"}, {"decimal(12,2)", "decimal(12,0)"},
			{"bigint", "double"}, {"integer", "real"}, {"bigint", "decimal(18,0)"}, {"decimal(9,2)", "double"}, {"double", "real"}, {"double", "numeric"},
			{"timestamp", "timestamptz"}, {"date", "timestamp"}, {"varchar(20)", "varchar(10)"}, {"string", "char(3)"}, {"decimal", "bigint"},
			{"array<int>", "array<string>"}, {"array<int>", "array"}, {"struct(a int)", "struct(b int)"}, {"struct(a int)", "struct(a int, b int)"},
			{"enum('a')", "enum('a', 'b')"}, {"mood", "text"},
		},
	} {
		for _, pair := range pairs {
			if got := schema.Compare(schema.Portable(pair[0]), schema.Portable(pair[1])); got != fit {
				t.Errorf("%s against %s: fit %d, want %d", pair[0], pair[1], got, fit)
			}
		}
	}
}

func TestMalformedTypes(t *testing.T) {
	for _, text := range []string{
		"", "decimal(", "decimal(1,", "decimal(2,3)", "decimal(0)", "decimal(a)", "decimal(1,1,1)", "varchar(0)", "varchar(x)", "array<>", "array<int, int>",
		"int[", "map<int>", "date(1)", "int)", "int; drop", "array<varchar(-1)>", "int" + strings.Repeat("[]", 99),
		strings.Repeat("array<", 99) + "int" + strings.Repeat(">", 99),
	} {
		parsed, err := schema.ParseType(text)
		if err == nil && parsed.Validate() == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzParseType(f *testing.F) {
	for _, seed := range []string{"decimal(12,2)", "Map(String, Array(Nullable(Int8)))", `struct("a b" int[3])`, "Enum8('a' = 1)", "time(3) with time zone"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := schema.ParseType(text)
		if err != nil || parsed.Validate() != nil {
			return
		}
		resolved := schema.Vocabulary(nil).Resolve(parsed)
		if again := schema.Portable(parsed.Raw); schema.Compare(resolved, again) != schema.Matches {
			t.Errorf("%q does not match its own spelling %q", text, parsed.Raw)
		}
		schema.Compare(resolved, schema.Portable("decimal(38,2)"))
	})
}

func ExampleCompare() {
	fmt.Println(schema.Compare(schema.Portable("integer"), schema.Portable("Int64")) == schema.Widened)
	// Output: true
}
