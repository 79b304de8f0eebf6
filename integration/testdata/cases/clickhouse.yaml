name: wrappers are not part of a ClickHouse type
setup:
  clickhouse:
    - >
      CREATE TABLE t (a LowCardinality(Nullable(String)), b Array(Nullable(String)), c DateTime('UTC'), d Decimal64(2),
        e Map(String, UInt8), f Tuple(x Int8, y String), g Enum8('a' = 1, 'b' = 2), h FixedString(2), m Int64 MATERIALIZED 1)
      ENGINE = MergeTree ORDER BY tuple()
    - INSERT INTO t (a, c, g, h) VALUES (NULL, '2026-06-15 11:00:00', 'b', 'é')
contract:
  table: t
  strict: true
  columns:
    - {name: a, type: string, nullable: true}
    - {name: b, type: array<string>, nullable: false}
    - {name: c, type: timestamptz}
    - {name: d, type: "decimal(18,2)"}
    - {name: e, type: "Map(String, UInt8)"}
    - {name: f, type: "Tuple(x Int8, y String)"}
    - {name: g, type: "Enum8('a' = 1, 'b' = 2)"}
    - {name: h, type: FixedString(2)}
    - {name: m, type: Nullable(Int64)}
  expect:
    - not_null: a
    - primary_key: [a, g]
    - accepted_values: {column: g, values: [a, z]}
    - accepted_values: {column: c, values: ["2026-06-15 11:00:00", "2026-06-15 11:00:00.5"]}
    - length: {column: h, max: 1}
    - range: {column: c, min: 1800-01-01, max: 9999-12-31}
    - freshness: {column: c, max_age: 1h}
want: {not_null(a): fail failing_rows=1, primary_key: fail null_rows=1, accepted_values(g): fail failing_rows=1}
---
name: a length that the engine does not keep
setup: {clickhouse: ["CREATE TABLE t (s varchar(10)) ENGINE = Memory"], duckdb: ["CREATE TABLE t (s varchar(10))"]}
contract: {table: t, columns: [{name: s, type: varchar(5)}]}
want: {types_match: "pass: a length expectation"}
---
name: final reads a collapsing table as merged
setup:
  clickhouse:
    - CREATE TABLE t (id UInt64, v UInt8) ENGINE = ReplacingMergeTree ORDER BY id
    - SYSTEM STOP MERGES t
    - INSERT INTO t VALUES (18446744073709551615, 1)
    - INSERT INTO t VALUES (18446744073709551615, 2)
contract:
  - {table: t, expect: [primary_key: id]}
  - {table: t, final: true, expect: [{primary_key: id, name: merged}, row_count: {max: 1}, sql: {query: "SELECT COUNT(*) - 1 FROM ${table}"},
      expression: "v = (SELECT sum(v) FROM ${table})"]}
want: {primary_key: "fail duplicate_keys=1: final: true", merged: pass, row_count: pass rows=1}
---
name: final reaches through a Merge table and a materialized view
setup:
  clickhouse:
    - CREATE TABLE r (id Int64, v UInt8, gone UInt8) ENGINE = ReplacingMergeTree(v, gone) ORDER BY id
    - SYSTEM STOP MERGES r
    - INSERT INTO r VALUES (1, 1, 0), (2, 1, 0)
    - INSERT INTO r VALUES (1, 2, 0), (2, 2, 1)
    - CREATE TABLE m AS r ENGINE = Merge(currentDatabase(), '^r$')
    - CREATE TABLE feed AS r ENGINE = Null
    - CREATE MATERIALIZED VIEW mv TO r AS SELECT * FROM feed
    - CREATE TABLE t ENGINE = ReplacingMergeTree ORDER BY id AS SELECT toInt64(2) AS id
    - CREATE TABLE p ENGINE = Memory AS SELECT * FROM t
contract:
  - {table: m, final: true, expect: [row_count: {min: 2}]}
  - table: t
    final: true
    expect:
      - {references: {columns: id, table: m}, name: merge}
      - {references: {columns: id, table: mv}, name: view}
      - {references: {columns: id, table: p}, name: plain}
want: {row_count: fail rows=1, merge: fail failing_rows=1, view: fail failing_rows=1, plain: pass}
---
name: a view's stale type proves nothing
setup:
  clickhouse:
    - CREATE TABLE t (id Int64, x Int64, a Array(Int8)) ENGINE = MergeTree ORDER BY id
    - CREATE VIEW v AS SELECT * FROM t
    - CREATE TABLE m AS t ENGINE = Merge(currentDatabase(), '^t$')
    - ALTER TABLE t MODIFY COLUMN x Nullable(Int64)
    - INSERT INTO t VALUES (1, NULL, [])
