-- shop.orders: table_exists, columns_present, no_unexpected_columns, types_match, nullability_matches
/*M! SET STATEMENT div_precision_increment = DEFAULT, sql_mode = '' FOR */
SELECT
  '' AS table_catalog,
  t.table_schema AS table_schema,
  t.table_name AS table_name,
  IF(t.table_type LIKE '%VIEW' OR t.engine IN ('FEDERATED', 'CONNECT', 'SPIDER'), 'computed derived', 'stored') AS table_kind,
  t.table_rows AS estimated_rows,
  c.column_name AS column_name,
  CASE
    WHEN c.data_type = 'timestamp' THEN REPLACE(c.column_type, 'timestamp', 'timestamptz')
    /*M! WHEN c.data_type = 'longtext' AND c.collation_name = 'utf8mb4_bin' THEN 'json' */
    ELSE c.column_type
  END AS data_type,
  CASE
    WHEN c.data_type = 'timestamp' THEN REPLACE(c.column_type, 'timestamp', 'timestamp_tz')
    WHEN c.data_type REGEXP 'geom|point|linestring|polygon|vector' THEN 'binary'
  END AS held_type,
  CASE
    WHEN t.table_type LIKE '%VIEW' THEN 'undeclarable'
    WHEN c.is_nullable = 'YES' THEN 'nullable'
    WHEN t.table_type = 'BASE TABLE' AND t.engine IN ('InnoDB', 'MyISAM', 'Aria', 'MEMORY') THEN 'never null'
    ELSE 'not null'
  END AS nullability,
  c.collation_name AS collated,
  IF(t.table_type = 'BASE TABLE' AND t.engine IN ('InnoDB', 'MyISAM', 'Aria', 'MEMORY')
    AND t.create_options NOT LIKE '%partitioned%' AND t.is_whole
    AND FIND_IN_SET(HEX(c.column_name), k.column_names), 'primary', '') AS enforced_keys,
  CASE
    WHEN t.is_whole THEN ''
    /*!80023 WHEN t.table_type = 'BASE TABLE' AND (
      (CAST(t.table_schema AS BINARY), t.stored_name) IN (SELECT table_schema, table_name FROM information_schema.column_privileges WHERE grantee = CONCAT('''', REPLACE(CURRENT_USER(), '@', '''@'''), '''') AND privilege_type = 'SELECT')
      OR (CAST(t.table_schema AS BINARY), t.stored_name) IN (SELECT table_schema, table_name FROM information_schema.role_column_grants WHERE FIND_IN_SET('Select', privilege_type))
    ) AND NOT (CAST(t.table_schema AS BINARY), t.stored_name) IN (SELECT table_schema, table_name FROM information_schema.role_table_grants WHERE FIND_IN_SET('Select', privilege_type))
    THEN 'partial' */
    ELSE 'unknown'
  END AS column_grants
