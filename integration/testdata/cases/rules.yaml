name: accepted values stay text
tables: {"t(s string)": [["rock 'n' roll"], ["15%"], ["ok?"], [$1], ['a\b'], ["{x:Int8}"], ["two\nlines"], ["${x}"]]}
contract: {table: t, expect: [accepted_values: {column: s, values: ["rock 'n' roll", "15%", "ok?", $1, 'a\b', "{x:Int8}", "two\nlines", "${x}"]}]}
want: {accepted_values(s): pass rows=8}
---
name: accepted values are compared exactly
tables: {"t(s string)": [[paid], [PAID], ["paid "], [páid], [null]]}
contract: {table: t, expect: [accepted_values: {column: s, values: [paid]}]}
want: {accepted_values(s): fail failing_rows=3 rows=5}
---
name: a null among accepted values hides nothing
tables: {"t(n integer)": [[3], [null], [8]]}
contract: {table: t, expect: [accepted_values: {column: n, values: [3, null, 7.6, 99999999999999999999]}]}
want: {accepted_values(n): fail failing_rows=1}
---
name: scalars keep the text they were written with
tables: {"t(zip string)": [["01750"], ["NO"], ["1.10"]]}
contract: {table: t, expect: [accepted_values: {column: zip, values: [01750, NO, 1.10]}]}
want: {accepted_values(zip): pass}
---
name: accepted values of other types
tables: {"t(b boolean, d decimal(9,2), day date, f double)": [[true, 1.10, 2026-01-01, 0.1], [false, 2.50, 2026-01-02, 0.2]]}
contract:
  table: t
  expect:
    - accepted_values: {column: b, values: [true]}
    - accepted_values: {column: d, values: [1.1, 2.499]}
    - accepted_values: {column: day, values: [2026-01-02]}
    - accepted_values: {column: f, values: [0.1]}
want:
  accepted_values(b): fail failing_rows=1
  accepted_values(d): fail failing_rows=1
  accepted_values(day): fail failing_rows=1
  accepted_values(f): fail failing_rows=1
---
name: no bound passes through a float
tables: {"t(n bigint, d decimal(30,10))": [[9007199254740993, 12345678901234567890.0000000002]]}
contract:
  table: t
  expect: [range: {column: n, max: 9007199254740992}, range: {column: d, max: 12345678901234567890.0000000001}]
