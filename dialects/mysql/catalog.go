package mysql

import (
	"errors"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

const br = dialects.Break

// grantee is the login as the tables of privileges spell it.
const grantee = "CONCAT('''', REPLACE(CURRENT_USER(), '@', '''@'''), '''')"

// MariaDB works a view's columns out anew, and under the session's settings would widen a quotient or refuse a grouping.
const asOthersSeeViews = "/*M! SET STATEMENT div_precision_increment = DEFAULT, sql_mode = '' FOR */"

// listedIn is true if a view of privileges has a row for the table t.
func listedIn(view, condition string) string {
	return "(CAST(t.table_schema AS BINARY), t.stored_name) IN (SELECT table_schema, table_name FROM information_schema." + view + " WHERE " + condition + ")"
}

// CatalogQuery implements dialects.Dialect. Each view of information_schema gets the filter for itself, since
// MariaDB would otherwise open every table on the server. Names are joined as bytes, since it ignores their case.
func (d Dialect) CatalogQuery(lookup dialects.Lookup) (string, error) {
	if lookup.Catalog.Text != "" {
		return "", errors.New("a MySQL table's name has two parts at most: database.table")
	}
	name := "table_name"
	if len(lookup.Tables) > 1 && d.Tables == schema.CaseSensitive {
		name = "CAST(table_name AS BINARY)" // MariaDB would take IN ('T', 't') for = 'T'
	}
	in := func(view string, columns ...string) dialects.Select {
		inSchema := "table_schema = DATABASE()"
		if lookup.Schema.Text != "" {
			inSchema = dialects.NameIn(d, "table_schema", lookup.Schema)
		}
		return dialects.Select{Columns: columns, From: "information_schema." + view}.
			Filtered(inSchema, dialects.NameIn(d, name, lookup.Tables...))
	}
	// DISTINCT has the server read a view once, before the join.
	const stored = "CAST(table_name AS BINARY) AS stored_name"
	tables := in("tables", "DISTINCT "+stored, "table_schema", "table_name", "table_type", "engine", "table_rows", "create_options")
	columns := in("columns", "DISTINCT "+stored, "column_name", "ordinal_position", "data_type", "column_type", "is_nullable", "collation_name")

	// Only a primary key counts: unique_checks = 0 lets duplicates into InnoDB's other unique indexes. Nor does
	// that of a partitioned table, into which EXCHANGE PARTITION ... WITHOUT VALIDATION lets them.
	const isLocal = "t.table_type = 'BASE TABLE' AND t.engine IN ('InnoDB', 'MyISAM', 'Aria', 'MEMORY')"
	const enforcesKey = isLocal + br + "  AND t.create_options NOT LIKE '%partitioned%'"
	keys := in("statistics", stored, "GROUP_CONCAT(HEX(column_name)) AS column_names").Filtered("index_name = 'PRIMARY'")
	keys.GroupBy, keys.Having = []string{"stored_name"}, "COUNT(sub_part) = 0"

	// The catalog leaves out the columns that the login may not read, and does not show all that a role is granted.
	// Where it cannot tell, SELECT * does, except that MySQL lets it pass an INVISIBLE column: hence 'partial' below.
	const mayRead = "grantee = " + grantee + " AND privilege_type = 'SELECT'"
	const roleMayRead = "FIND_IN_SET('Select', privilege_type)"
	wholeTable := "EXISTS (SELECT 1 FROM information_schema.user_privileges WHERE " + mayRead + " /*!80016 AND NOT @@partial_revokes */)" + br +
		"OR CAST(t.table_schema AS BINARY) IN (SELECT REPLACE(table_schema, CHAR(92), '') FROM information_schema.schema_privileges WHERE " + mayRead + ")" + br +
		"OR " + listedIn("table_privileges", mayRead)
	tables = dialects.Select{Columns: []string{"DISTINCT t.*", wholeTable + " AS is_whole"}, From: tables.As("t")}

	return asOthersSeeViews + br + dialects.Select{
		Columns: []string{
			"'' AS table_catalog", "t.table_schema AS table_schema", "t.table_name AS table_name",
			"IF(t.table_type LIKE '%VIEW' OR t.engine IN ('FEDERATED', 'CONNECT', 'SPIDER'), 'computed derived', 'stored') AS table_kind",
			"t.table_rows AS estimated_rows", "c.column_name AS column_name",
			"CASE" + br +
				"  WHEN c.data_type = 'timestamp' THEN REPLACE(c.column_type, 'timestamp', 'timestamptz')" + br +
				"  /*M! WHEN c.data_type = 'longtext' AND c.collation_name = 'utf8mb4_bin' THEN 'json' */" + br +
				"  ELSE c.column_type" + br +
				"END AS data_type",
			"CASE" + br +
				"  WHEN c.data_type = 'timestamp' THEN REPLACE(c.column_type, 'timestamp', 'timestamp_tz')" + br +
				"  WHEN c.data_type REGEXP 'geom|point|linestring|polygon|vector' THEN 'binary'" + br +
				"END AS held_type",
			"CASE" + br +
				"  WHEN t.table_type LIKE '%VIEW' THEN 'undeclarable'" + br +
				"  WHEN c.is_nullable = 'YES' THEN 'nullable'" + br +
				"  WHEN " + isLocal + " THEN 'never null'" + br +
				"  ELSE 'not null'" + br +
				"END AS nullability",
			"c.collation_name AS collated",
			"IF(" + enforcesKey + " AND t.is_whole" + br + "  AND FIND_IN_SET(HEX(c.column_name), k.column_names), 'primary', '') AS enforced_keys",
			"CASE" + br +
				"  WHEN t.is_whole THEN ''" + br +
				"  /*!80023 WHEN t.table_type = 'BASE TABLE' AND (" + br +
				"    " + listedIn("column_privileges", mayRead) + br +
				"    OR " + listedIn("role_column_grants", roleMayRead) + br +
				"  ) AND NOT " + listedIn("role_table_grants", roleMayRead) + br +
				"  THEN 'partial' */" + br +
				"  ELSE 'unknown'" + br +
				"END AS column_grants",
		},
		From: tables.As("t") + br +
			"LEFT JOIN " + columns.As("c") + " ON c.stored_name = t.stored_name" + br +
			"LEFT JOIN " + keys.As("k") + " ON k.stored_name = t.stored_name",
		OrderBy: []string{"t.stored_name", "c.ordinal_position"},
	}.SQL(), nil
}
