-- shop.orders: table_exists, columns_present, no_unexpected_columns, types_match, nullability_matches
SELECT
  '' AS table_catalog,
  c.nspname AS table_schema,
  c.relname AS table_name,
  CASE WHEN c.relkind IN ('v', 'f') THEN 'computed derived' ELSE 'stored' END AS table_kind,
  c.estimated_rows,
  a.attname AS column_name,
  pg_catalog.format_type(a.atttypid, a.atttypmod) AS data_type,
  CASE WHEN t.typtype IN ('c', 'd', 'e') THEN (
    WITH RECURSIVE base (id, modifier) AS (
      SELECT a.atttypid, a.atttypmod
      UNION ALL
      SELECT d.typbasetype, d.typtypmod FROM base JOIN pg_catalog.pg_type AS d ON d.oid = base.id AND d.typtype = 'd'
    )
    SELECT CASE b.typtype WHEN 'e' THEN 'enum' WHEN 'c' THEN 'record' ELSE pg_catalog.format_type(base.id, base.modifier) END
    FROM base JOIN pg_catalog.pg_type AS b ON b.oid = base.id AND b.typtype <> 'd'
  ) END AS held_type,
  CASE
    WHEN c.relkind IN ('v', 'm') THEN 'undeclarable'
    WHEN NOT a.attnotnull THEN 'nullable'
    WHEN EXISTS (SELECT 1 FROM pg_catalog.pg_constraint AS x WHERE x.conrelid = c.oid AND x.contype = 'n'
      AND x.conkey[1] = a.attnum AND NOT x.convalidated) THEN 'undeclarable'
    WHEN c.relkind = 'f' OR c.relhassubclass THEN 'not null'
    ELSE 'never null'
  END AS nullability,
  CASE WHEN a.attcollation NOT IN (0, 100) THEN a.attcollation::pg_catalog.regcollation END AS collated,
  CASE WHEN c.relhasindex THEN (
    SELECT string_agg(i.indexrelid::text, ',')
    FROM pg_catalog.pg_index AS i
    WHERE i.indrelid = c.oid AND a.attnum = ANY ((i.indkey::int2[])[:i.indnkeyatts - 1])
      AND i.indisunique AND i.indisvalid AND i.indimmediate AND i.indpred IS NULL AND i.indexprs IS NULL
      AND (c.relkind = 'p' OR NOT c.relhassubclass)
      AND NOT EXISTS (
        SELECT 1
        FROM generate_series(0, i.indnkeyatts - 1) AS k
        JOIN pg_catalog.pg_attribute AS ka ON ka.attrelid = c.oid AND ka.attnum = i.indkey[k]
        JOIN pg_catalog.pg_opclass AS o ON o.oid = i.indclass[k]
        WHERE NOT o.opcdefault OR i.indcollation[k] <> ka.attcollation
      )
  ) END AS enforced_keys,
  '' AS column_grants
FROM (
  SELECT
    c.oid,
    n.nspname,
    c.relname,
    c.relkind,
    c.relhassubclass,
    c.relhasindex,
    GREATEST(c.reltuples, CASE WHEN c.relhassubclass THEN (
      WITH RECURSIVE family (id) AS (
        SELECT c.oid UNION SELECT inhrelid FROM family JOIN pg_catalog.pg_inherits ON inhparent = family.id
      )
      SELECT SUM(GREATEST(m.reltuples, pg_catalog.pg_stat_get_live_tuples(m.oid)))
      FROM family JOIN pg_catalog.pg_class AS m ON m.oid = family.id AND m.relkind <> 'p'
    ) ELSE pg_catalog.pg_stat_get_live_tuples(c.oid) END) AS estimated_rows
  FROM pg_catalog.pg_class AS c
  JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
    AND n.nspname = 'shop'
    AND c.relname IN ('customers', 'orders')
  OFFSET 0
) AS c
LEFT JOIN pg_catalog.pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid
ORDER BY c.relname, a.attnum;

-- shop.orders: primary_key, row_count, references(customer_id), row_count_change, not_null(status), count(status),
--   null_ratio(email), range(amount), range(weight), range(created_at), accepted_values(status), pattern(email),
--   length(status), expression, freshness(created_at), aggregate(amount)
SELECT
  COUNT(CASE WHEN "id" IS NULL THEN 1 END) AS "primary_key: null_rows",
  COUNT(*) AS "all: rows",
  COUNT(CASE WHEN "status" IS NULL THEN 1 END) AS "not_null(status): failing_rows",
  COUNT(CASE WHEN "email" IS NULL THEN 1 END) AS "null_ratio(email): failing_rows",
  COUNT(CASE WHEN ("amount" < 0 OR "amount" > 9999.99 OR "amount" = 'NaN') THEN 1 END) AS "range(amount): failing_rows",
  COUNT(CASE WHEN ("weight" <= CAST('0.1' AS DOUBLE PRECISION) OR "weight" = 'NaN') THEN 1 END) AS "range(weight): failing_rows",
  COUNT(CASE WHEN "created_at" < TIMESTAMP '2020-01-01 00:00:00' THEN 1 END) AS "range(created_at): failing_rows",
  COUNT(CASE WHEN (amount > 0) THEN 1 END) AS "accepted_values(status): rows",
  COUNT(CASE WHEN (amount > 0) THEN CASE WHEN "status" IS NOT NULL AND "status" COLLATE "C" NOT IN ('new', 'it''s paid', E'a\\b?') THEN 1 END END) AS "accepted_values(status): failing_rows",
  COUNT(CASE WHEN NOT (CAST("email" AS text) COLLATE "C" ~ E'^[^@]+@[^\\n]+\\.[Cc][Oo][Mm]$') THEN 1 END) AS "pattern(email): failing_rows",
  COUNT(CASE WHEN LENGTH("status" COLLATE "C") > 20 THEN 1 END) AS "length(status): failing_rows",
  COUNT(CASE WHEN NOT COALESCE((amount >= weight), FALSE) THEN 1 END) AS "expression: failing_rows",
  COUNT("created_at") AS "freshness(created_at): values",
  EXTRACT(EPOCH FROM MAX("created_at")) * 1000000 AS "freshness(created_at): newest",
  COUNT("amount") AS "aggregate(amount): values",
  SUM("amount") AS "aggregate(amount): value",
  COUNT(CASE WHEN "amount" = 'NaN' THEN 1 END) AS "aggregate(amount): not numbers"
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
