name: Trino's own types
setup:
  trino:
    - >
      CREATE TABLE t (r row(x integer, "y z" array(varchar)), m map(varchar, decimal(9,2)), a array(row(x bigint)), c char(3),
        n row("a-b" row("c d" timestamp(3) with time zone, e interval day to second)),
        z timestamp(9) with time zone, ip ipaddress, j json, b varbinary)
    - >
      INSERT INTO t SELECT ROW(n, ARRAY['a']), MAP(ARRAY['k'], ARRAY[1.5]), ARRAY[CAST(ROW(1) AS row(x bigint))], 'é', NULL,
        TIMESTAMP '2026-06-15 13:00:00.000000001 Europe/Berlin', IPADDRESS '10.0.0.1', JSON '{}', X'00' FROM UNNEST(ARRAY[1, -1]) AS u(n)
contract:
  - table: t
    strict: true
    columns:
      - {name: R, type: 'row(x integer, "y z" array(varchar))'}
      - {name: m, type: "map<string, decimal(9,2)>"}
      - {name: a, type: array<struct<x bigint>>}
      - {name: c, type: char(3)}
      - {name: n, type: 'row("a-b" row("c d" timestamptz, e interval day to second))'}
      - {name: z, type: timestamptz}
      - {name: ip, type: ipaddress}
      - {name: j, type: json}
      - {name: b, type: binary}
    expect:
      - expression: r.x > 0
      - unique: [m, a, j, b]
      - length: {column: c, max: 1}
      - accepted_values: {column: c, values: [é]}
      - accepted_values: {column: ip, values: [10.0.0.1]}
      - range: {column: z, max: "2026-06-15 11:00:00"}
      - freshness: {column: z, max_age: 1h}
  - {table: '"T"', columns: [{name: a, type: array<struct<x integer>>}, {name: r, type: row(x integer)}]}
want:
  expression: fail failing_rows=1
  unique(m, a, j, b): fail duplicate_keys=1
  range(z): fail failing_rows=2
  freshness(z): pass age_seconds=3600
  '"t"/types_match': 'fail: wider than array<struct<x integer>> (allow_widening would accept that); "r" is'
---
name: a reference reaches into another catalog
tables: {"t(name string)": [[system], [nowhere]]}
setup: {trino: []}
contract:
  - {table: t, expect: [references: {columns: name, table: SYSTEM.Metadata.catalogs, to: catalog_name}]}
  - {table: nowhere.shop.orders, columns: [id]}
want: {references(name): fail failing_rows=1, orders/table_exists: "error: no such catalog", columns_present: skip}
