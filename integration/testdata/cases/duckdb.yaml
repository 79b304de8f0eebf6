name: a key is whole in whatever case it was declared
setup:
  duckdb: ["CREATE TABLE t (a int NOT NULL, b int NOT NULL, UNIQUE (a, B))", "INSERT INTO t VALUES (1, 1), (1, 2)"]
contract: {table: t, expect: [primary_key: a, unique: [a, b]]}
want: {primary_key: fail duplicate_keys=1}
---
name: a view has the columns that it returns now
setup:
  duckdb:
    - CREATE TABLE t (id int, x int); CREATE VIEW v AS FROM t; ALTER TABLE t ALTER x TYPE varchar; ALTER TABLE t ADD COLUMN secret int
    - CREATE TABLE gone (id int); CREATE VIEW broken AS FROM gone; DROP TABLE gone
keep_going: true
contract: [{table: v, strict: true, columns: [id, {name: x, type: integer}]}, {table: broken, columns: [id]}]
want: {no_unexpected_columns: "fail: secret", types_match: fail, broken/table_exists: error, broken/columns_present: skip}
