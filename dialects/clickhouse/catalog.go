package clickhouse

import (
	"errors"
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// nullablePattern matches the types that can hold a NULL.
const nullablePattern = "^(LowCardinality[(]|SimpleAggregateFunction[(][^,]+, )*(Nullable|Variant|Dynamic)"

// CatalogQuery implements dialects.Dialect. The columns are information_schema's. Only system.tables has a table's
// engine, and so tells whether its types prove anything: a view and its kin keep theirs when those of the tables below
// change. Nullability is read from the type, because is_nullable misses it under LowCardinality. A PRIMARY KEY enforces
// nothing here, so no key is listed.
func (d Dialect) CatalogQuery(lookup dialects.Lookup) (string, error) {
	if lookup.Catalog.Text != "" {
		return "", errors.New("a ClickHouse table's name has two parts at most: database.table")
	}
	return d.catalogQuery(lookup, "information_schema.columns"), nil
}

// systemColumns is what information_schema.columns is a view of.
const systemColumns = "(SELECT database AS table_schema, table AS table_name, name AS column_name, type AS data_type, " +
	"position AS ordinal_position FROM system.columns)"

// ReadCatalog implements dialects.Dialect. A server may be set to demand a grant for information_schema, where every
// login may read system.columns.
func (d Dialect) ReadCatalog(request dialects.CatalogRequest, ask dialects.Ask) ([]*schema.Table, error) {
	tables, err := d.Standard.ReadCatalog(request, ask)
	if dialects.IsRefusal(err) {
		request.SQL = d.catalogQuery(request.Lookup, systemColumns)
		tables, err = d.Standard.ReadCatalog(request, ask)
	}
	missing := request.Lookup
	missing.Tables = slices.DeleteFunc(slices.Clone(missing.Tables), func(name schema.Part) bool {
		return slices.ContainsFunc(tables, func(table *schema.Table) bool { return table.Name.Table == name.Text })
	})
	if err != nil || len(tables) > 0 && len(missing.Tables) == 0 {
		return tables, err
	}
	others, err := d.remoteTables(missing, ask)
	return append(tables, others...), err
}

func (d Dialect) catalogQuery(lookup dialects.Lookup, columnsView string) string {
	inDatabase := func(column string) string {
		if lookup.Schema.Text == "" {
			return column + " = currentDatabase()"
		}
		return dialects.NameIn(d, column, lookup.Schema)
	}
	columns := dialects.Select{Columns: []string{"table_schema", "table_name", "column_name", "data_type", "ordinal_position"}, From: columnsView}.
		Filtered(inDatabase("table_schema"), dialects.NameIn(d, "table_name", lookup.Tables...))
	tables := dialects.Select{Columns: []string{"name", "engine", "total_rows", "create_table_query"}, From: "system.tables"}.
		Filtered(inDatabase("database"), dialects.NameIn(d, "name", lookup.Tables...))
	const br = dialects.Break
	return dialects.Select{
		Columns: []string{
			"'' AS table_catalog", "c.table_schema", "c.table_name",
			"CASE" + br +
				"  WHEN match(t.engine, '(Replacing|Collapsing|Summing|Aggregating|Coalescing|Graphite)MergeTree') THEN 'collapsing'" + br +
				"  WHEN t.engine = 'Dictionary' THEN 'stored'" + br +
				"  WHEN t.total_rows IS NULL OR t.engine IN ('Merge', 'Buffer', 'MaterializedView', 'Alias') THEN 'computed'" + br +
				"  ELSE 'stored'" + br +
				"END || ' ' || t.engine || if(t.engine = 'View' OR t.create_table_query LIKE '% ALIAS %', ' derived', '') AS table_kind",
			"t.total_rows AS estimated_rows", "c.column_name", "c.data_type", "'' AS held_type",
			"CASE" + br +
				"  WHEN match(c.data_type, '" + nullablePattern + "') THEN 'nullable'" + br +
				"  WHEN match(t.engine, '(MergeTree|Memory|Log)$') THEN 'never null'" + br +
				"  ELSE 'not null'" + br +
				"END AS nullability",
			"'' AS collated", "'' AS enforced_keys",
			// The catalog hides columns that are not granted, but the DDL quotes the name of each.
			"if(countMatches(t.create_table_query, '[(,] ?`') = COUNT(*) OVER (PARTITION BY c.table_name), '', 'unknown') AS column_grants",
			// Over HTTP, an answer that a proxy cuts between two blocks looks whole.
			"COUNT(*) OVER () AS answer_rows",
		},
		From:    columns.As("c") + br + "LEFT JOIN " + tables.As("t") + " ON t.name = c.table_name",
		OrderBy: []string{"c.table_name", "c.ordinal_position"},
	}.SQL()
}

// ProveAllColumns implements dialects.Dialect. The asterisk skips MATERIALIZED, ALIAS and EPHEMERAL columns,
// while DESCRIBE needs SHOW COLUMNS on the whole table.
func (Dialect) ProveAllColumns(table string) string { return "DESCRIBE TABLE " + table }
