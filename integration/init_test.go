package integration

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/scaffold"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

const mysqlTypes = `tinyint(1); mediumint unsigned; bigint unsigned; int(5) zerofill; bit(7); year; float; decimal(65,30); char(3); binary(4);
	varbinary(9); tinytext; longtext; mediumblob; enum('a','it''s','b,c'); set('x','y'); datetime(3); timestamp(6); time(2); json; point`

// ownTypes lists, apart by semicolons, types that only some engines have.
var ownTypes = map[string]string{
	"duckdb": `HUGEINT; UHUGEINT; UTINYINT; BIT; INTERVAL; TIMETZ; TIMESTAMP_NS; TIMESTAMP_S; BIGNUM; INTEGER[3]; VARCHAR[][]; ENUM('a', 'it''s'); ENUM('b\');
		MAP(VARCHAR, DECIMAL(9,2)[]); STRUCT(a INT, "b ""c" DATE, "with" TEXT); UNION(n INT, s TEXT); VARCHAR COLLATE NOCASE`,
	"postgres": `numeric; numeric(5); char(3); "char"; name; oid; money; bit(3); bit varying(5); inet; macaddr; xml; jsonb; tsvector; point; int4range;
		interval; interval day to second(3); time(2) with time zone; timestamp(0); timestamptz(3)[]; varchar(5)[]; integer[][]; serial; mood; mood[]; "Odd Domain"`,
	"clickhouse": `Int8; UInt64; Int256; Decimal256(10); FixedString(4); Date32; DateTime('Asia/Tokyo'); DateTime64(3, 'UTC'); IPv4; IPv6; Point; Dynamic;
		LowCardinality(Nullable(String)); Array(Nullable(Int8)); Enum8('a' = -1, 'it\'s' = 2); Map(String, Array(UInt8)); Tuple(a Int8, b String);
		Tuple(Int8, String); Nested(x Int8, y String); Variant(String, UInt8); JSON; JSON(max_dynamic_paths = 8);
		SimpleAggregateFunction(max, Nullable(Int32)); AggregateFunction(quantiles(0.5, 0.9), UInt64); AggregateFunction(uniq, String)`,
	"mysql":     mysqlTypes,
	"mariadb":   mysqlTypes + "; inet6; uuid",
	"trino":     `tinyint; char(3); timestamp(9); timestamp(3) with time zone; time(3) with time zone; ipaddress; map(varchar, integer); row(a integer, "b c" date)`,
	"snowflake": `NUMBER(10,2); VARIANT; TIMESTAMP_NTZ(3)`,
}

// initAndCheck drafts contracts for every table, and runs them as they are printed.
func initAndCheck(t *testing.T, box *harness.Sandbox, profile bool, tables int) string {
	t.Helper()
	var drafted []*scaffold.Table
	var contracts []*draft.Contract
	everything := contract.Subject{Table: schema.Ref{Schema: schema.Part{Text: box.Schema}, Table: schema.Part{Text: "*"}}}
	if box.Engine.Embedded {
		everything.Table.Schema = schema.Part{}
	}
	for _, found := range runner.Describe(t.Context(), box.Source, []contract.Subject{everything}, runner.Options{}) {
		if found.Table == nil {
			t.Fatalf("no table was found: %v", found.Fault)
		}
		table := scaffold.New(box.Source, draft.Subject{Table: found.Subject.Table}, found, true)
		drafted, contracts = append(drafted, table), append(contracts, table.Contract)
	}
	if profile {
		for _, failed := range scaffold.Profile(t.Context(), drafted, 10, runner.Options{}) {
			t.Error(describe(failed.Results[0]))
		}
	}
	text, err := draft.Marshal(".", contracts...)
	must(t, err)
	report := check(t, box, string(text), assay.Options{})
	for _, table := range report.Tables {
		for _, result := range table.Results {
			if result.Status != plan.Pass || result.Severity != plan.Blocking {
				t.Errorf("%s\n%s", describe(result), text)
			}
		}
	}
	if len(report.Tables) != tables {
		t.Errorf("%d tables were checked, not %d:\n%s", len(report.Tables), tables, text)
	}
	return string(text)
}

