name: Snowflake's own types
setup:
  snowflake:
    - CREATE TABLE t (a INT, b NUMBER(10,2), c FLOAT4, d CHAR(3), e TIMESTAMP_LTZ(3), f VARIANT, g OBJECT, h ARRAY, i ARRAY(NUMBER(9,2)), j BINARY(16))
    - CREATE TABLE u (a NUMBER(9,0), e TIMESTAMP_LTZ, h ARRAY)
contract:
  - table: t
    strict: true
    columns:
      - {name: a, type: smallint}
      - {name: b, type: "NUMBER(10,2)"}
      - {name: c, type: double}
      - {name: d, type: varchar(3)}
      - {name: e, type: timestamp(3) with local time zone}
      - {name: f, type: json}
      - {name: g, type: object}
      - {name: h, type: array}
      - {name: i, type: "array<decimal(9,2)>"}
      - {name: j, type: varbinary(16)}
  - {table: u, columns: [{name: a, type: bigint}, {name: e, type: timestamptz}, {name: h, type: array<string>}]}
want:
  t/types_match: pass
  u/types_match: 'fail: "a" is NUMBER(9,0), not bigint; "e" is TIMESTAMP_LTZ(9), not timestamptz; "h" is ARRAY, not array<string>'
---
name: names fold as Snowflake folds them
setup:
  snowflake:
    - CREATE TABLE orders (id INT, "id" INT, "Total" INT)
    - INSERT INTO orders VALUES (1, NULL, 1)
    - CREATE TABLE "Orders" (id INT)
    - INSERT INTO "Orders" VALUES (1), (1)
keep_going: true
contract:
  - {table: orders, columns: [ID, Total, total], expect: [{not_null: ID, name: upper}, {not_null: id, name: lower}, {row_count: {max: 1}, name: folded}]}
  - {table: Orders, expect: [{primary_key: id, name: exact}]}
  - {table: '"orders"', columns: [id]}
want:
  orders/columns_present: "fail missing=[total]"
  upper: pass
  lower: fail failing_rows=1
  folded: pass rows=1
  exact: fail duplicate_keys=1
  '"orders"/table_exists': "fail: did you mean"
  columns_present: skip
---
# The stand-in enforces no key, but only a real account has the optimiser that would trust one.
name: a key that is declared RELY is not believed
setup:
  snowflake:
    - CREATE TABLE parent (id INT NOT NULL PRIMARY KEY RELY, code VARCHAR NOT NULL UNIQUE RELY)
    - CREATE TABLE child (parent_id INT NOT NULL REFERENCES parent (id) RELY)
    - INSERT INTO parent VALUES (1, 'a'), (1, 'a'), (2, 'b')
    - INSERT INTO child VALUES (1), (9)
contract:
  - table: parent
    expect:
      - primary_key: id
      - unique: [id, code]
      - aggregate: {function: count_distinct, column: id, min: 3}
      - aggregate: {function: count_distinct, column: code, min: 3}
  - {table: child, expect: [references: {columns: parent_id, table: parent, to: id}]}
want:
  primary_key: fail duplicate_keys=1 duplicate_rows=1
  unique(id, code): fail duplicate_keys=1
  aggregate(id): fail value=2
  aggregate(code): fail value=2
  references(parent_id): fail failing_rows=1 rows=2
---
name: keys follow Snowflake's collation and values do not
setup: {snowflake: ["CREATE TABLE t (s VARCHAR COLLATE 'en-ci')", "INSERT INTO t VALUES ('a'), ('A')"]}
contract:
  table: t
  expect:
    - primary_key: s
    - accepted_values: {column: s, values: [a]}
    - pattern: {column: s, regex: a}
    - aggregate: {function: count_distinct, column: s, min: 2}
want: {primary_key: fail duplicate_keys=1, accepted_values(s): fail failing_rows=1, pattern(s): fail failing_rows=1, aggregate(s): pass value=2}
---
name: Snowflake's three timestamps agree in UTC
setup:
  snowflake:
    - CREATE TABLE t (n TIMESTAMP_NTZ, l TIMESTAMP_LTZ, z TIMESTAMP_TZ, clock TIME)
    - INSERT INTO t VALUES ('2026-06-15 11:00:00', '2026-06-15 04:00:00-07:00', '2026-06-15 20:00:00+09:00', '23:59:59.999999')
contract:
  table: t
  expect:
    - freshness: {column: n, max_age: 1h}
    - freshness: {column: l, max_age: 1h}
    - freshness: {column: z, max_age: 1h}
    - range: {column: l, min: "2026-06-15 11:00:00", max: "2026-06-15 11:00:00"}
    - accepted_values: {column: z, values: ["2026-06-15 11:00:00"]}
    - expression: n = l AND n = z
    - aggregate: {function: max, column: clock, max: "23:59:59"}
want:
  freshness(n): pass age_seconds=3600
  freshness(l): pass age_seconds=3600
  freshness(z): pass age_seconds=3600
  aggregate(clock): fail value=23:59:59.999999
---
name: an integer has 38 digits on Snowflake
setup: {snowflake: [CREATE TABLE t (n INT), "INSERT INTO t VALUES (99999999999999999999999999999999999999), (1)"]}
contract:
  table: t
  expect:
    - range: {column: n, max: 99999999999999999999999999999999999998}
    - {range: {column: n, max: 1e40}, name: beyond}
    - aggregate: {function: max, column: n, max: 1}
want: {range(n): fail failing_rows=1, beyond: pass, aggregate(n): fail value=99999999999999999999999999999999999999}
---
name: a user's SQL in Snowflake's quotes and comments
setup: {snowflake: [CREATE TABLE t (s VARCHAR), 'INSERT INTO t VALUES ($$it''s);$$), (''b'')']}
contract:
  table: t
  expect:
    - {expression: "s = $$it's);$$", name: dollars}
    - {expression: "s = 'it\\'s);' // a comment (", name: backslash}
want: {dollars: fail failing_rows=1, backslash: fail failing_rows=1}
