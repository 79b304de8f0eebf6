-- shop.orders: table_exists, columns_present, no_unexpected_columns, types_match, nullability_matches
SELECT
  '' AS table_catalog,
  table_schema,
  table_name,
  IF(t.table_type = 'VIEW' OR table_name IN (
    SELECT name
    FROM system.metadata.materialized_views
    WHERE catalog_name = current_catalog
      AND schema_name IN ('shop')
      AND name IN ('customers', 'orders')
  ), 'computed VIEW derived', 'computed') AS table_kind,
  '' AS estimated_rows,
  c.column_name,
  regexp_replace(c.data_type, '([(]|, )([^(),"]*[^\w(),"][^(),"]*) ' ||
    '(boolean|\w*int|integer|real|double|decimal|\w*char|varbinary|json|uuid|date|time|timestamp|array|map|row)\b', '$1"$2" $3') AS data_type,
  '' AS held_type,
  CASE
    WHEN c.is_nullable = 'NO' THEN 'not null'
    WHEN t.table_type <> 'BASE TABLE' THEN 'undeclarable'
    WHEN EXISTS (SELECT 1 FROM system.metadata.catalogs WHERE catalog_name = current_catalog AND connector_name IN ('hive', 'hudi')) THEN 'undeclarable'
    ELSE 'nullable'
  END AS nullability,
  '' AS collated,
  '' AS enforced_keys,
  'unknown' AS column_grants
FROM (
  SELECT
    table_schema,
    table_name,
    column_name,
    ordinal_position,
    data_type,
    is_nullable
  FROM "information_schema"."columns"
  WHERE table_schema IN ('shop')
    AND table_name IN ('customers', 'orders')
) AS c
LEFT JOIN (
  SELECT
    table_schema,
    table_name,
    'VIEW' AS table_type
  FROM "information_schema"."views"
  WHERE table_schema IN ('shop')
    AND table_name IN ('customers', 'orders')
) AS t USING (table_schema, table_name)
ORDER BY table_name, c.ordinal_position;

-- shop.orders: primary_key, row_count, references(customer_id), row_count_change, not_null(status), count(status),
--   null_ratio(email), range(amount), range(weight), range(created_at), accepted_values(status), pattern(email),
--   length(status), expression, freshness(created_at), aggregate(amount)
SELECT
  COUNT(CASE WHEN "id" IS NULL THEN 1 END) AS "primary_key: null_rows",
  COUNT(*) AS "all: rows",
  COUNT(CASE WHEN "status" IS NULL THEN 1 END) AS "not_null(status): failing_rows",
  COUNT(CASE WHEN "email" IS NULL THEN 1 END) AS "null_ratio(email): failing_rows",
  COUNT(CASE WHEN ("amount" < 0 OR "amount" > DECIMAL '9999.99') THEN 1 END) AS "range(amount): failing_rows",
  COUNT(CASE WHEN ("weight" <= DOUBLE '0.1' OR is_nan("weight")) THEN 1 END) AS "range(weight): failing_rows",
  COUNT(CASE WHEN "created_at" < TIMESTAMP '2020-01-01 00:00:00' THEN 1 END) AS "range(created_at): failing_rows",
  COUNT(CASE WHEN (amount > 0) THEN 1 END) AS "accepted_values(status): rows",
  COUNT(CASE WHEN (amount > 0) THEN CASE WHEN "status" IS NOT NULL AND "status" NOT IN ('new', 'it''s paid', 'a\b?') THEN 1 END END) AS "accepted_values(status): failing_rows",
  COUNT(CASE WHEN NOT regexp_like(CAST("email" AS VARCHAR), '\A[^@]+@[^\n]+\.[Cc][Oo][Mm]\z') THEN 1 END) AS "pattern(email): failing_rows",
  COUNT(CASE WHEN LENGTH("status") > 20 THEN 1 END) AS "length(status): failing_rows",
  COUNT(CASE WHEN NOT COALESCE((amount >= weight), FALSE) THEN 1 END) AS "expression: failing_rows",
  COUNT("created_at") AS "freshness(created_at): values",
  (date_diff('second', TIMESTAMP '1970-01-01 00:00:00', date_trunc('second', CAST(MAX("created_at") AS timestamp(12)))) + CAST(COALESCE(regexp_extract(CAST(MAX("created_at") AS VARCHAR), '[.][0-9]+'), '0') AS DECIMAL(12, 12))) * 1000000 AS "freshness(created_at): newest",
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

-- shop.orders: references(customer_id)
SELECT COUNT(*) AS "references(customer_id): failing_rows"
FROM "shop"."orders"
WHERE (region = 'eu')
  AND "customer_id" IS NOT NULL AND NOT EXISTS (
    SELECT 1
    FROM (
      SELECT "id" AS assay_key_1
      FROM "shop"."customers"
      WHERE "id" IS NOT NULL
    ) AS assay_parent
    WHERE assay_key_1 = "customer_id"
  );

-- shop.orders: sql
SELECT (
  WITH assay_rows AS (
    SELECT *
    FROM "shop"."orders"
    WHERE (region = 'eu')
  )
  SELECT (SELECT COUNT(*) FROM assay_rows WHERE id < 0)
) AS "sql: value";
