-- shop.orders: table_exists, columns_present, no_unexpected_columns, types_match, nullability_matches
SELECT
  '' AS table_catalog,
  c.table_schema,
  c.table_name,
  CASE
    WHEN match(t.engine, '(Replacing|Collapsing|Summing|Aggregating|Coalescing|Graphite)MergeTree') THEN 'collapsing'
    WHEN t.engine = 'Dictionary' THEN 'stored'
    WHEN t.total_rows IS NULL OR t.engine IN ('Merge', 'Buffer', 'MaterializedView', 'Alias') THEN 'computed'
    ELSE 'stored'
  END || ' ' || t.engine || if(t.engine = 'View' OR t.create_table_query LIKE '% ALIAS %', ' derived', '') AS table_kind,
  t.total_rows AS estimated_rows,
  c.column_name,
  c.data_type,
  '' AS held_type,
  CASE
    WHEN match(c.data_type, '^(LowCardinality[(]|SimpleAggregateFunction[(][^,]+, )*(Nullable|Variant|Dynamic)') THEN 'nullable'
    WHEN match(t.engine, '(MergeTree|Memory|Log)$') THEN 'never null'
    ELSE 'not null'
  END AS nullability,
  '' AS collated,
  '' AS enforced_keys,
  if(countMatches(t.create_table_query, '[(,] ?`') = COUNT(*) OVER (PARTITION BY c.table_name), '', 'unknown') AS column_grants,
  COUNT(*) OVER () AS answer_rows
FROM (
  SELECT
    table_schema,
    table_name,
    column_name,
    data_type,
    ordinal_position
  FROM information_schema.columns
  WHERE table_schema = 'shop'
    AND table_name IN ('customers', 'orders')
) AS c
LEFT JOIN (
  SELECT
    name,
    engine,
    total_rows,
    create_table_query
  FROM system.tables
  WHERE database = 'shop'
    AND name IN ('customers', 'orders')
) AS t ON t.name = c.table_name
ORDER BY c.table_name, c.ordinal_position;

-- shop.orders: primary_key, row_count, row_count_change, not_null(status), count(status), null_ratio(email),
--   range(amount), range(weight), range(created_at), accepted_values(status), pattern(email), length(status),
--   expression, references(customer_id), freshness(created_at), aggregate(amount)
SELECT
  COUNT(CASE WHEN "id" IS NULL THEN 1 END) AS "primary_key: null_rows",
  COUNT(*) AS "all: rows",
  COUNT(CASE WHEN "status" IS NULL THEN 1 END) AS "not_null(status): failing_rows",
  COUNT(CASE WHEN "email" IS NULL THEN 1 END) AS "null_ratio(email): failing_rows",
  COUNT(CASE WHEN ("amount" < CAST('0' AS Decimal(12, 2)) OR "amount" > CAST('9999.99' AS Decimal(12, 2))) THEN 1 END) AS "range(amount): failing_rows",
  COUNT(CASE WHEN ("weight" <= toFloat64(0.1) OR isNaN("weight")) THEN 1 END) AS "range(weight): failing_rows",
  COUNT(CASE WHEN "created_at" < toDateTime64('2020-01-01 00:00:00', 6, 'UTC') THEN 1 END) AS "range(created_at): failing_rows",
  COUNT(CASE WHEN (amount > 0) THEN 1 END) AS "accepted_values(status): rows",
  COUNT(CASE WHEN (amount > 0) THEN CASE WHEN "status" IS NOT NULL AND "status" NOT IN ('new', 'it''s paid', 'a\\b?') THEN 1 END END) AS "accepted_values(status): failing_rows",
  COUNT(CASE WHEN NOT match(toString("email"), '^[^@]+@[^\\n]+\\.[Cc][Oo][Mm]$') THEN 1 END) AS "pattern(email): failing_rows",
  COUNT(CASE WHEN lengthUTF8("status") > 20 THEN 1 END) AS "length(status): failing_rows",
  COUNT(CASE WHEN NOT COALESCE((amount >= weight), FALSE) THEN 1 END) AS "expression: failing_rows",
  COUNT(CASE WHEN "customer_id" IS NOT NULL AND NOT ("customer_id" GLOBAL IN (
    SELECT "id"
    FROM "shop"."customers"
    WHERE "id" IS NOT NULL
  )) THEN 1 END) AS "references(customer_id): failing_rows",
  COUNT("created_at") AS "freshness(created_at): values",
  toUnixTimestamp64Micro(toDateTime64(MAX("created_at"), 6, 'UTC')) AS "freshness(created_at): newest",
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
