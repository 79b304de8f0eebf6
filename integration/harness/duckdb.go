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
	Generator: &Generator{
		Rows: 20_000_000, Numbers: "range(%d) AS numbers(n)", Quotient: "(%s // %s)",
		Text: "CAST(%s AS VARCHAR)", Digest: "md5(CAST(%s AS VARCHAR))", UUID: "CAST(md5(CAST(%s AS VARCHAR)) AS UUID)",
		Random: "CAST(hash(%s) >> 1 AS BIGINT)", Timestamp: "TIMESTAMP '2026-01-01' + to_seconds(%s)",
		Matches: "regexp_matches(%s, %s)", Enforce: "ALTER TABLE %s ADD PRIMARY KEY (id)",
	},
}

type duckDBFolder string

func (f duckDBFolder) CreateSchema(ctx context.Context, name string) (*Sandbox, error) {
	path := filepath.Join(string(f), name+".duckdb")
	// The file is closed after each use, since it can have one writer or many readers.
	with := func(dsn string, use func(*sql.DB) error) error {
		db, err := sql.Open("duckdb", dsn)
		if err != nil {
			return err
		}
		return errors.Join(use(db), db.Close())
	}
	box := &Sandbox{
		URL: "duckdb:" + path,
		Exec: func(ctx context.Context, statement string) error {
			return with(path, func(db *sql.DB) error {
				_, err := db.ExecContext(ctx, statement)
				return err
			})
		},
		Read: func(use func(*sql.DB) error) error { return with(path+"?access_mode=read_only", use) },
		Drop: func(context.Context) error { return os.Remove(path) },
	}
	return box, box.Exec(ctx, "SELECT 1")
}

func (f duckDBFolder) Stop(context.Context) error { return os.RemoveAll(string(f)) }
