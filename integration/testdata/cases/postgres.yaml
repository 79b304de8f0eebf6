name: a table in another schema is another table
setup:
  postgres: [DROP SCHEMA IF EXISTS assay_stage CASCADE, CREATE SCHEMA assay_stage, "CREATE TABLE assay_stage.t (id text, note text)"]
  duckdb: [CREATE SCHEMA stage, "CREATE TABLE stage.t (id text, note text)"]
  clickhouse: [CREATE DATABASE IF NOT EXISTS assay_stage, "CREATE OR REPLACE TABLE assay_stage.t (id String, note String) ENGINE = Memory"]
tables: {"t(id bigint)": []}
contract: [{table: "${schema}.t", strict: true, columns: [{name: id, type: bigint}]}, {table: t, strict: true, columns: [id]}]
want: {no_unexpected_columns: pass, types_match: pass}
---
name: PostgreSQL's own types
setup:
  postgres:
    - CREATE TYPE mood AS ENUM ('ok', 'sad')
    - CREATE DOMAIN price AS numeric(9,2)
    - CREATE TABLE t (m mood, p price, j jsonb, a int4[], s text, v varchar(20), at timestamp, c char(3), n numeric)
    - INSERT INTO t (m, p, c, n) VALUES ('sad', -1, 'a', 'NaN')
    - CREATE MATERIALIZED VIEW u AS SELECT * FROM t
contract:
  - table: t
    columns:
      - {name: m, type: mood}
      - {name: p, type: price}
      - {name: j, type: jsonb}
      - {name: a, type: "integer[]"}
      - {name: s, type: text}
      - {name: v, type: character varying(20)}
      - {name: at, type: timestamp(6) without time zone}
    expect:
      - accepted_values: {column: m, values: [ok, never_a_member]}
      - range: {column: p, min: 0}
      - length: {column: c, max: 1}
      - range: {column: n, min: 0}
  - {table: u, columns: [{name: j, type: json}, {name: v, type: varchar(10)}, {name: at, type: timestamptz}]}
want:
  accepted_values(m): fail failing_rows=1
  range(p): fail failing_rows=1
  range(n): fail failing_rows=1
  u/types_match: 'fail: "v" is character varying(20), wider than varchar(10) (allow_widening would accept that); "at" is'
---
name: text is varchar, and json is jsonb
setup:
  postgres:
    - CREATE TABLE t (a text, b varchar, c varchar(20), d json, e jsonb, f text[], g varchar(20)[], h json[], i jsonb[])
    - CREATE TABLE u (a text, b varchar(20), c varchar(20)[], d name, e char(3), f json, g text)
contract:
  - table: t
    columns:
      - {name: a, type: varchar}
      - {name: b, type: text}
      - {name: c, type: text}
      - {name: d, type: jsonb}
      - {name: e, type: json}
      - {name: f, type: "character varying[]"}
      - {name: g, type: array<text>}
      - {name: h, type: "jsonb[]"}
      - {name: i, type: array<json>}
  - table: u
    columns:
      - {name: a, type: varchar(20)}
      - {name: b, type: varchar(30)}
      - {name: c, type: text}
      - {name: e, type: text}
      - {name: f, type: text}
      - {name: g, type: jsonb}
      - {name: d, type: text}
want:
  t/types_match: pass
  u/types_match: >-
    fail: "a" is text, wider than varchar(20) (allow_widening would accept that); "b" is character varying(20), not varchar(30);
    "c" is character varying(20)[], not text; "e" is character(3), not text; "f" is json, not text; "g" is text, not jsonb; "d" is name
---
name: citext is a string, but not text
setup: {postgres: [CREATE EXTENSION IF NOT EXISTS citext SCHEMA pg_catalog, CREATE TABLE t (s citext), CREATE TABLE u (s citext)]}
contract: [{table: t, columns: [{name: s, type: string}]}, {table: u, columns: [{name: s, type: text}]}]
want: {t/types_match: pass, u/types_match: 'fail: "s" is citext'}
---
name: names fold as PostgreSQL folds them
setup: {postgres: ['CREATE TABLE orders (id int, "Total" int)']}
keep_going: true
contract: [{table: ORDERS, columns: [ID, Total, total]}, {table: '"Orders"', columns: [id]}]
want: {orders/columns_present: "fail missing=[total]", '"orders"/table_exists': "fail: did you mean", columns_present: skip}
---
name: only a whole and enforced index proves a key
setup:
  postgres:
    - CREATE TABLE t (a int, b int, c int, d int, s text)
    - CREATE UNIQUE INDEX ON t (a, b) INCLUDE (c)
    - CREATE UNIQUE INDEX ON t (c) WHERE c > 100
    - CREATE UNIQUE INDEX ON t (d, (a + b))
    - CREATE INDEX ON t (s)
    - INSERT INTO t VALUES (1, 1, 1, 1, 'x'), (1, 2, 1, 1, 'x'), (5, 1, 2, 2, 'y')
    - CREATE TABLE parent (id int PRIMARY KEY)
    - CREATE TABLE child () INHERITS (parent)
    - INSERT INTO parent VALUES (1)
    - INSERT INTO child VALUES (1)
