//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	duckdb "github.com/duckdb/duckdb-go/v2"

	dialect "github.com/assay-sql/assay/dialects/duckdb"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// expand returns the files that a path stands for. A file with just that name wins over reading it as a glob.
func expand(path string) []string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return []string{path}
	}
	paths, err := doublestar.FilepathGlob(path, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil // part of a glob must not pass for the whole
	}
	slices.Sort(paths)
	return paths
}

// Stage implements runner.Stager.
func (c *conn) Stage(ctx context.Context, use schema.FileUse) (*schema.Table, error) {
	paths := c.paths[use.Path]
	if len(paths) == 0 {
		return nil, nil
	}
	if use.Format == schema.Parquet {
		return c.describeParquet(ctx, paths)
	}
	c.staging.Lock()
	defer c.staging.Unlock()
	text, err := c.load(ctx, use, paths)
	if err != nil {
		return nil, err
	}
	return c.typedView(ctx, use, text)
}

func (c *conn) rows(ctx context.Context, query string) ([]plan.Row, error) {
	return runner.QueryDatabase(ctx, c.db, query)
}

func malformed(cause error, format string, args ...any) error {
	return &plan.Fault{Kind: plan.Malformed, Message: fmt.Sprintf(format, args...), Cause: cause}
}

// isBadInput reports whether the engine blames the file's content.
func isBadInput(err error) bool {
	engineErr, ok := errors.AsType[*duckdb.Error](err)
	return ok && (engineErr.Type == duckdb.ErrorTypeInvalidInput || engineErr.Type == duckdb.ErrorTypeConversion)
}

// describeParquet reads only the files' footers. The checks then read the columns that they need.
func (c *conn) describeParquet(ctx context.Context, paths []string) (*schema.Table, error) {
	relation := "read_parquet(" + list(paths) + ")"
	if len(paths) > 1 {
		// The engine would cast every file to the first one's types, and drop the columns that it lacks.
		kinds, err := c.rows(ctx, `SELECT min(file_name) FROM (
			SELECT file_name, list_sort(list((name, type, converted_type, scale, precision, logical_type))) AS columns
			FROM parquet_schema(`+list(paths)+`) WHERE num_children IS NULL OR num_children = 0 GROUP BY file_name
		) GROUP BY columns ORDER BY 1`)
		if err == nil && len(kinds) > 1 {
			return nil, malformed(nil, "%s and %s differ in their columns or types", kinds[0][0].Text, kinds[1][0].Text)
		} else if err != nil && !isBadInput(err) {
			return nil, err
		}
	}
	described, err := c.rows(ctx, "SELECT column_name, column_type, (SELECT sum(num_rows) FROM parquet_file_metadata("+list(paths)+")) FROM (DESCRIBE FROM "+relation+")")
	if isBadInput(err) {
		return nil, malformed(err, "it is not a whole Parquet file")
	} else if err != nil {
		return nil, err
	}
	table := &schema.Table{Staged: &schema.Staged{Relation: relation}}
	for _, row := range described {
		t := dialect.Dialect{}.Types().Read(row[1].Text)
		table.Columns = append(table.Columns, schema.Column{Name: row[0].Text, Type: t, Holds: t})
		table.EstimatedRows, _ = row[2].Count()
	}
	return table, nil
}

// freshName returns a name for a scratch table that no other in this run has.
func (c *conn) freshName(base string) string {
	if c.names == nil {
		c.names = map[string]bool{}
	}
	name := base
	for n := 2; c.names[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s (%d)", base, n)
	}
	c.names[strings.ToLower(name)] = true
	return c.scratch + quote(name)
}
