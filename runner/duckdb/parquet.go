//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	dialect "github.com/assay-sql/assay/dialects/duckdb"
	"github.com/assay-sql/assay/schema"
)

// stageParquet reads only the files' footers. The checks then read the columns that they need.
func (c *conn) stageParquet(ctx context.Context, pattern string, paths []string) (*schema.Table, error) {
	table, err := c.describeParquet(ctx, paths, false)
	if err == nil && len(paths) > 1 {
		err = c.requireOneSchema(ctx, paths, table)
	}
	if err == nil && pattern != paths[0] && isPartitioned(paths[0], table.ColumnNames()) {
		table, err = c.describeParquet(ctx, paths, true)
	}
	if isBadInput(err) {
		return nil, malformed(err, "it is not a whole Parquet file")
	}
	return table, err
}

// isPartitioned is true if folders named key=value add columns. They may not replace one that the files hold.
func isPartitioned(path string, columns []string) bool {
	partitioned := false
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(path)), "/") {
		if key, _, ok := strings.Cut(folder, "="); ok && schema.CaseBlind.Find(schema.Part{Text: key}, columns) >= 0 {
			return false
		} else if ok {
			partitioned = true
		}
	}
	return partitioned
}

func (c *conn) describeParquet(ctx context.Context, paths []string, partitioned bool) (*schema.Table, error) {
	relation := fmt.Sprintf("read_parquet(%s, hive_partitioning = %t)", list(paths), partitioned)
	described, err := c.rows(ctx, "SELECT column_name, column_type, (SELECT sum(num_rows) FROM parquet_file_metadata("+list(paths)+")) FROM (DESCRIBE FROM "+relation+")")
	table := &schema.Table{Staged: &schema.Staged{Relation: relation}}
	for _, row := range described {
		t := dialect.Dialect{}.Types().Read(row[1].Text)
		table.Columns = append(table.Columns, schema.Column{Name: row[0].Text, Type: t, Holds: t})
		table.EstimatedRows, _ = row[2].Count()
	}
	return table, err
}

// requireOneSchema keeps the engine from casting every file to the first one's types, and dropping the columns that
// it lacks. It describes one file for each layout that the footers show.
func (c *conn) requireOneSchema(ctx context.Context, paths []string, first *schema.Table) error {
	layouts, err := c.rows(ctx, `SELECT min(file_name) FROM (
		SELECT file_name, list((name, type, repetition_type, num_children, converted_type, scale, precision, logical_type) ORDER BY column_id) AS layout
		FROM parquet_schema(`+list(paths)+`) GROUP BY file_name
	) GROUP BY layout ORDER BY 1`)
	if err != nil {
		return err
	}
	for _, row := range layouts {
		other, err := c.describeParquet(ctx, []string{row[0].Text}, false)
		if err != nil {
			return err
		}
		if !slices.Equal(signature(first), signature(other)) {
			return malformed(nil, "%s and %s differ in their columns or types", paths[0], row[0].Text)
		}
	}
	return nil
}

func signature(table *schema.Table) []string {
	columns := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		columns[i] = quote(column.Name) + " " + column.Type.Raw
	}
	return sortedLower(columns)
}
