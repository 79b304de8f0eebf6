name: an aggregate of no rows is NULL, though its column cannot be
tables: {"t(n integer not null)": [[5]]}
contract:
  table: t
  expect:
    - {name: max, sql: {query: "select max(n) from ${table} where n < 0"}}
    - {name: min, sql: {query: "SELECT MIN(n) FROM ${table}"}, where: n < 0}
    - {name: sum, sql: {query: "SELECT 2 * Sum(DISTINCT n) FROM ${table} WHERE n < 0"}}
    - {name: avg, sql: {query: "SELECT COALESCE(AVG(n), 7) FROM ${table} WHERE n < 0"}}
    - {name: count, sql: {query: "SELECT COUNT(n) FROM ${table} WHERE n < 0"}}
    - {name: some_rows, sql: {query: "SELECT MAX(n) - SUM(n) FROM ${table}"}}
    - {name: inner, expression: n > (SELECT MAX(n) FROM t WHERE n < 0)}
want: {max: fail value=NULL, min: fail value=NULL, sum: fail value=NULL, avg: fail value=7, count: pass value=0, inner: fail failing_rows=1}
---
name: the missing side of an outer join is NULL, though its column cannot be
tables: {"t(id integer not null)": [[1], [2], [3]], "parent(id integer not null)": [[1]]}
contract:
  table: t
  expect:
    - {name: left, sql: {query: "SELECT COUNT(*) FROM ${table} AS a LEFT JOIN parent AS b ON a.id = b.id WHERE b.id IS NULL"}}
    - {name: counts, sql: {query: "SELECT COUNT(*) - COUNT(b.id) FROM ${table} AS a LEFT JOIN parent AS b ON a.id = b.id"}, where: id > 0}
    - {name: inner, expression: "id IN (SELECT a.id FROM t AS a LEFT JOIN parent AS b ON a.id = b.id WHERE b.id >= 0)"}
    - name: right
      sql:
        query: |
          SELECT COUNT(*) FROM (
            SELECT a.id FROM parent AS b RIGHT OUTER JOIN t AS a ON a.id = b.id WHERE COALESCE(b.id, -1) = -1
            UNION ALL SELECT id FROM parent
          ) AS orphans
want: {left: fail value=2, counts: fail value=2, inner: fail failing_rows=2, right: fail value=3}
---
name: ClickHouse's own idioms keep their defaults
setup:
  clickhouse:
    - CREATE TABLE t (id Int32) ENGINE = Memory AS SELECT number + 1 FROM numbers(3)
    - CREATE TABLE parent (id Int32) ENGINE = Memory AS SELECT 1
contract:
  table: t
  expect:
    - {name: join, sql: {query: "SELECT count() FROM t LEFT JOIN parent AS b ON t.id = b.id WHERE b.id = 0"}}
    - {name: both, sql: {query: "SELECT count() FROM ${table} AS a LEFT JOIN parent AS b ON a.id = b.id WHERE b.id = 0 AND a.id IS NOT NULL"}, where: id > 0}
    - {name: filter, range: {column: id, max: 1}, where: "id IN (SELECT a.id FROM t AS a LEFT JOIN parent AS b ON a.id = b.id WHERE b.id = 0)"}
    - {name: matched, sql: {query: "SELECT count() FROM parent AS a LEFT JOIN t AS b ON a.id = b.id WHERE b.id = 0"}}
    - {name: arrays, sql: {query: "SELECT count() FROM (SELECT argMax([id], id) AS last FROM t GROUP BY id) WHERE empty(last)"}}
    - {name: rollup, sql: {query: "SELECT max(id) FROM t WHERE id < 0 GROUP BY GROUPING SETS (())"}}
    - {name: first, sql: {query: "SELECT first_value(id) FROM t WHERE id < 0"}}
    - {name: quoted, sql: {query: "SELECT `max`(id) FROM t WHERE id < 0"}}
    - {name: sum_if, sql: {query: "SELECT sumIf(id, id < 0) FROM t"}}
    - {name: max_if, sql: {query: "SELECT maxIf(id, id < 0) FROM t"}}
    - {name: any, expression: id = ANY (SELECT id FROM parent)}
want: {join: fail value=2, both: fail value=2, filter: fail failing_rows=2, matched: pass, arrays: pass, rollup: fail value=NULL, first: fail value=NULL,
  quoted: fail value=NULL, sum_if: pass value=0, max_if: fail value=NULL, any: fail failing_rows=2}
