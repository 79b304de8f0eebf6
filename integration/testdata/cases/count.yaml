name: counts are bounded from either side
tables: {"t(a string, n integer)": [[x, 1], [x, 1], [x, 2], ["", null], [N/A, -1], [null, 3], [null, 4], [Y, 5]]}
contract:
  table: t
  expect:
    - {name: nulls, count: {of: nulls, column: a, min: 3}}
    - {name: share, count: {of: nulls, column: a, unit: percent, min: 25, max: 25}}
    - {name: missing, count: {of: missing, column: a, values: ["", N/A, null], max: 3}}
    - {name: markers, count: {of: missing, column: n, values: ["", N/A, -1], max: 2}}
    - {name: invalid, count: {of: invalid, column: a, values: [x, Y], regex: '^[a-z]', below: 3}}
    - {name: copies, count: {of: duplicates, columns: a, max: 2}}
    - {name: pairs, count: {of: duplicates, columns: [a, n], unit: percent, below: 12.5}}
    - {name: hole, count: {of: rows, min: 8, max: 8, outside: true}}
    - {name: beside, count: {of: rows, above: 8, below: 20, outside: true}}
want:
  nulls: fail value=2 rows=8
  share: pass value=25
  missing: fail value=4
  markers: pass value=2
  invalid: fail value=3
  copies: pass value=2
  pairs: fail value=12.5
  hole: fail value=8
  beside: pass value=8
---
name: a query names its column as the table stores it
tables: {"t(user string)": [[a], [null]]}
contract:
  table: t
  expect:
    - {name: nulls, sql: {query: "SELECT COUNT(*) FROM ${table} WHERE ${column} IS NULL", column: user}}
    - {name: some, sql: {query: "SELECT COUNT(*) FROM ${table}", min: 0, max: 0, outside: true}}
    - {name: hole, sql: {query: "SELECT COUNT(*) FROM ${table}", min: 2, max: 2, outside: true}}
want: {nulls: fail value=1, some: pass value=2, hole: fail value=2}
---
name: a family admits each of its types and no other
tables:
  t(i smallint, d decimal(9,0), f double, s varchar(5), at timestamp, day date): []
  u(d decimal(9,2)): []
contract:
  - table: t
    columns:
      - {name: i, type: any integer}
      - {name: d, type: any integer}
      - {name: f, type: any number}
      - {name: s, type: any text}
      - {name: at, type: any timestamp}
      - {name: day, type: any date}
  - {table: u, columns: [{name: d, type: any integer}]}
want: {t/types_match: pass, u/types_match: fail}
