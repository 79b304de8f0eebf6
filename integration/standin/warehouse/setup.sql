-- What the stand-in adds to DuckDB: Snowflake's catalog views, and the functions that polyglot gets wrong.

-- The pattern must match the whole value, and may hold no (?...).
CREATE MACRO standin_regexp_like(subject, pattern, flags) AS CASE
  WHEN regexp_matches(regexp_replace(pattern, '\\.|\[(\\.|[^\]\\])*\]', 'x', 'g'), '\(\?')
    THEN error('Invalid regular expression: no argument for repetition operator: ?')
  ELSE regexp_full_match(subject, '(?' || flags || ')' || pattern)
END;

CREATE MACRO standin_collate(subject, specification) AS
  (CASE WHEN specification = '' THEN subject ELSE error('the stand-in has only the empty collation') END) COLLATE "binary";

CREATE MACRO standin_timestamp_ntz_from_parts(day, clock) AS day + clock;

CREATE MACRO standin_epoch_us(instant) AS CASE
  WHEN typeof(instant) LIKE 'TIMESTAMP%' THEN epoch_us(instant)
  ELSE error('EPOCH_MICROSECOND is a part of timestamps only')
END;

CREATE MACRO standin_name(name) AS translate(name, 'ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ', 'abcdefghijklmnopqrstuvwxyz');

ATTACH ':memory:' AS "STANDIN";
CREATE SCHEMA "STANDIN".standin_information_schema;

-- A view's columns have no declaration, so theirs is worked out from DuckDB's type.
CREATE VIEW memory.main.declared_columns AS
SELECT
  database_name, memory.standin_name(schema_name) AS table_schema, memory.standin_name(table_name) AS table_name,
  memory.standin_name(column_name) AS column_name, column_index, is_nullable,
  COALESCE(CAST(comment AS JSON), CASE
    WHEN data_type = 'DOUBLE' THEN json_object('data_type', 'FLOAT')
    WHEN data_type LIKE 'DECIMAL%' THEN json_object('data_type', 'NUMBER', 'precision', numeric_precision, 'scale', numeric_scale)
    WHEN data_type LIKE '%INT%' THEN json_object('data_type', 'NUMBER', 'precision', 38, 'scale', 0)
    WHEN data_type = 'VARCHAR' THEN json_object('data_type', 'TEXT', 'length', 16777216)
    WHEN data_type = 'TIMESTAMP' THEN json_object('data_type', 'TIMESTAMP_NTZ', 'datetime_precision', 9)
    WHEN data_type LIKE 'TIMESTAMP%' THEN json_object('data_type', 'TIMESTAMP_TZ', 'datetime_precision', 9)
    ELSE json_object('data_type', data_type)
  END) AS declared
FROM duckdb_columns()
WHERE database_name = 'STANDIN';

CREATE VIEW "STANDIN".standin_information_schema.columns AS
SELECT
  database_name AS table_catalog, table_schema, table_name, column_name, column_index AS ordinal_position,
  CASE WHEN is_nullable THEN 'YES' ELSE 'NO' END AS is_nullable,
  declared ->> 'data_type' AS data_type,
  CAST(declared ->> 'length' AS BIGINT) AS character_maximum_length,
  CAST(declared ->> 'length' AS BIGINT) AS character_octet_length,
  CAST(declared ->> 'precision' AS BIGINT) AS numeric_precision,
  CAST(declared ->> 'scale' AS BIGINT) AS numeric_scale,
  CAST(declared ->> 'datetime_precision' AS BIGINT) AS datetime_precision,
  CAST(column_index AS VARCHAR) AS dtd_identifier
FROM memory.main.declared_columns;

CREATE VIEW "STANDIN".standin_information_schema.element_types AS
SELECT
  database_name AS object_catalog, table_schema AS object_schema, table_name AS object_name,
  CAST(column_index AS VARCHAR) AS collection_type_identifier,
  declared ->> '$.element.data_type' AS data_type,
  CAST(declared ->> '$.element.length' AS BIGINT) AS character_maximum_length,
  CAST(declared ->> '$.element.length' AS BIGINT) AS character_octet_length,
  CAST(declared ->> '$.element.precision' AS BIGINT) AS numeric_precision,
  CAST(declared ->> '$.element.scale' AS BIGINT) AS numeric_scale,
  CAST(declared ->> '$.element.datetime_precision' AS BIGINT) AS datetime_precision
FROM memory.main.declared_columns
WHERE json_exists(declared, '$.element');

CREATE VIEW "STANDIN".standin_information_schema.tables AS
SELECT database_name AS table_catalog, memory.standin_name(schema_name) AS table_schema, memory.standin_name(table_name) AS table_name,
  'BASE TABLE' AS table_type, estimated_size AS row_count, CASE WHEN comment = 'iceberg' THEN 'YES' ELSE 'NO' END AS is_iceberg
FROM duckdb_tables() WHERE database_name = 'STANDIN' AND table_name NOT LIKE '%(+ RowAccessPolicy)'
UNION ALL
SELECT database_name, memory.standin_name(schema_name), memory.standin_name(view_name), 'VIEW', NULL, 'NO'
FROM duckdb_views() WHERE database_name = 'STANDIN';