contract:
  - {table: t, expect: [unique: a, unique: b, unique: c, unique: d, unique: s, unique: [b, a]]}
  - {table: parent, expect: [primary_key: id]}
want: {unique(a): fail, unique(b): fail, unique(c): fail, unique(d): fail, unique(s): fail, primary_key: fail duplicate_keys=1}
---
name: a unique index still lets NULLs in
setup:
  postgres: &nullable_unique [CREATE TABLE t (id int UNIQUE), "INSERT INTO t VALUES (1), (NULL), (NULL)"]
  duckdb: *nullable_unique
contract: {table: t, expect: [primary_key: id, unique: id]}
want: {primary_key: fail null_rows=2 duplicate_keys=0}
---
name: keys follow a collation and accepted values do not
setup:
  postgres:
    - |
      DO $$ BEGIN
        CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        CREATE TABLE t (s text COLLATE blind);
        CREATE UNIQUE INDEX ON t (s COLLATE "C");
      EXCEPTION WHEN feature_not_supported THEN -- a server without ICU
        CREATE EXTENSION IF NOT EXISTS citext SCHEMA pg_catalog;
        CREATE TABLE t (s citext);
      END $$
    - INSERT INTO t VALUES ('a'), ('A')
  duckdb: [CREATE TABLE t (s varchar COLLATE nocase), "INSERT INTO t VALUES ('a'), ('A')"]
contract:
  table: t
  expect:
    - primary_key: s
    - accepted_values: {column: s, values: [a]}
    - pattern: {column: s, regex: a}
    - aggregate: {function: count_distinct, column: s, min: 2}
want: {primary_key: fail duplicate_keys=1, accepted_values(s): fail failing_rows=1, pattern(s): fail failing_rows=1}
---
name: equal floats and decimals are one key
setup:
  postgres: ["CREATE TABLE t (f float8, n numeric)", "INSERT INTO t VALUES (0, 1.0), ('-0', 1.00), ('NaN', 2), ('-NaN', 3)"]
  duckdb: ["CREATE TABLE t (f float8, n numeric)", "INSERT INTO t VALUES (0, 1.0), ('-0', 1.00), ('NaN', 2), ('-NaN', 3)"]
contract: {table: t, expect: [unique: f, unique: n]}
want: {unique(f): fail duplicate_keys=2, unique(n): fail duplicate_keys=1}
---
name: a row with a NULL member is not NULL
setup:
  postgres: ["CREATE TYPE pair AS (a int, b int)", "CREATE TABLE t (k pair NOT NULL)", "INSERT INTO t VALUES (ROW(1, NULL)), (ROW(1, NULL)), (ROW(NULL, NULL))"]
  duckdb: ["CREATE TABLE t (k STRUCT(a int, b int) NOT NULL)", "INSERT INTO t VALUES (ROW(1, NULL)), (ROW(1, NULL)), (ROW(NULL, NULL))"]
contract: {table: t, expect: [primary_key: k, not_null: k]}
want: {primary_key: fail null_rows=0 duplicate_keys=1, not_null(k): pass}
---
name: a domain over a domain
setup:
  postgres: [CREATE DOMAIN d1 AS int, CREATE DOMAIN d2 AS d1, CREATE TABLE t (x d2), INSERT INTO t VALUES (-1)]
contract: {table: t, columns: [{name: x, type: d2}], expect: [range: {column: x, min: 0}]}
want: {range(x): fail failing_rows=1}
---
name: an infinite time is within no aggregate's bounds
setup:
  postgres: &infinite [CREATE TABLE t (x timestamp), "INSERT INTO t VALUES ('infinity')"]
  duckdb: *infinite
contract: {table: t, expect: [aggregate: {function: max, column: x, min: 2020-01-01}, freshness: {column: x, max_age: 1d}]}
want: {aggregate(x): "fail: infinite", freshness(x): "fail: infinite"}
