package harness

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/assay-sql/assay/runner"
)

// TPCHKeys holds the primary key of each TPC-H table.
var TPCHKeys = map[string]string{
	"region": "r_regionkey", "nation": "n_nationkey", "supplier": "s_suppkey", "customer": "c_custkey", "part": "p_partkey",
	"partsupp": "ps_partkey, ps_suppkey", "orders": "o_orderkey", "lineitem": "l_orderkey, l_linenumber",
}

// TPCH generates the eight tables with DuckDB's dbgen.
func TPCH(ctx context.Context, scale float64) ([]Table, error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, fmt.Sprintf("CALL dbgen(sf = %g)", scale)); err != nil {
		return nil, err
	}
	columns, err := runner.QueryDatabase(ctx, db, "SELECT table_name, column_name, replace(lower(data_type), 'varchar', 'string') FROM duckdb_columns WHERE NOT internal ORDER BY table_name, column_index")
	if err != nil {
		return nil, err
	}
	var tables []Table
	for _, column := range columns {
		if len(tables) == 0 || tables[len(tables)-1].Name != column[0].Text {
			tables = append(tables, Table{Name: column[0].Text})
		}
		last := &tables[len(tables)-1]
		last.Columns = append(last.Columns, Column{Name: column[1].Text, Type: column[2].Text})
	}
	for i := range tables {
		rows, err := runner.QueryDatabase(ctx, db, "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM "+tables[i].Name)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			values := make([]*string, len(row))
			for j := range row {
				values[j] = &row[j].Text
			}
			tables[i].Rows = append(tables[i].Rows, values)
		}
	}
	return tables, nil
}

// TPCHContract holds each table to its columns, their types, its key and its number of rows.
func TPCHContract(tables []Table) string {
	var contract strings.Builder
	for _, table := range tables {
		fmt.Fprintf(&contract, "---\ntable: %s\nstrict: true\ncolumns:\n", table.Name)
		for _, column := range table.Columns {
			fmt.Fprintf(&contract, "  - {name: %s, type: %q}\n", column.Name, column.Type)
		}
		fmt.Fprintf(&contract, "expect:\n  - primary_key: [%s]\n  - row_count: {min: %d}\n", TPCHKeys[table.Name], len(table.Rows))
	}
	return contract.String()
}