FROM (
  SELECT
    DISTINCT t.*,
    EXISTS (SELECT 1 FROM information_schema.user_privileges WHERE grantee = CONCAT('''', REPLACE(CURRENT_USER(), '@', '''@'''), '''') AND privilege_type = 'SELECT' /*!80016 AND NOT @@partial_revokes */)
    OR CAST(t.table_schema AS BINARY) IN (SELECT REPLACE(table_schema, CHAR(92), '') FROM information_schema.schema_privileges WHERE grantee = CONCAT('''', REPLACE(CURRENT_USER(), '@', '''@'''), '''') AND privilege_type = 'SELECT')
    OR (CAST(t.table_schema AS BINARY), t.stored_name) IN (SELECT table_schema, table_name FROM information_schema.table_privileges WHERE grantee = CONCAT('''', REPLACE(CURRENT_USER(), '@', '''@'''), '''') AND privilege_type = 'SELECT') AS is_whole
  FROM (
    SELECT
      DISTINCT CAST(table_name AS BINARY) AS stored_name,
      table_schema,
      table_name,
      table_type,
      engine,
      table_rows,
      create_options
    FROM information_schema.tables
    WHERE table_schema = 'shop'
      AND CAST(table_name AS BINARY) IN ('customers', 'orders')
  ) AS t
) AS t
LEFT JOIN (
  SELECT
    DISTINCT CAST(table_name AS BINARY) AS stored_name,
    column_name,
    ordinal_position,
    data_type,
    column_type,
    is_nullable,
    collation_name
  FROM information_schema.columns
  WHERE table_schema = 'shop'
    AND CAST(table_name AS BINARY) IN ('customers', 'orders')
) AS c ON c.stored_name = t.stored_name
LEFT JOIN (
  SELECT
    CAST(table_name AS BINARY) AS stored_name,
    GROUP_CONCAT(HEX(column_name)) AS column_names
  FROM information_schema.statistics
  WHERE table_schema = 'shop'
    AND CAST(table_name AS BINARY) IN ('customers', 'orders')
    AND index_name = 'PRIMARY'
  GROUP BY stored_name
  HAVING COUNT(sub_part) = 0
) AS k ON k.stored_name = t.stored_name
ORDER BY t.stored_name, c.ordinal_position;

-- shop.orders: primary_key, row_count, references(customer_id), row_count_change, not_null(status), count(status),
--   null_ratio(email), range(amount), range(weight), range(created_at), accepted_values(status), pattern(email),
--   length(status), expression, freshness(created_at), aggregate(amount)
SELECT
  COUNT(CASE WHEN `id` IS NULL THEN 1 END) AS `primary_key: null_rows`,
  COUNT(*) AS `all: rows`,
  COUNT(CASE WHEN `status` IS NULL THEN 1 END) AS `not_null(status): failing_rows`,
  COUNT(CASE WHEN `email` IS NULL THEN 1 END) AS `null_ratio(email): failing_rows`,
  COUNT(CASE WHEN (`amount` < 0 OR `amount` > 9999.99) THEN 1 END) AS `range(amount): failing_rows`,
  COUNT(CASE WHEN `weight` <= 1e-01 THEN 1 END) AS `range(weight): failing_rows`,
  COUNT(CASE WHEN (`created_at` < TIMESTAMP '2020-01-01 00:00:00' OR `created_at` < DATE '0001-01-01') THEN 1 END) AS `range(created_at): failing_rows`,
  COUNT(CASE WHEN (amount > 0) THEN 1 END) AS `accepted_values(status): rows`,
  COUNT(CASE WHEN (amount > 0) THEN CASE WHEN `status` IS NOT NULL AND CONVERT(`status` USING utf8mb4) COLLATE /*!80000 utf8mb4_0900_bin */ /*M! utf8mb4_nopad_bin */ NOT IN ('new', 'it''s paid', 'a\\b?') THEN 1 END END) AS `accepted_values(status): failing_rows`,
  COUNT(CASE WHEN NOT (CONVERT(`email` USING utf8mb4) COLLATE /*!80000 utf8mb4_0900_bin */ /*M! utf8mb4_nopad_bin */ REGEXP '\\A[^@]+@[^\\n]+\\.[Cc][Oo][Mm]\\z') THEN 1 END) AS `pattern(email): failing_rows`,
  COUNT(CASE WHEN CHAR_LENGTH(CONVERT(`status` USING utf8mb4) COLLATE /*!80000 utf8mb4_0900_bin */ /*M! utf8mb4_nopad_bin */) > 20 THEN 1 END) AS `length(status): failing_rows`,
  COUNT(CASE WHEN NOT COALESCE((amount >= weight), FALSE) THEN 1 END) AS `expression: failing_rows`,
  COUNT(`created_at`) AS `freshness(created_at): values`,
  TIMESTAMPDIFF(MICROSECOND, DATE '1970-01-01', MAX(`created_at`)) AS `freshness(created_at): newest`,
  COUNT(`amount`) AS `aggregate(amount): values`,
  SUM(`amount`) AS `aggregate(amount): value`
FROM `shop`.`orders`
WHERE (region = 'eu');

-- shop.orders: primary_key
SELECT
  COUNT(*) AS `primary_key: duplicate_keys`,
  COALESCE(SUM(assay_copies - 1), 0) AS `primary_key: duplicate_rows`
FROM (
  SELECT COUNT(*) AS assay_copies
  FROM `shop`.`orders`
  WHERE (region = 'eu')
    AND `id` IS NOT NULL
  GROUP BY `id`
  HAVING COUNT(*) > 1
) AS duplicates;

-- shop.orders: unique(customer_id, created_at)
SELECT
  COUNT(*) AS `unique(customer_id, created_at): duplicate_keys`,
  COALESCE(SUM(assay_copies - 1), 0) AS `unique(customer_id, created_at): duplicate_rows`
FROM (
  SELECT COUNT(*) AS assay_copies
  FROM `shop`.`orders`
  WHERE (region = 'eu')
    AND `customer_id` IS NOT NULL AND `created_at` IS NOT NULL
  GROUP BY `customer_id`, `created_at`
  HAVING COUNT(*) > 1
) AS duplicates;

-- shop.orders: references(customer_id)
SELECT COUNT(*) AS `references(customer_id): failing_rows`
FROM `shop`.`orders`
WHERE (region = 'eu')
  AND `customer_id` IS NOT NULL AND NOT EXISTS (
    SELECT 1
    FROM (
      SELECT `id` AS assay_key_1
      FROM `shop`.`customers`
      WHERE `id` IS NOT NULL
    ) AS assay_parent
    WHERE assay_key_1 = `customer_id`
  );

-- shop.orders: sql
SELECT (
  WITH assay_rows AS (
    SELECT *
    FROM `shop`.`orders`
    WHERE (region = 'eu')
  )
  SELECT (SELECT COUNT(*) FROM assay_rows WHERE id < 0)
) AS `sql: value`;
