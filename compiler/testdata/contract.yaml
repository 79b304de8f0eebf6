# One expectation of each kind. The .sql files beside this one hold what it compiles to, for review.
table: shop.orders
strict: true
where: region = ${region}
columns:
  - {name: id, type: bigint, nullable: false}
  - {name: amount, type: "decimal(12,2)"}
  - {name: weight, type: double}
  - {name: status, type: string}
  - {name: created_at, type: timestamp}
expect:
  - primary_key: id
  - row_count: {min: 1}
  - unique: [customer_id, created_at]
  - not_null: status
  - null_ratio: {column: email, max: 10%}
  - range: {column: amount, min: 0, below: 9999.995}
  - range: {column: weight, above: 0.1}
  - range: {column: created_at, min: 2020-01-01}
  - accepted_values: {column: status, values: [new, "it's paid", 'a\b?']}
    where: amount > 0
  - pattern: {column: email, regex: '(?i)^[^@]+@.+\.com$'}
  - length: {column: status, max: 20}
  - expression: amount >= weight -- a comment
  - references: {columns: customer_id, table: shop.customers, to: id}
  - freshness: {column: created_at, max_age: 1d}
  - aggregate: {function: avg, column: amount, max: 100}
  - sql: {query: "SELECT COUNT(*) FROM ${table} WHERE id < 0"}
  - count: {of: nulls, column: status, unit: percent, below: 5}
  - row_count_change: {max: 20%}
