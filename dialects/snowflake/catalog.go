package snowflake

import "github.com/assay-sql/assay/dialects"

const br = dialects.Break

// The values of schema.Table.Engine.
const (
	viewEngine    = "VIEW"
	icebergEngine = "ICEBERG"
)

// spelledType puts a type together from the columns that COLUMNS and ELEMENT_TYPES share. A NULL parameter makes
// the CASE NULL, which leaves the bare name.
const spelledType = "COALESCE(CASE" + br +
	"  WHEN data_type = 'NUMBER' THEN 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')'" + br +
	"  WHEN data_type = 'TEXT' THEN 'VARCHAR(' || character_maximum_length || ')'" + br +
	"  WHEN data_type = 'BINARY' THEN 'BINARY(' || COALESCE(character_maximum_length, character_octet_length) || ')'" + br +
	"  WHEN data_type LIKE 'TIME%' THEN data_type || '(' || datetime_precision || ')'" + br +
	"END, data_type) AS spelled_type"

// CatalogQuery implements dialects.Dialect. Each database has its own INFORMATION_SCHEMA, whose views refuse a
// query that is not selective, so each is filtered by itself.
//
// Nothing declared is taken as proof: keys are not enforced, nor is NOT NULL on data that another engine writes.
// Any text may be collated, since COLLATION_NAME is not documented to tell.
func (d Dialect) CatalogQuery(lookup dialects.Lookup) (string, error) {
	views, catalog := "INFORMATION_SCHEMA.", ""
	if lookup.Catalog.Text != "" {
		catalog = d.Syntax().Tables.Fold(lookup.Catalog)
		views = d.Syntax().Quote(catalog) + "." + views
	}
	read := func(view, prefix string, columns ...string) dialects.Select {
		schema, table := prefix+"_schema", prefix+"_name"
		inSchema := schema + " = CURRENT_SCHEMA()"
		if lookup.Schema.Text != "" {
			inSchema = dialects.NameIn(d, schema, lookup.Schema)
		}
		return dialects.Select{Columns: append([]string{schema + ", " + table}, columns...), From: views + view}.
			Filtered(inSchema, dialects.NameIn(d, table, lookup.Tables...))
	}
	columns := read("COLUMNS", "table", "column_name, ordinal_position, is_nullable, data_type, dtd_identifier", spelledType)
	tables := read("TABLES", "table", "table_type, is_iceberg, row_count")
	elements := read("ELEMENT_TYPES", "object", "collection_type_identifier", spelledType)
	return dialects.Select{
		Columns: []string{
			d.String(catalog) + " AS table_catalog", "t.table_schema", "t.table_name",
			"IFF(t.table_type = 'BASE TABLE', 'stored', 'computed') || CASE" + br +
				"  WHEN t.is_iceberg = 'YES' THEN ' " + icebergEngine + "'" + br +
				"  WHEN t.table_type IN ('VIEW', 'MATERIALIZED VIEW') THEN ' " + viewEngine + " derived'" + br +
				"  ELSE ''" + br +
				"END AS table_kind",
			"t.row_count AS estimated_rows", "c.column_name",
			"COALESCE('ARRAY(' || e.spelled_type || ')', c.spelled_type) AS column_type", "'' AS held_type",
			"CASE" + br +
				"  WHEN t.table_type IN ('VIEW', 'MATERIALIZED VIEW', 'EXTERNAL TABLE') THEN 'undeclarable'" + br +
				"  WHEN c.is_nullable = 'NO' THEN 'not null'" + br +
				"  ELSE 'nullable'" + br +
				"END AS nullability",
			"IFF(c.data_type = 'TEXT', 'collated', '') AS collated", "'' AS enforced_keys", "'' AS column_grants",
		},
		// A table that shows no columns must still be found by a glob.
		From: tables.As("t") + br +
			"LEFT JOIN " + columns.As("c") + " ON t.table_schema = c.table_schema AND t.table_name = c.table_name" + br +
			"LEFT JOIN " + elements.As("e") + " ON e.object_schema = c.table_schema AND e.object_name = c.table_name" + br +
			"  AND e.collection_type_identifier = c.dtd_identifier AND c.data_type = 'ARRAY'",
		OrderBy: []string{"t.table_schema", "t.table_name", "c.ordinal_position"},
	}.SQL(), nil
}
