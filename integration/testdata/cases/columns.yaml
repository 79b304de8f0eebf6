name: every portable type matches what the engine creates for it
tables:
  t(a boolean, b smallint, c integer, d bigint, e decimal(12,2), f real, g double, h string, i varchar(10), j binary, k date, l time, m timestamp, n timestamptz): []
contract:
  table: t
  strict: true
  columns:
    - {name: a, type: boolean}
    - {name: b, type: smallint}
    - {name: c, type: integer}
    - {name: d, type: BIGINT}
    - {name: e, type: "decimal(12, 2)"}
    - {name: f, type: real}
    - {name: g, type: double}
    - {name: h, type: string}
    - {name: i, type: varchar(10)}
    - {name: j, type: binary}
    - {name: k, type: date}
    - {name: l, type: time}
    - {name: m, type: timestamp}
    - {name: n, type: timestamptz}
want: {types_match: pass, no_unexpected_columns: pass}
---
name: uuid and json
tables: {"t(a uuid, b json)": []}
contract: {table: t, columns: [{name: a, type: uuid}, {name: b, type: json}]}
want: {types_match: pass}
---
name: arrays are compared by their elements
tables: {"t(a array<date>)": [], "u(a array<date>)": []}
contract:
  - {table: t, columns: [{name: a, type: array<date>}]}
  - {table: u, columns: [{name: a, type: array<string>}]}
want: {t/types_match: pass, u/types_match: fail}
---
name: aliases are equal and parameters left out match any
tables: {"t(p decimal(9,3), q decimal(9,3), s varchar(10))": [], "u(p decimal(9,3))": []}
contract:
  - {table: t, columns: [{name: p, type: "numeric(9,3)"}, {name: q, type: decimal}, {name: s, type: string}]}
  - {table: u, columns: [{name: p, type: "decimal(9,2)"}]}
want: {t/types_match: pass, u/types_match: fail}
---
name: a lost scale is no widening
tables: {"t(p decimal(12,0))": [], "u(p decimal(12,4))": [], "v(p double)": []}
contract:
  - {table: t, allow_widening: true, columns: [{name: p, type: "decimal(12,2)"}]}
  - {table: u, allow_widening: true, columns: [{name: p, type: "decimal(12,2)"}]}
  - {table: v, allow_widening: true, columns: [{name: p, type: bigint}]}
want: {t/types_match: fail, u/types_match: fail, v/types_match: fail}
---
name: widening needs its switch
tables: {"t(p decimal(14,2))": [], "u(p decimal(14,2))": [], "v(p decimal(14,2))": []}
contract:
  - {table: t, columns: [{name: p, type: "decimal(12,2)"}]}
  - {table: u, allow_widening: true, columns: [{name: p, type: "decimal(12,2)"}]}
  - {table: v, columns: [{name: p, type: "decimal(12,2)", allow_widening: true}]}
want: {t/types_match: "fail: allow_widening", u/types_match: "pass advisory: widened", v/types_match: pass advisory}
---
name: integers and floats widen
tables: {"t(i bigint, f double)": []}
contract: {table: t, allow_widening: true, columns: [{name: i, type: integer}, {name: f, type: real}]}
want: {types_match: "pass advisory: widened"}
---
name: an empty table fails only its row count
tables: {"t(id bigint not null, v string)": []}
contract:
  table: ${schema}.t
  columns: [{name: id, type: bigint, nullable: false}]
  expect:
    - primary_key: id
    - null_ratio: {column: v, max: 0}
    - range: {column: id, min: 1}
    - pattern: {column: v, regex: x}
    - row_count: {min: 1}
want: {row_count: fail rows=0, primary_key: pass null_rows=0 duplicate_keys=0 duplicate_rows=0}
---
name: a dropped NOT NULL fails though the data is clean
tables: {"t(id bigint)": [[1]]}
contract: {table: t, columns: [{name: id, nullable: false}], expect: [row_count: {min: 1}]}
want: {nullability_matches: fail, row_count: skip}
---
name: a column stricter than its contract is advisory and stops nothing
tables: {"t(id bigint not null)": [[1]]}
contract: {table: t, columns: [{name: id, nullable: true}], expect: [row_count: {min: 1}]}
want: {nullability_matches: fail advisory, row_count: pass rows=1}
---
name: one blocking finding makes the result blocking
tables: {"t(a bigint not null, b bigint)": []}
contract: {table: t, columns: [{name: a, nullable: true}, {name: b, nullable: false}]}
want: {nullability_matches: 'fail: "a" is NOT NULL'}
---
name: the first blocking failure stops the table and the next goes on
tables: {"t(id bigint, nam string)": [[1, a]], "u(id bigint)": [[1]]}
contract:
  - {table: t, strict: true, columns: [{name: id, type: string}, name, gone], expect: [primary_key: id]}
  - {table: u, expect: [primary_key: id]}
