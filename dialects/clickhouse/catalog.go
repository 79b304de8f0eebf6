package clickhouse

import (
	"errors"

	"github.com/assay-sql/assay/dialects"
)

// nullablePattern matches the types that can hold a NULL.
const nullablePattern = "^(LowCardinality[(]|SimpleAggregateFunction[(][^,]+, )*(Nullable|Variant|Dynamic)"

// CatalogQuery implements dialects.Dialect. Nullability is read from the type, because information_schema misses
// it under LowCardinality. It proves nothing of a view and its kin, which keep their types when those of the tables
// below change. A PRIMARY KEY enforces nothing here, so no key is listed.
func (d Dialect) CatalogQuery(lookup dialects.Lookup) (string, error) {
	if lookup.Catalog.Text != "" {
		return "", errors.New("a ClickHouse table's name has two parts at most: database.table")
	}
	inDatabase := "database = currentDatabase()"
	if lookup.Schema.Text != "" {
		inDatabase = dialects.NameIn(d, "database", lookup.Schema)
	}
	columns := dialects.Select{Columns: []string{"database", "table", "name", "type", "position"}, From: "system.columns"}.
		Filtered(inDatabase, dialects.NameIn(d, "table", lookup.Tables...))
	tables := dialects.Select{Columns: []string{"name", "engine", "total_rows", "create_table_query"}, From: "system.tables"}.
		Filtered(inDatabase, dialects.NameIn(d, "name", lookup.Tables...))
	const br = dialects.Break
	return dialects.Select{
		Columns: []string{
			"'' AS table_catalog", "c.database AS table_schema", "c.table AS table_name",
			"CASE" + br +
				"  WHEN match(t.engine, '(Replacing|Collapsing|Summing|Aggregating|Coalescing|Graphite)MergeTree') THEN 'collapsing'" + br +
				"  WHEN t.engine = 'Dictionary' THEN 'stored'" + br +
				"  WHEN t.total_rows IS NULL OR t.engine IN ('Merge', 'Buffer', 'MaterializedView', 'Alias') THEN 'computed'" + br +
				"  ELSE 'stored'" + br +
				"END || ' ' || t.engine AS table_kind",
			"t.total_rows AS estimated_rows", "c.name AS column_name", "c.type AS data_type", "'' AS held_type",
			"CASE" + br +
				"  WHEN match(c.type, '" + nullablePattern + "') THEN 'nullable'" + br +
				"  WHEN match(t.engine, '(MergeTree|Memory|Log)$') THEN 'never null'" + br +
				"  ELSE 'not null'" + br +
				"END AS nullability",
			"'' AS collated", "'' AS enforced_keys",
			// The catalog hides columns that are not granted, but the DDL quotes the name of each.
			"if(countMatches(t.create_table_query, '[(,] ?`') = COUNT(*) OVER (PARTITION BY c.table), '', 'unknown') AS column_grants",
			// Over HTTP, an answer that a proxy cuts between two blocks looks whole.
			"COUNT(*) OVER () AS answer_rows",
		},
		From:    columns.As("c") + br + "LEFT JOIN " + tables.As("t") + " ON t.name = c.table",
		OrderBy: []string{"c.table", "c.position"},
	}.SQL(), nil
}

// ProveAllColumns implements dialects.ColumnProver. The asterisk skips MATERIALIZED, ALIAS and EPHEMERAL columns,
// while DESCRIBE needs SHOW COLUMNS on the whole table.
func (Dialect) ProveAllColumns(table string) string { return "DESCRIBE TABLE " + table }
