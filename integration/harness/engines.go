package harness

// All lists the engines under test.
var All = []*Engine{DuckDB, ClickHouse, Postgres, MySQL, MariaDB, Trino, Snowflake}
