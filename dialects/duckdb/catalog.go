package duckdb

import (
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// CatalogQuery implements dialects.Dialect. DuckDB shows a collation only in a table's DDL, and neither its hash
// function nor its unique indexes heed one, so any mention of it makes all the table's text count as collated.
func (d Dialect) CatalogQuery(lookup dialects.Lookup) (string, error) {
	const here = "c.table_catalog = current_database()"
	place := here + " AND c.table_schema = current_schema()"
	inSchema := dialects.NameIn(d, "c.table_schema", lookup.Schema)
	switch {
	case lookup.Catalog.Text != "":
		place = dialects.NameIn(d, "c.table_catalog", lookup.Catalog) + " AND " + inSchema
	case lookup.Schema.Text != "":
		// The first of two parts may name a database instead.
		place = "(" + here + " AND " + inSchema + " OR " + dialects.NameIn(d, "c.table_catalog", lookup.Schema) + " AND c.table_schema = 'main')"
	}
	const br = dialects.Break
	return dialects.Select{
		Columns: []string{
			"c.table_catalog", "c.table_schema", "c.table_name",
			"CASE WHEN t.table_oid IS NULL THEN 'computed derived' ELSE 'stored' END AS table_kind",
			"t.estimated_size", "c.column_name", "c.data_type", "'' AS held_type",
			"CASE WHEN t.table_oid IS NULL THEN 'undeclarable' WHEN c.is_nullable = 'YES' THEN 'nullable' ELSE 'never null' END AS nullability",
			"CASE WHEN t.table_oid IS NULL OR t.sql ILIKE '%collate%' THEN 'collated' END AS collated",
			"k.ids AS enforced_keys", "'' AS column_grants",
		},
		From: "information_schema.columns AS c" + br +
			"LEFT JOIN duckdb_tables() AS t" + br +
			"  ON (t.database_name, t.schema_name, t.table_name) = (c.table_catalog, c.table_schema, c.table_name)" + br +
			"LEFT JOIN " + dialects.Select{
			Columns: []string{"table_oid", "name", "string_agg(constraint_index, ',') AS ids"},
			From:    "(SELECT *, lower(unnest(constraint_column_names)) AS name FROM duckdb_constraints())",
			Where:   []string{"constraint_type IN ('PRIMARY KEY', 'UNIQUE')"},
			GroupBy: []string{"table_oid", "name"},
		}.As("k") + " ON k.table_oid = t.table_oid AND k.name = lower(c.column_name) AND t.sql NOT ILIKE '%collate%'",
		OrderBy: []string{"c.table_name", "c.ordinal_position"},
	}.Filtered(place, dialects.NameIn(d, "c.table_name", lookup.Tables...)).SQL(), nil
}

// Describe implements dialects.Dialect. The catalog keeps a view's columns as they were when it was created.
func (d Dialect) Describe(ask dialects.Ask, table *schema.Table) error {
	if table.Kind != schema.Computed {
		return nil
	}
	rows, err := ask("DESCRIBE SELECT * FROM " + d.Syntax().QuoteName(table.Name))
	table.Columns = nil
	for _, row := range rows {
		t := d.Types().Read(row[1])
		table.Columns = append(table.Columns, schema.Column{Name: row[0], Type: t, Holds: t, Collation: schema.UnknownCollation})
	}
	return err
}
