name: MySQL's own types
setup:
  mysql: &own_types
    - >
      CREATE TABLE t (a int(11), b bigint unsigned, c boolean, d tinyint, e int(5) zerofill, f decimal(9,2) unsigned, g float,
        h text, i mediumtext, j json, k enum('a','b'), l set('x','y'), m datetime, n timestamp(3) NULL, o varbinary(8), p blob,
        q year, r bit(1), s char(3), u longtext, v point)
    - CREATE TABLE u LIKE t
  mariadb: *own_types
contract:
  - table: t
    strict: true
    columns:
      - {name: A, type: int(11)}
      - {name: b, type: bigint unsigned}
      - {name: c, type: tinyint(1)}
      - {name: d, type: tinyint}
      - {name: e, type: int unsigned}
      - {name: f, type: "decimal(9,2)"}
      - {name: g, type: float}
      - {name: h, type: text}
      - {name: i, type: string}
      - {name: j, type: json}
      - {name: k, type: "enum('a','b')"}
      - {name: l, type: "set('x','y')"}
      - {name: m, type: datetime(0)}
      - {name: n, type: timestamp(3)}
      - {name: o, type: varbinary(8)}
      - {name: p, type: binary}
      - {name: q, type: year}
      - {name: r, type: bit(1)}
      - {name: s, type: char(3)}
      - {name: u, type: longtext}
      - {name: v, type: point}
  - table: u
    allow_widening: true
    columns:
      - {name: b, type: bigint}
      - {name: d, type: boolean}
      - {name: h, type: longtext}
      - {name: m, type: timestamptz}
      - {name: n, type: datetime(3)}
  - {table: u, columns: [{name: u, type: json}]}
want:
  u/types_match#2: 'fail: "u" is longtext'
  t/types_match: pass
  u/types_match: 'fail: is text, not longtext; "m" is datetime, not timestamptz; "n" is timestamptz(3), not datetime(3)'
---
name: text and varchar name any text
setup:
  mysql: &texts ["CREATE TABLE t (a varchar(20), b text, c mediumtext, d longtext, e json)", "CREATE TABLE u (a text, b varchar(20), c char(3), d blob)"]
  mariadb: *texts
contract:
  - {table: t, columns: [{name: a, type: text}, {name: b, type: varchar}, {name: c, type: text}, {name: d, type: varchar}, {name: e, type: jsonb}]}
  - {table: u, columns: [{name: a, type: varchar(20)}, {name: b, type: mediumtext}, {name: c, type: text}, {name: d, type: text}]}
want:
  t/types_match: pass
  u/types_match: >-
    fail: "a" is text, wider than varchar(20) (allow_widening would accept that); "b" is varchar(20), not mediumtext;
    "c" is char(3), not text; "d" is blob, not text
---
name: a signed type is not an unsigned one
setup: {mysql: &unsigned ["CREATE TABLE t (a bigint unsigned)", "CREATE TABLE u (a bigint)", "CREATE TABLE v (a tinyint)"], mariadb: *unsigned}
contract:
  - {table: t, allow_widening: true, columns: [{name: a, type: bigint}]}
  - {table: u, allow_widening: true, columns: [{name: a, type: int unsigned}]}
  - {table: v, columns: [{name: a, type: boolean}]}
want: {t/types_match: fail, u/types_match: pass advisory, v/types_match: fail}
---
name: unsigned values keep all their bits
setup:
  mysql: &unsigned_values
    - CREATE TABLE t (n bigint unsigned)
    - INSERT INTO t VALUES (18446744073709551615), (18446744073709551614), (0), (0)
    - CREATE TABLE parent (n bigint)
    - INSERT INTO parent VALUES (-1), (-2), (0)
  mariadb: *unsigned_values
contract:
  table: t
  expect:
    - primary_key: n
    - range: {column: n, min: -1, max: 18446744073709551614}
    - accepted_values: {column: n, values: [-1, 0, 18446744073709551614]}
    - aggregate: {function: max, column: n, min: 0}
    - references: {columns: n, table: parent}
want:
  primary_key: fail duplicate_keys=1
  range(n): fail failing_rows=1
  accepted_values(n): fail failing_rows=1
  aggregate(n): pass value=18446744073709551615
  references(n): fail failing_rows=2
---
name: a boolean is a small integer
setup: {mysql: &flags ["CREATE TABLE t (b boolean, f bit(1))", "INSERT INTO t VALUES (0, 0), (1, 1), (2, 1)"], mariadb: *flags}
contract:
  table: t
  expect:
    - accepted_values: {column: b, values: [true, false]}
    - {accepted_values: {column: b, values: [0, 1, 2]}, name: numbers}
    - range: {column: b, max: 1}
    - accepted_values: {column: f, values: [1]}
want: {accepted_values(b): fail failing_rows=1, numbers: pass, range(b): fail failing_rows=1, accepted_values(f): fail failing_rows=1}
---
name: a zero date is no NULL and lies in no range
setup:
  mysql: &zero_dates
    - CREATE TABLE t (day date NOT NULL, at datetime, z timestamp NULL)
    - INSERT INTO t VALUES (0, 0, 0), ('2026-06-15', '2026-06-15 11:00:00', '2026-06-15 11:00:00')
  mariadb: *zero_dates