contract:
  - {table: v, expect: [not_null: [id, x, a]]}
  - {table: m, expect: [not_null: [id, x], count: {of: nulls, column: x, max: 0}]}
want: {table_exists: 'error: "x" is declared as Int64, but read from Nullable(Int64)', not_null(id): skip, not_null(x): skip, not_null(a): skip, count(x): skip}
---
name: whatever reads a table that changed a type is out of date
setup:
  clickhouse:
    - CREATE TABLE t (id Int64, `x y` Int32) ENGINE = MergeTree ORDER BY id
    - CREATE TABLE feed AS t ENGINE = Null
    - CREATE VIEW stale_view AS SELECT * FROM t
    - CREATE VIEW stale_nested AS SELECT `x y` + 1 AS z FROM stale_view
    - CREATE VIEW stale_scalar AS SELECT `x y`, (SELECT max(id) FROM t) AS top FROM t
    - CREATE TABLE stale_merge AS t ENGINE = Merge(currentDatabase(), '^(t|feed)$')
    - CREATE VIEW stale_over_merge AS SELECT `x y` FROM stale_merge
    - CREATE TABLE stale_buffer AS t ENGINE = Buffer(currentDatabase(), t, 1, 10, 100, 10, 100, 1000, 10000)
    - CREATE MATERIALIZED VIEW stale_materialized TO t AS SELECT * FROM feed
    - CREATE VIEW unharmed AS SELECT id FROM t
    - ALTER TABLE t MODIFY COLUMN `x y` Int64
only_columns: true
contract: [{table: stale_*}, {table: unharmed, columns: [id]}]
want: {table_exists: 'error: "x y" is declared as Int32, but read from Int64', unharmed/table_exists: pass}
---
name: whatever reads a table that lost a column or is gone is not a pass
setup:
  clickhouse:
    - CREATE TABLE t (id Int64, x Int32) ENGINE = MergeTree ORDER BY id
    - CREATE TABLE gone AS t
    - CREATE TABLE whole AS t
    - CREATE VIEW lost_scalar AS SELECT *, (SELECT 1) AS one FROM t
    - CREATE TABLE lost_merge AS t ENGINE = Merge(currentDatabase(), '^(t|whole)$')
    - CREATE TABLE lost_buffer AS t ENGINE = Buffer(currentDatabase(), t, 1, 10, 100, 10, 100, 1000, 10000)
    - CREATE MATERIALIZED VIEW lost_materialized TO t AS SELECT * FROM whole
    - CREATE TABLE gone_merge AS t ENGINE = Merge(currentDatabase(), '^gone$')
    - CREATE TABLE gone_buffer AS t ENGINE = Buffer(currentDatabase(), gone, 1, 10, 100, 10, 100, 1000, 10000)
    - CREATE MATERIALIZED VIEW gone_materialized TO gone AS SELECT * FROM whole
    - ALTER TABLE t DROP COLUMN x
    - DROP TABLE gone
contract: [{table: lost_*}, {table: gone_*}]
want: {table_exists: error}
---
name: views that convert on purpose or lose nothing fit their tables
setup:
  clickhouse:
    - >-
      CREATE TABLE t (id Int32, at DateTime('UTC'), state Enum8('a' = 1), pair Tuple(a Int8, b String), n Nested(k String),
      twice Int64 ALIAS id * 2, thrice Int64 MATERIALIZED id * 3, raw String EPHEMERAL) ENGINE = MergeTree ORDER BY id
    - INSERT INTO t (id) VALUES (1)
    - CREATE VIEW fit_all AS SELECT * FROM t
    - CREATE VIEW fit_cast AS SELECT toString(id) AS id, 1 AS one, NULL AS nothing, count() FROM fit_all GROUP BY id
    - CREATE VIEW fit_wider (id Nullable(Int64), at DateTime64(3), state LowCardinality(String)) AS SELECT id, at, state FROM t
    - CREATE VIEW fit_joined AS SELECT a.id, b.id FROM t AS a JOIN t AS b USING at UNION ALL SELECT 1, 2
    - CREATE VIEW fit_parameters AS SELECT id FROM t WHERE id = {id:Int32}
    - CREATE TABLE fit_merge AS t ENGINE = Merge(currentDatabase(), '^t$')
    - CREATE TABLE fit_merged_views (id Nullable(Int64)) ENGINE = Merge(currentDatabase(), '^fit_(all|wider)$')
    - CREATE TABLE fit_merged_alias (twice Int64) ENGINE = Merge(currentDatabase(), '^t$')
    - CREATE VIEW fit_over_merge AS SELECT _table, toString(id) AS id, count() AS n FROM fit_merge GROUP BY ALL
    - CREATE MATERIALIZED VIEW fit_inner ENGINE = AggregatingMergeTree ORDER BY id AS SELECT id, uniqState(at) AS times FROM t GROUP BY id
    - CREATE TABLE blank (id Int32) ENGINE = MergeTree ORDER BY id
    - CREATE TABLE fit_merged_blank AS blank ENGINE = Merge(REGEXP('^assay_'), '^blank$')
    - CREATE TABLE fit_buffer AS blank ENGINE = Buffer(currentDatabase(), blank, 1, 10, 100, 10, 100, 1000, 10000)
    - CREATE TABLE fit_buffer_alone AS blank ENGINE = Buffer('', '', 1, 10, 100, 10, 100, 1000, 10000)
    # Were a row read, this would fail.
    - CREATE VIEW fit_unread AS SELECT throwIf(id > 0) AS x FROM t WHERE id IN (SELECT throwIf(id > 0) FROM t)
