file: data/orders.csv
columns:
  - {name: id, type: bigint, nullable: false}
  - {name: customer_id, type: bigint, nullable: false}
  - {name: status, type: string}
  - {name: amount, type: "decimal(12,2)"}
  - {name: ordered_at, type: timestamp}
  - {name: shipped_at, type: timestamp}
expect:
  - primary_key: id
  - row_count: {min: 1}
  - accepted_values: {column: status, values: [new, paid, shipped, returned]}
  - range: {column: amount, above: 0, max: 10000}
  - references: {columns: customer_id, file: data/customers.csv, to: id}
  - expression: shipped_at >= ordered_at
    name: shipped_after_ordered
    allow_null: true
---
file: data/order_items.jsonl
expect:
  - primary_key: [order_id, line]
  - range: {column: quantity, min: 1}
  - references: {columns: order_id, file: data/orders.csv, to: id}
