package trino

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

const (
	br         = dialects.Break
	viewEngine = "VIEW"
)

// The catalog does not quote a row's members, so row(a b date) would be read as a member of the type "b date".
const quotedMembers = `regexp_replace(c.data_type, '([(]|, )([^(),"]*[^\w(),"][^(),"]*) ' ||` + br +
	`  '(boolean|\w*int|integer|real|double|decimal|\w*char|varbinary|json|uuid|date|time|timestamp|array|map|row)\b', '$1"$2" $3')`

// CatalogQuery implements dialects.Dialect. No connector enforces a key, and NOT NULL binds only what Trino itself
// writes, so the catalog proves nothing. It has no row counts, and leaves out the columns that a login may not read.
func (d Dialect) CatalogQuery(lookup dialects.Lookup) (string, error) {
	catalog, shownCatalog := "current_catalog", "''"
	name := strings.ToLower(lookup.Catalog.Text)
	if name != "" {
		catalog, shownCatalog = d.String(name), d.String(name)
	}
	inSchema := func(column string) string {
		if lookup.Schema.Text == "" {
			return column + " = current_schema"
		}
		return d.nameIn(column, lookup.Schema)
	}
	in := func(view string, columns ...string) dialects.Select {
		from := d.Syntax().QuoteName(schema.Name{Catalog: name, Schema: "information_schema", Table: view})
		return dialects.Select{Columns: columns, From: from}.Filtered(inSchema("table_schema"), d.nameIn("table_name", lookup.Tables...))
	}
	columns := in("columns", "table_schema", "table_name", "column_name", "ordinal_position", "data_type", "is_nullable").As("c")
	const using = " USING (table_schema, table_name)"
	// A table that cannot be loaded has no columns, but a glob must still find it.
	from := in("tables", "table_schema", "table_name", "table_type").As("t") + br + "LEFT JOIN " + columns + using
	if len(lookup.Tables) > 0 {
		// Asked for by name, tables and columns both load a Delta table, and the one that loses the race leaves it out.
		from = columns + br + "LEFT JOIN " + in("views", "table_schema", "table_name", "'VIEW' AS table_type").As("t") + using
	}
	// information_schema calls a materialized view a table.
	materialized := dialects.Select{Columns: []string{"name"}, From: "system.metadata.materialized_views"}.
		Filtered("catalog_name = "+catalog, inSchema("schema_name"), d.nameIn("name", lookup.Tables...))
	isView := "t.table_type = 'VIEW' OR " + d.InSet([]string{"table_name"}, materialized)
	declaresNothing := "EXISTS (SELECT 1 FROM system.metadata.catalogs WHERE catalog_name = " + catalog + " AND connector_name IN ('hive', 'hudi'))"
	return dialects.Select{
		Columns: []string{
			shownCatalog + " AS table_catalog", "table_schema", "table_name",
			"IF(" + isView + ", 'computed " + viewEngine + " derived', 'computed') AS table_kind", "'' AS estimated_rows",
			"c.column_name", quotedMembers + " AS data_type", "'' AS held_type",
			"CASE" + br +
				"  WHEN c.is_nullable = 'NO' THEN 'not null'" + br +
				"  WHEN t.table_type <> 'BASE TABLE' THEN 'undeclarable'" + br +
				"  WHEN " + declaresNothing + " THEN 'undeclarable'" + br +
				"  ELSE 'nullable'" + br +
				"END AS nullability",
			"'' AS collated", "'' AS enforced_keys", "'unknown' AS column_grants",
		},
		From: from, OrderBy: []string{"table_name", "c.ordinal_position"},
	}.SQL(), nil
}

// nameIn leaves the column bare, unlike dialects.NameIn, so that the metastore is asked for these names only.
// The catalog shows every name in lower case.
func (d Dialect) nameIn(column string, parts ...schema.Part) string {
	if len(parts) == 0 {
		return ""
	}
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = d.String(strings.ToLower(part.Text))
	}
	slices.Sort(names)
	return column + " IN (" + strings.Join(slices.Compact(names), ", ") + ")"
}

// Describe implements dialects.Dialect. A view keeps the columns that it was created with, and Trino refuses it
// unless its query still gives values of those types.
func (d Dialect) Describe(ask dialects.Ask, table *schema.Table) error {
	if table.Engine != viewEngine {
		return d.Standard.Describe(ask, table)
	}
	_, err := ask(validate + "SELECT 1 FROM " + d.Syntax().QuoteName(table.Name))
	return err
}

// validate has a query and the rights to it checked. Nothing is read, so no row filter comes into it.
const validate = "EXPLAIN (TYPE VALIDATE) "

// ProveAllColumns implements dialects.Dialect.
func (Dialect) ProveAllColumns(table string) string { return validate + "SELECT * FROM " + table }
