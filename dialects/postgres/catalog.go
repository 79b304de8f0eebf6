package postgres

import "github.com/assay-sql/assay/dialects"

const br = dialects.Break

// A unique index proves a key only if it is valid, whole, checked at once, covers every row that a SELECT sees,
// and takes values to be equal just as GROUP BY does.
var enforcedKeys = dialects.Select{
	Columns: []string{"string_agg(i.indexrelid::text, ',')"},
	From:    "pg_catalog.pg_index AS i",
	Where: []string{
		"i.indrelid = c.oid AND a.attnum = ANY ((i.indkey::int2[])[:i.indnkeyatts - 1])",
		"i.indisunique AND i.indisvalid AND i.indimmediate AND i.indpred IS NULL AND i.indexprs IS NULL",
		"(c.relkind = 'p' OR NOT c.relhassubclass)",
		"NOT EXISTS " + dialects.Select{
			Columns: []string{"1"},
			From: "generate_series(0, i.indnkeyatts - 1) AS k" + br +
				"JOIN pg_catalog.pg_attribute AS ka ON ka.attrelid = c.oid AND ka.attnum = i.indkey[k]" + br +
				"JOIN pg_catalog.pg_opclass AS o ON o.oid = i.indclass[k]",
			Where: []string{"NOT o.opcdefault OR i.indcollation[k] <> ka.attcollation"},
		}.Bracketed(),
	},
}.Bracketed()

// heldType looks through domains, which may be built on one another, to the type of the values.
var heldType = dialects.Bracket("WITH RECURSIVE base (id, modifier) AS (" + br +
	"  SELECT a.atttypid, a.atttypmod" + br +
	"  UNION ALL" + br +
	"  SELECT d.typbasetype, d.typtypmod FROM base JOIN pg_catalog.pg_type AS d ON d.oid = base.id AND d.typtype = 'd'" + br +
	")" + br +
	"SELECT CASE b.typtype WHEN 'e' THEN 'enum' WHEN 'c' THEN 'record' ELSE pg_catalog.format_type(base.id, base.modifier) END" + br +
	"FROM base JOIN pg_catalog.pg_type AS b ON b.oid = base.id AND b.typtype <> 'd'")

// estimatedRows heeds the running count too, since a table that was just written has not been analysed, and a
// partitioned one never is unasked. The functions that measure a table would wait for its locks.
var estimatedRows = "GREATEST(c.reltuples, CASE WHEN c.relhassubclass THEN " + dialects.Bracket("WITH RECURSIVE family (id) AS ("+br+
	"  SELECT c.oid UNION SELECT inhrelid FROM family JOIN pg_catalog.pg_inherits ON inhparent = family.id"+br+
	")"+br+
	"SELECT SUM(GREATEST(m.reltuples, pg_catalog.pg_stat_get_live_tuples(m.oid)))"+br+
	"FROM family JOIN pg_catalog.pg_class AS m ON m.oid = family.id AND m.relkind <> 'p'") +
	" ELSE pg_catalog.pg_stat_get_live_tuples(c.oid) END)"

// CatalogQuery implements dialects.Dialect. It reads pg_catalog, because information_schema leaves out materialized
// views, the element types of arrays, and the columns that the login may not read.
func (d Dialect) CatalogQuery(lookup dialects.Lookup) (string, error) {
	inSchema := "pg_catalog.pg_table_is_visible(c.oid) AND n.nspname <> 'pg_catalog'"
	if lookup.Schema.Text != "" {
		inSchema = d.nameIn("n.nspname", lookup.Schema)
	}
	inCatalog := ""
	if lookup.Catalog.Text != "" {
		inCatalog = d.nameIn("current_database()", lookup.Catalog)
	}
	// OFFSET 0 below has the estimate worked out once for each table, and not for each column.
	tables := dialects.Select{
		Columns: []string{"c.oid", "n.nspname", "c.relname", "c.relkind", "c.relhassubclass", "c.relhasindex", estimatedRows + " AS estimated_rows"},
		From:    "pg_catalog.pg_class AS c" + br + "JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace",
	}.Filtered("c.relkind IN ('r', 'p', 'v', 'm', 'f')", inCatalog, inSchema, d.nameIn("c.relname", lookup.Tables...))
	return dialects.Select{
		Columns: []string{
			"'' AS table_catalog", "c.nspname AS table_schema", "c.relname AS table_name",
			"CASE WHEN c.relkind IN ('v', 'f') THEN 'computed derived' ELSE 'stored' END AS table_kind",
			"c.estimated_rows",
			"a.attname AS column_name",
			"pg_catalog.format_type(a.atttypid, a.atttypmod) AS data_type",
			"CASE WHEN t.typtype IN ('c', 'd', 'e') THEN " + heldType + " END AS held_type",
			"CASE" + br +
				"  WHEN c.relkind IN ('v', 'm') THEN 'undeclarable'" + br +
				"  WHEN NOT a.attnotnull THEN 'nullable'" + br +
				"  WHEN EXISTS (SELECT 1 FROM pg_catalog.pg_constraint AS x WHERE x.conrelid = c.oid AND x.contype = 'n'" + br +
				"    AND x.conkey[1] = a.attnum AND NOT x.convalidated) THEN 'undeclarable'" + br +
				"  WHEN c.relkind = 'f' OR c.relhassubclass THEN 'not null'" + br +
				"  ELSE 'never null'" + br +
				"END AS nullability",
			// 100 is the database's default, which compares bytes.
			"CASE WHEN a.attcollation NOT IN (0, 100) THEN a.attcollation::pg_catalog.regcollation END AS collated",
			"CASE WHEN c.relhasindex THEN " + enforcedKeys + " END AS enforced_keys", "'' AS column_grants",
		},
		From: dialects.Bracket(tables.SQL()+br+"OFFSET 0") + " AS c" + br +
			"LEFT JOIN pg_catalog.pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped" + br +
			"LEFT JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid",
		OrderBy: []string{"c.relname", "a.attnum"},
	}.SQL(), nil
}
