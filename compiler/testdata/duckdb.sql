-- shop.orders: table_exists, columns_present, no_unexpected_columns, types_match, nullability_matches
SELECT
  c.table_catalog,
  c.table_schema,
  c.table_name,
  CASE WHEN t.table_oid IS NULL THEN 'computed derived' ELSE 'stored' END AS table_kind,
  t.estimated_size,
  c.column_name,
  c.data_type,
  '' AS held_type,
  CASE WHEN t.table_oid IS NULL THEN 'undeclarable' WHEN c.is_nullable = 'YES' THEN 'nullable' ELSE 'never null' END AS nullability,
  CASE WHEN t.table_oid IS NULL OR t.sql ILIKE '%collate%' THEN 'collated' END AS collated,
  k.ids AS enforced_keys,
  '' AS column_grants
FROM information_schema.columns AS c
LEFT JOIN duckdb_tables() AS t
  ON (t.database_name, t.schema_name, t.table_name) = (c.table_catalog, c.table_schema, c.table_name)
LEFT JOIN (
  SELECT
    table_oid,
    name,
    string_agg(constraint_index, ',') AS ids
  FROM (SELECT *, lower(unnest(constraint_column_names)) AS name FROM duckdb_constraints())
  WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE')
  GROUP BY table_oid, name
) AS k ON k.table_oid = t.table_oid AND k.name = lower(c.column_name) AND t.sql NOT ILIKE '%collate%'
WHERE (c.table_catalog = current_database() AND LOWER(c.table_schema) = LOWER('shop') OR LOWER(c.table_catalog) = LOWER('shop') AND c.table_schema = 'main')
  AND LOWER(c.table_name) IN (LOWER('customers'), LOWER('orders'))
ORDER BY c.table_name, c.ordinal_position;

-- shop.orders: primary_key, row_count, row_count_change, not_null(status), count(status), null_ratio(email),
--   range(amount), range(weight), range(created_at), accepted_values(status), pattern(email), length(status),
--   expression, references(customer_id), freshness(created_at), aggregate(amount)
SELECT
  COUNT(CASE WHEN "id" IS NULL THEN 1 END) AS "primary_key: null_rows",
  COUNT(*) AS "all: rows",
  COUNT(CASE WHEN "status" IS NULL THEN 1 END) AS "not_null(status): failing_rows",
  COUNT(CASE WHEN "email" IS NULL THEN 1 END) AS "null_ratio(email): failing_rows",
  COUNT(CASE WHEN ("amount" < 0 OR "amount" > 9999.99) THEN 1 END) AS "range(amount): failing_rows",
  COUNT(CASE WHEN ("weight" <= CAST('0.1' AS DOUBLE PRECISION) OR isnan("weight")) THEN 1 END) AS "range(weight): failing_rows",
  COUNT(CASE WHEN "created_at" < TIMESTAMP '2020-01-01 00:00:00' THEN 1 END) AS "range(created_at): failing_rows",
  COUNT(CASE WHEN (amount > 0) THEN 1 END) AS "accepted_values(status): rows",
  COUNT(CASE WHEN (amount > 0) THEN CASE WHEN "status" IS NOT NULL AND "status" COLLATE "binary" NOT IN ('new', 'it''s paid', 'a\b?') THEN 1 END END) AS "accepted_values(status): failing_rows",
  COUNT(CASE WHEN NOT regexp_matches(CAST("email" AS VARCHAR) COLLATE "binary", '^[^@]+@[^\n]+\.[Cc][Oo][Mm]$') THEN 1 END) AS "pattern(email): failing_rows",
  COUNT(CASE WHEN LENGTH("status" COLLATE "binary") > 20 THEN 1 END) AS "length(status): failing_rows",
  COUNT(CASE WHEN NOT COALESCE((amount >= weight), FALSE) THEN 1 END) AS "expression: failing_rows",
  COUNT(CASE WHEN "customer_id" IS NOT NULL AND NOT ("customer_id" IN (
    SELECT "id"
    FROM "shop"."customers"
    WHERE "id" IS NOT NULL
  )) THEN 1 END) AS "references(customer_id): failing_rows",
  COUNT("created_at") AS "freshness(created_at): values",
  epoch_us(MAX("created_at")) AS "freshness(created_at): newest",
  COUNT("amount") AS "aggregate(amount): values",
  SUM("amount") AS "aggregate(amount): value"
FROM "shop"."orders"
WHERE (region = 'eu');

-- shop.orders: primary_key
SELECT
  COUNT(*) AS "primary_key: duplicate_keys",
  COALESCE(SUM(assay_copies - 1), 0) AS "primary_key: duplicate_rows"
FROM (
  SELECT COUNT(*) AS assay_copies
  FROM "shop"."orders"
  WHERE (region = 'eu')
    AND "id" IS NOT NULL
  GROUP BY "id"
  HAVING COUNT(*) > 1
) AS duplicates;

-- shop.orders: unique(customer_id, created_at)
SELECT
  COUNT(*) AS "unique(customer_id, created_at): duplicate_keys",
  COALESCE(SUM(assay_copies - 1), 0) AS "unique(customer_id, created_at): duplicate_rows"
FROM (
  SELECT COUNT(*) AS assay_copies
  FROM "shop"."orders"
  WHERE (region = 'eu')
    AND "customer_id" IS NOT NULL AND "created_at" IS NOT NULL
  GROUP BY "customer_id", "created_at"
  HAVING COUNT(*) > 1
) AS duplicates;

-- shop.orders: sql
SELECT (
  WITH assay_rows AS (
    SELECT *
    FROM "shop"."orders"
    WHERE (region = 'eu')
  )
  SELECT (SELECT COUNT(*) FROM assay_rows WHERE id < 0)
) AS "sql: value";