---
name: a parent that rounds to hundreds does not have 149
setup:
  postgres:
    - CREATE TABLE t AS SELECT unnest(ARRAY[100, 149]) AS id
    - CREATE TABLE parent AS SELECT 100 AS id
    - DO $$ BEGIN IF current_setting('server_version_num')::int >= 150000 THEN ALTER TABLE parent ALTER id TYPE numeric(5,-2); END IF; END $$
contract: {table: t, expect: [references: {column: id, table: parent}]}
want: {references(id): fail failing_rows=1}
---
name: a filter is applied only to the rows that the contract covers
not_pasted: it is the second attempt, with no filter in WHERE, that gets the answer
setup:
  postgres:
    - CREATE TABLE t (kind text, v text, n integer)
    - INSERT INTO t VALUES ('number', '1', NULL), ('word', 'one', NULL)
contract:
  table: t
  where: lower(upper(lower(upper(kind)))) = 'number'
  expect: [{not_null: n, where: CAST(v AS integer) > 0, tolerance: 1}]
want: {not_null(n): pass failing_rows=1 rows=1}
---
name: nanoseconds are shown
setup:
  clickhouse: ["CREATE TABLE t (at DateTime64(9, 'UTC')) ENGINE = Memory AS SELECT '2026-01-01 00:00:00.0000001'"]
  duckdb: ["CREATE TABLE t AS SELECT TIMESTAMP_NS '2026-01-01 00:00:00.0000001' AS at"]
  trino: ["CREATE TABLE t AS SELECT TIMESTAMP '2026-01-01 00:00:00.0000001' AS at"]
contract: {table: t, expect: [aggregate: {function: max, column: at, max: 2026-01-01}]}
want: {aggregate(at): "fail value=2026-01-01T00:00:00.0000001Z"}
---
name: a key of one collation refers to one of another
not_pasted: only the catalog tells the collations
setup:
  mysql: &two_collations
    - CREATE TABLE t (k varchar(9) COLLATE utf8mb4_general_ci)
    - CREATE TABLE parent (k varchar(9) COLLATE utf8mb4_unicode_ci PRIMARY KEY)
    - &keys INSERT INTO t VALUES ('a'), ('B'), ('c'), (NULL)
    - &parents INSERT INTO parent VALUES ('a'), ('b')
  mariadb: *two_collations
  postgres:
    - CREATE TABLE t (k text COLLATE "C")
    - CREATE TABLE parent (k varchar(9) COLLATE "POSIX" PRIMARY KEY)
    - *keys
    - INSERT INTO parent VALUES ('a'), ('B')
  duckdb: [CREATE TABLE t (k text COLLATE noaccent), CREATE TABLE parent (k text COLLATE nocase), *keys, *parents]
contract: {table: t, expect: [references: {column: k, table: parent}]}
want: {references(k): fail failing_rows=1 rows=4}
---
name: a key of one character set refers to one of another
not_pasted: only the catalog tells the collations
setup:
  mysql: &two_sets
    - CREATE TABLE t (west varchar(9) CHARACTER SET latin1, wide varchar(9) CHARACTER SET utf16, e enum('a', 'é') COLLATE utf8mb4_general_ci)
    - INSERT INTO t VALUES ('a', 'a', 'a'), ('é', '😀', 'é')
    - CREATE TABLE parent (east varchar(9) CHARACTER SET cp1251, k char(9) COLLATE utf8mb4_unicode_ci, exact varchar(9) COLLATE utf8mb4_bin)
    - INSERT INTO parent VALUES ('a', 'A', 'A'), ('?', 'a', '?')
  mariadb: *two_sets
contract:
  table: t
  expect:
    - {name: neither, references: {column: west, table: parent, to: east}}
    - {name: smaller, references: {column: west, table: parent, to: k}}
    - {name: unicode, references: {column: wide, table: parent, to: k}}
    - {name: enum, references: {column: e, table: parent, to: k}}
    - {name: binary, references: {column: e, table: parent, to: exact}}
want: {neither: fail failing_rows=1, smaller: fail failing_rows=1, unicode: fail failing_rows=1, enum: fail failing_rows=1, binary: fail failing_rows=2}
---
name: both zeros are zero
tables: {"t(v double)": [["-0.0"], ["0"], ["1"]]}
contract:
  table: t
  columns: [{name: v, type: double}]
  expect: [accepted_values: {column: v, values: [0]}, count: {of: missing, column: v, values: [-0.0], max: 0}]
want: {accepted_values(v): fail failing_rows=1, count(v): fail value=2}