contract: {table: fit_*}
want: {table_exists: pass}
---
name: bytes that are no UTF-8 are not matched backwards
setup:
  clickhouse: ["CREATE TABLE t (s String) ENGINE = Memory", "INSERT INTO t VALUES ('jos\\xE9@x.com'), ('josé@x.com'), ('a@x.com'), ('a@x.org')"]
contract: {table: t, expect: [pattern: {column: s, regex: '@x\.com$'}]}
want: {pattern(s): fail failing_rows=1}
---
name: a column named like an alias in another case
tables: {"t(ASSAY_KEY_1 bigint)": [[1], [2]], "p(id bigint)": [[1]]}
contract: {table: t, expect: [references: {columns: ASSAY_KEY_1, table: p, to: id}]}
want: {references(ASSAY_KEY_1): fail failing_rows=1}
---
name: a column named like an alias
tables: {"t(assay_rows bigint, assay_key bigint, assay_copies bigint, keys bigint)": [[1, 1, 1, 1], [1, 1, 1, 1], [2, 3, 4, 5]]}
contract: {table: t, expect: [unique: assay_rows, unique: assay_key, unique: assay_copies, unique: keys]}
want: {unique(assay_rows): fail duplicate_keys=1, unique(assay_key): fail duplicate_keys=1, unique(assay_copies): fail duplicate_keys=1, unique(keys): fail duplicate_keys=1}
---
name: nanoseconds and wide integers
setup:
  clickhouse: ["CREATE TABLE t (at DateTime64(9), n Int128) ENGINE = Memory", "INSERT INTO t VALUES ('2026-01-01 00:00:00.000000001', 170141183460469231731687303715884105727)"]
  duckdb: ["CREATE TABLE t (\"at\" TIMESTAMP_NS, n HUGEINT)", "INSERT INTO t VALUES ('2026-01-01 00:00:00.000000001', '170141183460469231731687303715884105727')"]
contract:
  table: t
  columns: [{name: at, type: timestamp(9)}, {name: n, type: hugeint}]
  expect:
    - range: {column: at, max: 2026-01-01}
    - {range: {column: at, min: 0001-01-01, max: 9999-12-31}, name: wide}
    - range: {column: n, max: 170141183460469231731687303715884105726}
want: {range(at): fail failing_rows=1, range(n): fail failing_rows=1}
---
name: strict needs no column that the driver cannot decode
setup:
  clickhouse: ["CREATE TABLE t (j JSON(a.b UInt8), q AggregateFunction(quantiles(0.5, 0.9), UInt64)) ENGINE = Memory"]
contract: {table: t, strict: true, columns: [j, q]}
want: {no_unexpected_columns: pass}
---
name: one rule's SQL cannot change what the others see
setup:
  clickhouse: ["CREATE TABLE t (x Nullable(Int8), tags Array(String)) ENGINE = Memory", "INSERT INTO t VALUES (1, ['a']), (NULL, [])"]
contract:
  table: t
  expect:
    - not_null: x
    - row_count: {max: 1}
    - expression: arrayJoin(tags) != ''
    - expression: '"arrayJoin"(tags) != ''x'''
    - expression: (coalesce(x, 0) AS x) >= 0
want: {not_null(x): fail failing_rows=1 rows=2, row_count: fail rows=2}
