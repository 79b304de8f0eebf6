# A load that went wrong. Add --samples 3 to see the offending rows.
file: data/orders.csv
columns:
  - {name: id, type: bigint}
  - {name: amount, type: "decimal(12,2)"}
expect:
  - primary_key: id
  - row_count: {min: 1}
  - range: {column: amount, min: 0}
  - references: {columns: customer_id, file: data/customers.csv, to: id}
  - accepted_values: {column: status, values: [new, paid, shipped]}
    severity: advisory
---
# A column was renamed, which stops this table's other checks.
file: data/customers.csv
columns:
  - {name: id, type: bigint}
  - {name: email, type: string}
expect:
  - primary_key: id
