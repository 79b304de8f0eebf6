file: data/customers.csv
strict: true
columns:
  - {name: id, type: bigint, nullable: false}
  - {name: name, type: string, nullable: false}
  - {name: email, type: string}
  - {name: zip, type: varchar(5)}
  - {name: signed_up, type: date}
expect:
  - primary_key: id
  - unique: email
  - null_ratio: {column: email, max: 25%}
  - pattern: {column: zip, regex: '^\d{5}$'}
