-- shop.orders: table_exists, columns_present, no_unexpected_columns, types_match, nullability_matches
SELECT
  '' AS table_catalog,
  t.table_schema,
  t.table_name,
  IFF(t.table_type = 'BASE TABLE', 'stored', 'computed') || CASE
    WHEN t.is_iceberg = 'YES' THEN ' ICEBERG'
    WHEN t.table_type IN ('VIEW', 'MATERIALIZED VIEW') THEN ' VIEW derived'
    ELSE ''
  END AS table_kind,
  t.row_count AS estimated_rows,
  c.column_name,
  COALESCE('ARRAY(' || e.spelled_type || ')', c.spelled_type) AS column_type,
  '' AS held_type,
  CASE
    WHEN t.table_type IN ('VIEW', 'MATERIALIZED VIEW', 'EXTERNAL TABLE') THEN 'undeclarable'
    WHEN c.is_nullable = 'NO' THEN 'not null'
    ELSE 'nullable'
  END AS nullability,
  IFF(c.data_type = 'TEXT', 'collated', '') AS collated,
  '' AS enforced_keys,
  '' AS column_grants
FROM (
  SELECT
    table_schema, table_name,
    table_type, is_iceberg, row_count
  FROM INFORMATION_SCHEMA.TABLES
  WHERE table_schema IN ('SHOP', 'shop')
    AND table_name IN ('CUSTOMERS', 'ORDERS', 'customers', 'orders')
) AS t
LEFT JOIN (
  SELECT
    table_schema, table_name,
    column_name, ordinal_position, is_nullable, data_type, dtd_identifier,
    COALESCE(CASE
      WHEN data_type = 'NUMBER' THEN 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')'
      WHEN data_type = 'TEXT' THEN 'VARCHAR(' || character_maximum_length || ')'
      WHEN data_type = 'BINARY' THEN 'BINARY(' || COALESCE(character_maximum_length, character_octet_length) || ')'
      WHEN data_type LIKE 'TIME%' THEN data_type || '(' || datetime_precision || ')'
    END, data_type) AS spelled_type
  FROM INFORMATION_SCHEMA.COLUMNS
  WHERE table_schema IN ('SHOP', 'shop')
    AND table_name IN ('CUSTOMERS', 'ORDERS', 'customers', 'orders')
) AS c ON t.table_schema = c.table_schema AND t.table_name = c.table_name
LEFT JOIN (
  SELECT
    object_schema, object_name,
    collection_type_identifier,
    COALESCE(CASE
      WHEN data_type = 'NUMBER' THEN 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')'
      WHEN data_type = 'TEXT' THEN 'VARCHAR(' || character_maximum_length || ')'
      WHEN data_type = 'BINARY' THEN 'BINARY(' || COALESCE(character_maximum_length, character_octet_length) || ')'
      WHEN data_type LIKE 'TIME%' THEN data_type || '(' || datetime_precision || ')'
    END, data_type) AS spelled_type
  FROM INFORMATION_SCHEMA.ELEMENT_TYPES
  WHERE object_schema IN ('SHOP', 'shop')
    AND object_name IN ('CUSTOMERS', 'ORDERS', 'customers', 'orders')
) AS e ON e.object_schema = c.table_schema AND e.object_name = c.table_name
  AND e.collection_type_identifier = c.dtd_identifier AND c.data_type = 'ARRAY'
ORDER BY t.table_schema, t.table_name, c.ordinal_position;

