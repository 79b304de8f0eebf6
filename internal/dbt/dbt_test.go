package dbt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/dbt"
	"github.com/assay-sql/assay/internal/draft"
)

func TestConvert(t *testing.T) {
	column := func(keys string) string { return "models: [{name: m, columns: [{name: c, " + keys + "}]}]" }
	for properties, want := range map[string]string{
		column("tests: [{test_name: unique, name: one_each, config: {severity: warn}}]"):       "unique: c\n    name: one_each\n    severity: advisory",
		column("tests: [not_null: {severity: warn, warn_if: '>= 5'}]"):                         "tolerance: 4\n    severity: advisory",
		column("tests: [dbt_utils.accepted_range: {min_value: 0, inclusive: no}]"):             "above: 0",
		column("tests: [dbt_utils.accepted_range: {arguments: {min_value: 0}, max_value: 9}]"): "stands beside arguments",
		column("tests: [dbt_utils.not_accepted_values: {values: [null]}]"):                     "no values but NULL",
		column("test: [unique]"): `did you mean "tests"`,
		"sources: [{name: s, database: raw, tables: [{name: t, columns: [{name: c}]}]}]":                                                       "table: raw.s.t",
		"models: [{name: m, columns: [{name: a}], versions: [{v: 1, config: {schema: old, contract: {enforced: yes}}}]}]":                      "_old.m_v1\nstrict: true",
		column("tests: [not_null: {error_if: '< 5'}]"):                                                                                         "is not a limit on failing rows",
		column("tests: [unique: {error_if: '> 5'}]"):                                                                                           "counts groups",
		column("tests: [unique: {config: {fail_calc: sum(n_records)}}]"):                                                                       "fail_calc has no equivalent",
		column("tests: [unique: {config: {enabled: false}}]"):                                                                                  "- {name: c}\n$",
		column("tests: [accepted_values: {values: [1, 2], quote: false}]"):                                                                     "values: [1, 2]",
		column("tests: [accepted_values: {values: [current_date], quote: false}]"):                                                             "is SQL",
		column(`tests: [accepted_values: {values: "{{ var('v') }}"}]`):                                                                         "uses Jinja",
		column(`tests: [relationships: {to: "ref('pkg', 'p', v=2)", field: id}]`):                                                              "table: p_v2, to: id",
		column(`tests: [dbt_utils.relationships_where: {to: ref('p'), field: id, from_condition: a, where: b}]`):                               "where: (b) AND (a)",
		column(`tests: [dbt_utils.relationships_where: {to: ref('p'), field: id, to_condition: a}]`):                                           `"to_condition" has no equivalent`,
		column(`tests: [dbt_utils.accepted_range: {min_value: "'2026-01-01'"}]`):                                                               "min: 2026-01-01",
		column(`tests: [dbt_utils.not_null_proportion: {at_least: 0.5, at_most: 0.9}]`):                                                        "unit: percent, min: 10, max: 50",
		column(`constraints: [{type: foreign_key, expression: s.p (id)}]`):                                                                     "table: s.p, to: id",
		column(`constraints: [{type: foreign_key, to: ref('p'), to_columns: [k]}]`):                                                            "table: p, to: k",
		column(`constraints: [{type: custom, expression: masked}]`):                                                                            "not converted: m: constraint custom",
		column(`data_type: "{{ dbt.type_int() }}"`):                                                                                            "not converted: m: data_type(c)",
		"models: [{name: m, config: {schema: mart}, columns: [{name: c}]}]":                                                                    "table: ${target_schema}_mart.m",
		"models: [{name: m, columns: [{name: a}, {name: b}], versions: [{v: 1}, {v: 2, columns: [{include: all, exclude: [a]}, {name: z}]}]}]": "table: m_v2\ncolumns:\n  - {name: b}\n  - {name: z}",
		`sources: [{name: s, schema: "{{ env_var('RAW') }}", tables: [{name: t, columns: [{name: c}]}]}]`:                                      "table: ${RAW}.t",
		"sources: [{name: s, tables: [{name: t, columns: [{name: c}], freshness: {warn_after: {count: 1, period: day}}}]}]":                    "it has no loaded_at_field",
	} {
		path := filepath.Join(t.TempDir(), "schema.yml")
		if err := os.WriteFile(path, []byte(properties), 0o600); err != nil {
			t.Fatal(err)
		}
		var problems contract.Problems
		contracts, _ := dbt.Convert([]string{path}, "", &problems)
		draft.Validate(contracts, &problems)
		text, err := draft.Marshal(".", contracts...)
		if err != nil || len(problems) > 0 || !strings.Contains(string(text)+"$", want) {
			t.Errorf("%s\ngave %v %v\n%s\nwithout %s", properties, err, problems, text, want)
		}
	}
}