want:
  t/columns_present: 'fail missing=[name,gone]: did you mean "nam"'
  t/no_unexpected_columns: skip
  t/types_match: skip
  t/primary_key: skip
  u/primary_key: pass
---
name: keep going gives the others their verdicts
tables: {"t(id bigint, extra bigint)": [[1, 1], [1, null]]}
keep_going: true
contract:
  table: t
  strict: true
  columns: [{name: id, type: bigint}, {name: gone, type: string}]
  expect: [not_null: [gone, extra], primary_key: id, row_count: {max: 2}]
want:
  columns_present: fail missing=[gone]
  no_unexpected_columns: "fail: extra"
  not_null(gone): "fail: no column"
  not_null(extra): fail failing_rows=1 rows=2
  primary_key: fail duplicate_keys=1
---
name: an advisory column stops nothing
tables: {"t(id bigint)": [[1]]}
contract: {table: t, columns: [id, {name: gone, severity: advisory}], expect: [primary_key: id]}
want: {columns_present: fail advisory, primary_key: pass}
---
name: a missing table names the near miss
tables: {"orders(id bigint)": []}
keep_going: true
contract: {table: ordres, columns: [id], expect: [row_count: {min: 0}]}
want: {table_exists: 'fail: did you mean "orders"', columns_present: skip, row_count: skip}
---
name: a glob applies to each match and fails with none
tables: {"fct_a(id bigint)": [[1]], "fct_b(id bigint)": [[1], [1]], "fctx(id bigint)": [[null]]}
contract:
  - {table: "${schema}.fct_*", expect: [row_count: {max: 1}]}
  - {table: "dim_*", expect: [row_count: {max: 1}]}
only_columns: true
want: {fct_a/table_exists: pass, fct_b/table_exists: pass, row_count: skip, dim_*/table_exists: "fail: no table"}
---
name: quotes keep a part literal
tables: {'"a.b*"(id bigint)': [[1], [1]]}
contract: {table: '${schema}."a.b*"', expect: [primary_key: id]}
want: {primary_key: fail duplicate_keys=1}
---
name: awkward column names
tables:
  t("shipDate" integer, user integer, order integer, "geo.lat" integer, "名前" integer, "a b?" integer):
    - [null, null, null, null, null, null]
    - [1, 1, 1, 1, 1, 1]
contract: {table: t, expect: [not_null: [user, order, geo.lat, 名前, "a b?"]]}
want:
  not_null(user): fail failing_rows=1
  not_null(order): fail failing_rows=1
  not_null(geo.lat): fail failing_rows=1
  not_null(名前): fail failing_rows=1
  not_null(a b?): fail failing_rows=1
---
name: a name in mixed case is found by its exact spelling
tables: {'t("shipDate" integer)': [[null], [1]]}
contract: {table: t, expect: [not_null: shipDate, not_null: gone]}
want: {not_null(shipDate): fail failing_rows=1, not_null(gone): "fail: no column"}
---
name: a view is a table, and its data answers for NOT NULL
tables: {"t(id bigint)": [[1], [null]]}
setup: {all: [CREATE VIEW v AS SELECT id FROM t]}
keep_going: true
contract: {table: v, columns: [{name: id, type: bigint, nullable: false}], expect: [primary_key: id]}
want: {nullability_matches: fail, primary_key: fail null_rows=1 duplicate_keys=0}
---
name: two contracts on one table keep their names apart
tables: {"t(id bigint)": [[1]]}
contract:
  - {table: t, expect: [row_count: {min: 1}]}
  - {table: t, expect: [row_count: {min: 2}]}
want: {row_count: pass, row_count#2: fail rows=1}