contract:
  table: t
  columns: [{name: day, type: date}]
  expect:
    - not_null: [day, at]
    - primary_key: day
    - range: {column: day, max: 2027-01-01}
    - range: {column: at, max: 2027-01-01}
    - range: {column: z, min: 1900-01-01, max: 2999-01-01}
    - accepted_values: {column: day, values: [2026-06-15]}
    - aggregate: {function: min, column: at, max: 2027-01-01}
    - freshness: {column: z, max_age: 1h}
    - {freshness: {column: at, max_age: 36500d}, where: "day < '2000-01-01'", name: only_zero}
want:
  range(day): fail failing_rows=1
  range(at): fail failing_rows=1
  range(z): fail failing_rows=1
  accepted_values(day): fail failing_rows=1
  aggregate(at): fail
  freshness(z): pass age_seconds=3600
  only_zero: fail
---
name: keys follow MySQL's collations and the other rules do not
setup:
  mysql: &collations
    - CREATE TABLE t (s varchar(9), l varchar(9) CHARACTER SET latin1, e enum('a','é'), c char(3))
    - INSERT INTO t VALUES ('e', 'é', 'a', 'a'), ('E', 'É', 'é', 'a'), ('é', 'é ', 'é', 'b')
  mariadb: *collations
contract:
  table: t
  expect:
    - primary_key: s
    - accepted_values: {column: s, values: [e]}
    - accepted_values: {column: l, values: [é, 😀]}
    - accepted_values: {column: e, values: [A, "1", é]}
    - pattern: {column: s, regex: e}
    - pattern: {column: l, regex: ^é$}
    - length: {column: c, max: 1}
    - aggregate: {function: count_distinct, column: l, min: 3}
want:
  primary_key: fail duplicate_keys=1 duplicate_rows=2
  accepted_values(s): fail failing_rows=2
  accepted_values(l): fail failing_rows=2
  accepted_values(e): fail failing_rows=1
  pattern(s): fail failing_rows=2
  pattern(l): fail failing_rows=2
---
name: long keys are compared to their end
setup:
  mysql: &long_keys
    - CREATE TABLE t (s longtext, x text, v varchar(5000))
    - >
      INSERT INTO t SELECT k, k, k FROM (SELECT CONCAT(REPEAT('a', 3000), n) AS k
        FROM (SELECT 1 AS n UNION ALL SELECT 2 UNION ALL SELECT 1 UNION ALL SELECT 3) AS numbers) AS texts
  mariadb: *long_keys
contract: {table: t, expect: [unique: s, unique: x, unique: v, aggregate: {function: count_distinct, column: s, min: 3, max: 3}]}
want: {unique(s): fail duplicate_rows=1, unique(x): fail duplicate_rows=1, unique(v): fail duplicate_rows=1}
---
name: only a whole primary key proves a key on MySQL
setup:
  mysql: &proofs
    - CREATE TABLE t (a int, b int, PRIMARY KEY (a, b))
    - INSERT INTO t VALUES (1, 1), (1, 2)
    - CREATE TABLE T (a int, b int)
    - INSERT INTO T VALUES (1, 1), (1, 1)
  mariadb: *proofs
contract:
  - {table: t, expect: [unique: a, {unique: [b, a], name: whole}]}
  - {table: T, strict: true, columns: [a, b], expect: [{unique: [a, b], name: namesake}]}
want: {unique(a): fail, whole: pass, namesake: fail duplicate_keys=1}
---
name: the aggregate of a real keeps all its digits
tables: {"t(x real, w integer)": [[0.1234567, 1], [16777216, 0]]}
contract:
  table: t
  expect:
    - aggregate: {function: max, column: x, min: 16777216, max: 16777216}
    - {aggregate: {function: max, column: x, min: 0.1234567, max: 0.1234567}, where: w = 1, name: narrowed}