-- shop.orders: primary_key, row_count, references(customer_id), row_count_change, not_null(status), count(status),
--   null_ratio(email), range(amount), range(weight), range(created_at), accepted_values(status), pattern(email),
--   length(status), expression, freshness(created_at), aggregate(amount)
SELECT
  COUNT(CASE WHEN "ID" IS NULL THEN 1 END) AS "primary_key: null_rows",
  COUNT(*) AS "all: rows",
  COUNT(CASE WHEN "STATUS" IS NULL THEN 1 END) AS "not_null(status): failing_rows",
  COUNT(CASE WHEN "EMAIL" IS NULL THEN 1 END) AS "null_ratio(email): failing_rows",
  COUNT(CASE WHEN ("AMOUNT" < 0 OR "AMOUNT" > 9999.99) THEN 1 END) AS "range(amount): failing_rows",
  COUNT(CASE WHEN ("WEIGHT" <= CAST('0.1' AS DOUBLE) OR "WEIGHT" = CAST('NaN' AS DOUBLE)) THEN 1 END) AS "range(weight): failing_rows",
  COUNT(CASE WHEN "CREATED_AT" < CAST('2020-01-01 00:00:00' AS TIMESTAMP_NTZ) THEN 1 END) AS "range(created_at): failing_rows",
  COUNT(CASE WHEN (amount > 0) THEN 1 END) AS "accepted_values(status): rows",
  COUNT(CASE WHEN (amount > 0) THEN CASE WHEN "STATUS" IS NOT NULL AND COLLATE("STATUS", '') NOT IN ('new', 'it''s paid', 'a\\b?') THEN 1 END END) AS "accepted_values(status): failing_rows",
  COUNT(CASE WHEN NOT REGEXP_LIKE(COLLATE(CAST("EMAIL" AS VARCHAR), ''), '.*(^[^@]+@[^\\n]+\\.[Cc][Oo][Mm]$).*', 's') THEN 1 END) AS "pattern(email): failing_rows",
  COUNT(CASE WHEN LENGTH(COLLATE("STATUS", '')) > 20 THEN 1 END) AS "length(status): failing_rows",
  COUNT(CASE WHEN NOT COALESCE((amount >= weight), FALSE) THEN 1 END) AS "expression: failing_rows",
  COUNT("CREATED_AT") AS "freshness(created_at): values",
  DATE_PART(EPOCH_MICROSECOND, CAST(MAX("CREATED_AT") AS TIMESTAMP_TZ)) AS "freshness(created_at): newest",
  COUNT("AMOUNT") AS "aggregate(amount): values",
  SUM("AMOUNT") AS "aggregate(amount): value"
FROM "SHOP"."ORDERS"
WHERE (region = 'eu');

-- shop.orders: primary_key
SELECT
  COUNT(*) AS "primary_key: duplicate_keys",
  COALESCE(SUM(assay_copies - 1), 0) AS "primary_key: duplicate_rows"
FROM (
  SELECT COUNT(*) AS assay_copies
  FROM "SHOP"."ORDERS"
  WHERE (region = 'eu')
    AND "ID" IS NOT NULL
  GROUP BY IFF(HASH("ID") % 2 < 2, "ID", NULL)
  HAVING COUNT(*) > 1
) AS duplicates;

-- shop.orders: unique(customer_id, created_at)
SELECT
  COUNT(*) AS "unique(customer_id, created_at): duplicate_keys",
  COALESCE(SUM(assay_copies - 1), 0) AS "unique(customer_id, created_at): duplicate_rows"
FROM (
  SELECT COUNT(*) AS assay_copies
  FROM "SHOP"."ORDERS"
  WHERE (region = 'eu')
    AND "CUSTOMER_ID" IS NOT NULL AND "CREATED_AT" IS NOT NULL
  GROUP BY IFF(HASH("CUSTOMER_ID") % 2 < 2, "CUSTOMER_ID", NULL), IFF(HASH("CREATED_AT") % 2 < 2, "CREATED_AT", NULL)
  HAVING COUNT(*) > 1
) AS duplicates;

-- shop.orders: references(customer_id)
SELECT COUNT(*) AS "references(customer_id): failing_rows"
FROM "SHOP"."ORDERS"
WHERE (region = 'eu')
  AND "CUSTOMER_ID" IS NOT NULL AND NOT EXISTS (
    SELECT 1
    FROM (
      SELECT IFF(HASH("ID") % 2 < 2, "ID", NULL) AS assay_key_1
      FROM "SHOP"."CUSTOMERS"
      WHERE "ID" IS NOT NULL
    ) AS assay_parent
    WHERE assay_key_1 = IFF(HASH("CUSTOMER_ID") % 2 < 2, "CUSTOMER_ID", NULL)
  );

-- shop.orders: sql
SELECT (
  WITH assay_rows AS (
    SELECT *
    FROM "SHOP"."ORDERS"
    WHERE (region = 'eu')
  )
  SELECT (SELECT COUNT(*) FROM assay_rows WHERE id < 0)
) AS "sql: value";