func TestInitPassesForEveryType(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		portable := harness.Table{Name: `"Odd Name"`}
		for i, name := range strings.Fields("boolean smallint integer bigint decimal(12,2) real double string varchar(9) binary date time timestamp timestamptz uuid json array<integer>") {
			_, err := engine.Spelling.TypeName(name)
			if _, lacks := errors.AsType[harness.Unsupported](err); !lacks {
				portable.Columns = append(portable.Columns, harness.Column{Name: fmt.Sprintf(`"No: %d, #"`, i), Type: name, NotNull: i%2 == 0})
			}
		}
		must(t, box.Create(t.Context(), portable))
		if engine.Name == "postgres" {
			must(t, box.Run(t.Context(), "CREATE TYPE mood AS ENUM ('ok')", `CREATE DOMAIN "Odd Domain" AS integer`))
		}
		columns := []string{"id integer"}
		for i, own := range strings.FieldsFunc(ownTypes[engine.Name], func(r rune) bool { return r == ';' }) {
			columns = append(columns, fmt.Sprintf("c%d %s", i, strings.TrimSpace(own)))
		}
		must(t, box.Run(t.Context(), "CREATE TABLE "+box.TableName("own")+" ("+strings.Join(columns, ", ")+") "+engine.Spelling.TableSuffix))
		text := initAndCheck(t, box, true, 2)
		// These have settings or functions as parameters, or a backslash that engines read differently.
		if untyped := strings.Count(text, "cannot spell"); untyped > map[string]int{"clickhouse": 2, "duckdb": 1}[engine.Name] {
			t.Errorf("%d columns were left without a type:\n%s", untyped, text)
		}
	})
}

func TestInitProposesWhatHolds(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		table := harness.Table{Name: "lines_", Columns: []harness.Column{
			{Name: "basket", Type: "integer"}, {Name: "item", Type: "integer"}, {Name: "state", Type: "varchar(9)"}, {Name: "person", Type: "string"},
		}}
		for i := range 60 {
			row := []*string{new(strconv.Itoa(i / 3)), new(strconv.Itoa(i % 3)), new([]string{"new", "NEW", "", "it's"}[i%4]), new(fmt.Sprint("secret", i%30))}
			if i == 0 {
				row[3] = nil
			}
			table.Rows = append(table.Rows, row)
		}
		must(t, box.Create(t.Context(), table))
		text := strings.ToLower(initAndCheck(t, box, true, 1))
		for _, want := range []string{"primary_key: [basket, item]", "not_null: state\n", `values: ["", new, it's, new]`} {
			if !strings.Contains(text, want) || strings.Contains(text, "secret") {
				t.Errorf("want %s and no person in\n%s", want, text)
			}
		}
	})
}

func TestInitWritesEnforcedKeys(t *testing.T) {
	onEachEngine(t, func(t *testing.T, engine *harness.Engine) {
		if !slices.Contains([]string{"duckdb", "postgres", "mysql", "mariadb"}, engine.Name) {
			t.Skip("this engine enforces no key")
		}
		box := newSandbox(t, engine)
		must(t, box.Run(t.Context(), "CREATE TABLE k (code integer UNIQUE, a integer, b integer, PRIMARY KEY (a, b))", "CREATE VIEW v AS SELECT * FROM k"))
		// Under unique_checks = 0, MySQL and MariaDB enforce only the primary key.
		unique := map[string]int{"duckdb": 1, "postgres": 1}[engine.Name]
		if text := initAndCheck(t, box, false, 2); strings.Count(text, "primary_key: [a, b]") != 1 || strings.Count(text, "unique: code") != unique {
			t.Errorf("the keys are not those of the table alone:\n%s", text)
		}
	})
}