want: {range(n): fail failing_rows=1, range(d): fail failing_rows=1}
---
name: NaN is within no range
tables: {"t(x double)": [[2], [NaN], [null]]}
contract: {table: t, expect: [range: {column: x, min: 0}, range: {column: x, max: 9}, aggregate: {function: min, column: x, min: 0}]}
want: {range(x): fail failing_rows=1, range(x)#2: fail failing_rows=1, aggregate(x): fail value=NaN}
---
name: a bound means the column's own nearest float
tables: {"t(x real)": [[0.1]]}
contract: {table: t, expect: [range: {column: x, min: 0.1, max: 0.1}]}
want: {range(x): pass}
---
name: ranges of dates and times
tables:
  t(day date, at timestamp, z timestamptz, clock time):
    - [2026-01-01, "2026-01-01 00:00:00", "2026-01-01 00:00:00", "08:00:00"]
    - [2026-01-02, "2026-01-01 00:00:00.000001", "2026-01-01 02:00:00", "18:30:00"]
contract:
  table: t
  columns: [{name: day, type: date}, {name: z, type: timestamptz}]
  expect:
    - range: {column: day, min: "2026-01-01 12:00:00", max: 9999-12-31}
    - range: {column: at, max: 2026-01-01}
    - range: {column: z, below: "2026-01-01T03:00:00+01:00"}
    - range: {column: clock, max: "18:00"}
    - {range: {column: at, min: 0001-01-01, max: 9999-12-31}, name: wide}
want: {range(day): fail failing_rows=1, range(at): fail failing_rows=1, range(z): fail failing_rows=1, range(clock): fail failing_rows=1}
---
name: tolerance is compared exactly
tables: {"t(v integer)": [[1], [2], [null]]}
contract:
  table: t
  expect:
    - {not_null: v, tolerance: 1, name: one_row}
    - {not_null: v, tolerance: 33.33333333333333333%, name: just_under}
    - {not_null: v, tolerance: 33.34%, name: just_over}
    - {null_ratio: {column: v, max: 0.3333333333333333333}, severity: advisory}
want: {one_row: pass failing_rows=1 rows=3, just_under: fail, null_ratio(v): fail advisory}
---
name: one NULL in a million rows
tables: {"d(n integer not null)": [[0], [1], [2], [3], [4], [5], [6], [7], [8], [9]]}
setup:
  all:
    - CREATE VIEW t AS SELECT NULLIF(a.n + b.n + c.n + e.n + f.n + g.n, 0) AS v FROM d a, d b, d c, d e, d f, d g
contract: {table: t, expect: [null_ratio: {column: v, max: 0}]}
want: {null_ratio(v): fail failing_rows=1 rows=1000000}
---
name: patterns mean what they mean in Go
tables:
  t(digits string, prefix string, line string, name string):
    - ["407", tmp_42, "a\nb", "É"]
    - ["512", tmp, "a-b", "é"]
    - [ddd, tmp, "a-b\n", "éé"]
    - ["٤٠٧", tmp, null, null]
contract:
  table: t
  expect:
    - pattern: {column: digits, regex: '^\d{3}$'}
    - pattern: {column: prefix, regex: ^tmp}
    - pattern: {column: line, regex: ^a.b$}
    - pattern: {column: name, regex: '(?i)^é$'}
    - {pattern: {column: name, regex: ^.$}, name: one_character}
want: {pattern(digits): fail failing_rows=2, pattern(line): fail failing_rows=2, pattern(name): fail failing_rows=1, one_character: fail failing_rows=1}
---
name: word boundaries and line anchors
tables: {"t(s string)": [["a cat"], [concat], ["écat"], ["x\ncat\ny"]]}
contract: {table: t, expect: [pattern: {column: s, regex: '\bcat\b'}, pattern: {column: s, regex: '(?m)^cat$'}]}
want: {pattern(s): fail failing_rows=1, pattern(s)#2: fail failing_rows=3}
---
name: a count above an engine's limit
tables: {"t(s string)": [[aaa], [""]]}
contract: {table: t, expect: [pattern: {column: s, regex: '^a{1,600}$'}]}
want: {pattern(s): fail failing_rows=1}
---
name: length counts characters
tables: {"t(s string)": [["é"], ["名前"], ["😀"], [""], [null], ["a "]]}
contract: {table: t, expect: [length: {column: s, min: 1, max: 1}]}
want: {length(s): fail failing_rows=3 rows=6}
---
name: an expression that is NULL fails
tables: {"t(lo integer, hi integer)": [[1, 5], [2, null]]}
contract: {table: t, expect: [expression: lo <= hi, {expression: lo <= hi, allow_null: true, name: lenient}]}
want: {expression: fail failing_rows=1, lenient: pass}
---
name: where guards an expression
tables: {"t(total integer, n integer)": [[10, 0], [10, 2]]}
contract: {table: t, expect: [{expression: total / n = 5, where: n <> 0}]}
want: {expression: pass rows=1}
---
name: a rule that is rejected takes no other down
tables: {"t(a integer, s string)": [[1, x], [null, y]]}
contract:
  table: t
  expect:
    - not_null: a
    - expression: no_such_function(a) > 0
    - range: {column: a, min: 1}
    - range: {column: s, min: 1}
    - pattern: {column: a, regex: x}
    - length: {column: gone, max: 1}
    - accepted_values: {column: a, values: [x]}
    - freshness: {column: a, max_age: 1h}
    - {row_count: {min: 1}, where: gone > 0}
want:
  not_null(a): fail failing_rows=1
  expression: error
  range(a): pass
  range(s): "fail: not a number"
  pattern(a): "fail: not text"
  length(gone): "fail: no column"
  accepted_values(a): "fail: not a number"
  freshness(a): "fail: not a date"
  row_count: error
---
name: references leave NULLs alone on both sides
tables: {"parent(id bigint)": [[10], [10], [null]], "child(id integer)": [[10], [77], [null]]}
contract: {table: child, expect: [references: {columns: id, table: "${schema}.parent", to: id}]}
want: {references(id): fail failing_rows=1 rows=3}
---
name: a composite reference
tables: {"parent(x integer, y string)": [[1, a], [2, b], [3, null]], "child(a integer, b string)": [[1, a], [1, b], [3, null], [0, ""]]}
contract: {table: child, expect: [references: {columns: [a, b], table: parent, to: [x, y]}]}
want: {"references(a, b)": fail failing_rows=2 rows=4}
---
name: a table that refers to itself
tables: {"t(id bigint, boss bigint)": [[1, null], [2, 1], [3, 9]], "nobody(id bigint)": []}
contract:
  table: t
  expect: [references: {columns: boss, table: t, to: id}, {references: {columns: id, table: nobody}, where: t.id > 1}]
want: {references(boss): fail failing_rows=1, references(id): fail failing_rows=2 rows=2}
---
name: a reference to what is missing or of another kind
tables: {"t(id bigint)": [[1]], "parent(id string)": [["1"]]}
contract:
  table: t
  expect: [references: {columns: id, table: gone}, references: {columns: id, table: parent, to: key}, references: {columns: id, table: parent}]
want: {references(id): "fail: no table", references(id)#2: "fail: no column", references(id)#3: "fail: but"}
---
name: freshness
tables:
  t(at timestamp, z timestamptz, day date, ahead timestamp, none timestamp):
    - ["2026-06-15 10:30:00", "2026-06-15 11:00:00", 2026-06-14, "2026-06-15 13:00:01", null]
    - ["2020-01-01 00:00:00", null, null, "2026-06-15 12:00:00", null]
  empty(at timestamp not null): []
contract:
  - table: t
    expect:
      - freshness: {column: at, max_age: 90m}
      - {freshness: {column: at, max_age: 89m}, name: stale}
      - {freshness: {column: at, max_age: 3h, timezone: Europe/Berlin}, name: berlin}
      - freshness: {column: z, max_age: 1h, timezone: Asia/Tokyo}
      - freshness: {column: day, max_age: 12h}
      - freshness: {column: ahead, max_age: 2d}
      - freshness: {column: none, max_age: 2d}
  - {table: empty, expect: [{freshness: {column: at, max_age: 36500d}, name: no_rows}]}
want:
  freshness(at): pass age_seconds=5400 newest=2026-06-15T10:30:00Z
  stale: fail
  berlin: fail age_seconds=12600
  freshness(z): pass age_seconds=3600
  freshness(day): pass age_seconds=43200
  freshness(ahead): "fail: future"
  freshness(none): fail newest=NULL
  no_rows: fail newest=NULL
---
name: a sum does not overflow
tables: {"t(h bigint)": [[9223372036854775807], [9223372036854775807]]}
contract: {table: t, expect: [aggregate: {function: sum, column: h, min: 0}]}
want: {aggregate(h): pass value=18446744073709551614}
---
name: two aggregates of one column keep their own values
tables: {"t(v decimal(9,2), s string, day date)": [[1.50, a, 2026-01-01], [2.25, A, 2026-03-01], [null, a, null], [2.25, null, null]]}
contract:
  table: t
  expect:
    - aggregate: {function: min, column: v, min: 1.5}
    - aggregate: {function: max, column: v, below: 2.25}
    - {aggregate: {function: avg, column: v, min: 2, max: 2}, name: mean}
    - {aggregate: {function: sum, column: v, max: 1}, where: v < 2, name: narrowed}
    - aggregate: {function: count_distinct, column: s, max: 1}
    - aggregate: {function: max, column: day, max: 2026-02-01}
want:
  aggregate(v): pass value=1.5
  aggregate(v)#2: fail value=2.25
  mean: pass value=2
  narrowed: fail value=1.5
  aggregate(s): fail value=2
  aggregate(day): fail value=2026-03-01T00:00:00Z
---
name: a bound on a NULL aggregate fails
tables: {"t(v integer not null)": []}
contract:
  table: t
  expect:
    - aggregate: {function: sum, column: v, min: 0}
    - aggregate: {function: max, column: v, max: 9}
    - aggregate: {function: count_distinct, column: v, max: 9}
want: {aggregate(v): fail value=NULL, aggregate(v)#2: fail value=NULL, aggregate(v)#3: pass value=0}
---
name: sql gives one number
tables: {"t(v integer)": [[1], [2], [3]]}
contract:
  table: t
  expect:
    - sql: {query: "SELECT COUNT(*) FROM t WHERE v > 5;"}
    - {sql: {query: SELECT COUNT(*) FROM t}, name: not_zero}
    - {sql: {query: "SELECT SUM(v) FROM ${table}", min: 5, max: 5}, where: v > 1, name: narrowed}
    - {sql: {query: SELECT v FROM t WHERE v > 5}, name: no_row}
want: {sql: pass value=0, not_zero: fail value=3, narrowed: pass value=5, no_row: fail value=NULL}
---
name: sql that gives anything else is an error
tables: {"t(v integer, s string)": [[0, a], [1, b]]}
contract:
  table: t
  expect:
    - {sql: {query: SELECT v FROM t}, name: rows}
    - {sql: {query: "SELECT MIN(v), MAX(v) FROM t"}, name: columns}
    - {sql: {query: SELECT MAX(s) FROM t}, name: text}
    - sql: {query: SELECT MIN(v) FROM t}
    - row_count_change: {max: 10%}
want: {rows: error, columns: error, text: error, sql: pass, row_count_change: "error: no history"}
---
name: a reference is not rounded to its parent's type
tables:
  child(fine decimal(10,2), wide bigint, at timestamp, f double): [[1.25, 65537, "2026-01-01 12:00:00", 1.5], [1.00, 1, "2026-01-01 00:00:00", 1]]
  parent(coarse decimal(10,1), narrow smallint, day date): [[1.2, 1, 2026-01-01], [1.0, 2, null], [1.3, null, null]]
contract:
  table: child
  columns: [{name: fine, type: "decimal(10,2)"}]
  expect:
    - {references: {columns: fine, table: parent, to: coarse}, name: scale}
    - {references: {columns: fine, table: parent, to: narrow}, name: integer}
    - {references: {columns: wide, table: parent, to: narrow}, name: width}
    - {references: {columns: at, table: parent, to: day}, name: day}
    - {references: {columns: f, table: parent, to: narrow}, name: float}
    - range: {column: at, min: "2026-01-01 00:00:00 UTC"}
    - count: {of: missing, column: at, values: ["2026-01-01 12:00:00"], min: 1, max: 1}
want: {scale: fail failing_rows=1, integer: fail failing_rows=1, width: fail failing_rows=1, day: fail failing_rows=1, float: fail failing_rows=1}
