name: a composite key whose parts repeat
tables: {"t(id integer, time time)": [[1, "20:00:00"], [1, "21:00:00"], [2, "20:00:00"], [3, "20:00:00"]]}
contract: {table: t, expect: [primary_key: [id, time]]}
want: {primary_key: pass}
---
name: a composite key that repeats
tables: {"t(id integer, time time)": [[1, "20:00:00"], [2, "21:00:00"], [1, "20:00:00"]]}
contract: {table: t, expect: [primary_key: [id, time]]}
want: {primary_key: fail null_rows=0 duplicate_keys=1 duplicate_rows=1}
---
name: one key on three rows beside a NULL
tables: {"t(k bigint)": [[5], [5], [5], [null]]}
contract: {table: t, expect: [primary_key: k, unique: k, row_count: {min: 4, max: 4}]}
want: {primary_key: fail null_rows=1 duplicate_keys=1 duplicate_rows=2, unique(k): fail duplicate_keys=1 duplicate_rows=2, row_count: pass rows=4}
---
name: rows with a NULL are no duplicates
tables: {"t(a integer, b integer)": [[4, null], [4, null]]}
contract: {table: t, expect: [primary_key: [a, b], unique: [a, b]]}
want: {primary_key: 'fail null_rows=2 duplicate_keys=0 duplicate_rows=0: NULL in "b"', "unique(a, b)": pass}
---
name: keys are never concatenated
tables: {"t(a string, b string)": [[p-q, r], [p, q-r], ["", z], [z, ""], [pq, r], [p, qr]]}
contract: {table: t, expect: [primary_key: [a, b]]}
want: {primary_key: pass}
---
name: negative and extreme keys
tables:
  t(k bigint): [[-9223372036854775808], [9223372036854775807], [-1], [0], [63], [64], [-64], [-65], [4294967296]]
  u(k bigint): [[-9223372036854775808], [-9223372036854775808], [-1], [-1], [63]]
contract: [{table: t, expect: [primary_key: k]}, {table: u, expect: [primary_key: k]}]
want: {t/primary_key: pass, u/primary_key: fail duplicate_keys=2 duplicate_rows=2}
---
name: keys of other types
tables:
  t(d decimal(9,2), s string, day date, at timestamp, flag boolean):
    - [1.0, a, 2026-01-01, "2026-01-01 00:00:00.000001", true]
    - [1.00, a, 2026-01-01, "2026-01-01 00:00:00.000002", false]
contract: {table: t, expect: [unique: d, unique: s, unique: day, unique: at, unique: flag, unique: [s, day, at]]}
want: {unique(d): fail duplicate_keys=1, unique(s): fail duplicate_keys=1, unique(day): fail duplicate_keys=1}
---
name: where narrows a key and a row count
tables: {"t(k bigint, live integer)": [[1, 1], [1, 0], [2, 1], [null, 0], [2, 2]]}
contract:
  table: t
  where: live > 0 OR live < 0 -- a comment to the end of the line
  expect:
    - {primary_key: k, where: live = 1}
    - unique: k
    - row_count: {min: 3, max: 3}
    - {row_count: {above: 2}, where: live = 1, name: ones}
want: {primary_key: pass, unique(k): fail duplicate_keys=1 duplicate_rows=1, ones: fail rows=2}
---
name: a new row that repeats an old key fails
tables:
  t(k bigint, v integer, day date):
    - [1, null, 2026-01-01]
    - [2, 1, 2026-01-01]
    - [2, 1, 2026-01-01]
    - [1, 1, 2026-02-01]
    - [3, null, null]
since: 2026-02-01
contract:
  table: t
  incremental: {column: day}
  expect: [primary_key: k, unique: [k, v], not_null: v, row_count: {min: 5}]
want: {primary_key: fail duplicate_keys=1 duplicate_rows=1, not_null(v): fail failing_rows=1 rows=2, row_count: pass rows=5}