want: {aggregate(x): pass, narrowed: pass value=0.1234567}
---
name: double quotes enclose a name
tables: {'t("a b" integer)': [[1], [null]]}
contract: {table: t, expect: [expression: '"a b" IS NOT NULL']}
want: {expression: fail failing_rows=1}
---
name: classes that some libraries misread
tables: {"t(s string)": [[":x0"], ["a\tb"]]}
contract: {table: t, expect: [pattern: {column: s, regex: '[:a]x[0:]'}, pattern: {column: s, regex: '^\PC+$'}]}
want: {pattern(s): fail failing_rows=1, pattern(s)#2: fail failing_rows=1}
---
name: an answer with a warning is no answer
setup:
  mysql: &warnings
    - CREATE TABLE t (s varchar(99))
    - INSERT INTO t VALUES (CONCAT(REPEAT('a', 40), '!b')), ('second')
  mariadb: *warnings
contract:
  table: t
  expect:
    - {expression: s = 0, name: word_as_number}
    - {expression: "NOT (s REGEXP '^(a+)+b$')", name: pattern_limit}
    - {expression: "REPEAT(s, 1000000000) IS NULL", name: packet_limit}
    - {sql: {query: "SELECT COUNT(*) FROM t WHERE s = 'second' LIMIT ROWS EXAMINED 1", max: 9}, name: rows_examined}
    - {sql: {query: "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5000) SELECT COUNT(*) FROM r", min: 0}, name: recursion}
    - {sql: {query: SELECT LENGTH(GROUP_CONCAT(s)) FROM t, min: 0}, name: whole_list}
    - not_null: s
want: {word_as_number: "error: warned", pattern_limit: error, packet_limit: "error: warned", rows_examined: error, recursion: error, whole_list: pass value=49}
---
name: a broken view takes no other table down
setup:
  mysql: &broken [CREATE TABLE gone (a int), CREATE VIEW t_view AS SELECT a FROM gone, DROP TABLE gone, CREATE TABLE t_table (a int)]
  mariadb: *broken
contract: {table: "t_*", expect: [row_count: {min: 0}]}
want: {t_table/row_count: pass, t_view/table_exists: error, t_view/row_count: skip}
---
name: a contract's SQL means on MySQL what it does elsewhere
setup:
  mysql: &operators
    - CREATE TABLE t (zip varchar(5), suffix varchar(5), code varchar(9), total int, qty int)
    - INSERT INTO t VALUES ('1', '2', '99', 5, 0), ('1', '2', '12', 900, 10)
  mariadb: *operators
contract:
  table: t
  expect:
    - {expression: zip || suffix = code, name: pipes}
    - {expression: total / qty < 100, allow_null: true, name: by_zero}
    - {not_null: zip, where: total % qty = 0, name: by_zero_in_where}
    - {sql: {query: SELECT total - MIN(total) FROM t}, name: ungrouped}
    - {sql: {query: "SELECT MIN(qty) FROM (SELECT qty FROM t GROUP BY zip) AS g"}, name: loosely_grouped}
    - {sql: {query: SELECT COUNT(*) / 60000 FROM t}, name: small_share}
    - {expression: "total NOT IN ('cancelled', 'void')", name: words_as_numbers}
want:
  pipes: fail failing_rows=1
  by_zero: "error: warned"
  by_zero_in_where: "error: warned"
  ungrouped: "error: neither grouped"
  loosely_grouped: "error: neither grouped"
  small_share: fail
  words_as_numbers: "error: warned"
---
name: a view keeps the grouping and the types that others see
setup:
  mysql: &grouped_views
    - CREATE TABLE t (id int PRIMARY KEY, name varchar(9))
    - INSERT INTO t VALUES (1, 'a'), (2, 'a')
    - CREATE VIEW by_key AS SELECT id, name, id / 3 AS third FROM t GROUP BY id
    - CREATE VIEW by_name AS SELECT id, name FROM t GROUP BY name
  mariadb: *grouped_views
contract:
  - {table: by_key, columns: [{name: third, type: "decimal(14,4)"}], expect: [not_null: name, unique: name]}
  - {table: by_name, expect: [primary_key: id]}
want: {types_match: pass, unique(name): fail duplicate_keys=1, primary_key: pass}
---
name: an enum refers by its own collation
setup:
  mysql: &enum_keys
    - CREATE TABLE t (exact enum('a','A') COLLATE utf8mb4_bin, loose enum('B','a') COLLATE utf8mb4_unicode_ci)
    - INSERT INTO t VALUES ('a', 'a'), ('A', 'B')
    - CREATE TABLE parent (exact enum('z','a') COLLATE utf8mb4_bin, loose varchar(9) COLLATE utf8mb4_unicode_ci)
    - INSERT INTO parent VALUES ('a', 'a'), ('z', 'b')
  mariadb: *enum_keys
contract: {table: t, expect: [references: {columns: exact, table: parent}, references: {columns: loose, table: parent}]}
want: {references(exact): fail failing_rows=1, references(loose): pass}
---
name: a UUID refers to text of any collation
setup:
  mariadb:
    - CREATE TABLE t (id uuid)
    - INSERT INTO t VALUES ('123e4567-e89b-42d3-a456-426614174000'), ('123e4567-e89b-42d3-a456-426614174001')
    - CREATE TABLE parent (id char(36) COLLATE utf8mb4_unicode_ci)
    - INSERT INTO parent VALUES ('123e4567-e89b-42d3-a456-426614174000')
contract: {table: t, expect: [references: {columns: id, table: parent}]}
want: {references(id): fail failing_rows=1}
---
name: the primary key of a partitioned table proves nothing
setup:
  mysql:
    - >
      CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id)
        (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN MAXVALUE)
    - CREATE TABLE staged (id int PRIMARY KEY)
    - INSERT INTO t VALUES (1), (2)
    - INSERT INTO staged VALUES (1), (11)
    - ALTER TABLE t EXCHANGE PARTITION high WITH TABLE staged WITHOUT VALIDATION
contract: {table: t, expect: [primary_key: id]}
want: {primary_key: fail duplicate_keys=1}
