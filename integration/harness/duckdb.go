package harness

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"github.com/assay-sql/assay/dialects/duckdb"
)

// DuckDB gives each sandbox a database file.
var DuckDB = &Engine{
	Name: "duckdb", Embedded: true, Dialect: duckdb.Dialect{},
	Start: func(context.Context) (Server, error) {
		folder, err := os.MkdirTemp("", "assay-test")
		return duckDBFolder(folder), err
	},
}

type duckDBFolder string

func (f duckDBFolder) CreateSchema(ctx context.Context, name string) (*Sandbox, error) {
	path := filepath.Join(string(f), name+".duckdb")
	box := &Sandbox{
		URL: "duckdb:" + path,
		// The file is closed after each statement, since it can have one writer or many readers.
		Exec: func(ctx context.Context, statement string) error {
			db, err := sql.Open("duckdb", path)
			if err != nil {
				return err
			}
			_, err = db.ExecContext(ctx, statement)
			return errors.Join(err, db.Close())
		},
		Drop: func(context.Context) error { return os.Remove(path) },
	}
	return box, box.Exec(ctx, "SELECT 1")
}

func (f duckDBFolder) Stop(context.Context) error { return os.RemoveAll(string(f)) }
