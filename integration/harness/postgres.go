package harness

import (
	"context"
	"database/sql"
	"errors"
	"net/url"

	_ "github.com/jackc/pgx/v5/stdlib" // the harness writes through database/sql
	"github.com/testcontainers/testcontainers-go"

	"github.com/assay-sql/assay/dialects/postgres"
)

// Postgres runs in a zone far from UTC, so that a check which depends on the server's zone shows it.
var Postgres = &Engine{
	Name: "postgres", Dialect: postgres.Dialect{}, Start: startPostgres,
	Running:  "SELECT query FROM pg_stat_activity WHERE state = 'active'",
	Spelling: Spelling{Types: map[string]string{"string": "text", "double": "double precision", "binary": "bytea"}},
	Generator: &Generator{
		Rows: 5_000_000, Numbers: "generate_series(CAST(0 AS bigint), %d - 1) AS n", Quotient: "(%s / %s)",
		Text: "CAST(%s AS text)", Digest: "md5(CAST(%s AS text))", UUID: "CAST(md5(CAST(%s AS text)) AS uuid)",
		Random:    "CAST(CAST('x' || left(md5(CAST(%s AS text)), 16) AS bit(64)) AS bigint)",
		Timestamp: "TIMESTAMP '2026-01-01' + %s * INTERVAL '1 second'",
		Matches:   "%s ~ %s", Analyze: "VACUUM ANALYZE %s", Enforce: "ALTER TABLE %s ADD PRIMARY KEY (id)",
		Indexed: []string{"CREATE INDEX ON %[1]s (id)", "CREATE INDEX ON %[1]s (created_at)"},
	},
}

// PostgresServer is a running PostgreSQL.
type PostgresServer struct {
	*Container
	url *url.URL
	db  *sql.DB
}

func startPostgres(ctx context.Context) (Server, error) {
	return StartPostgres(ctx, "postgres", "postgres:18")
}

// StartPostgres starts an image, unless the environment has another image or a running server under that name.
func StartPostgres(ctx context.Context, name, image string) (Server, error) {
	login := url.URL{Scheme: "postgres", User: url.UserPassword("postgres", Password), Path: "/postgres"}
	container, address, err := FindOrStart(ctx, name, login, testcontainers.ContainerRequest{
		Image: image, ExposedPorts: []string{"5432/tcp"}, ShmSize: 1 << 30, //nolint:staticcheck,nolintlint // its replacement needs Docker's own types
		Env: map[string]string{"POSTGRES_PASSWORD": Password},
		Cmd: []string{"-c", "fsync=off", "-c", "TimeZone=Pacific/Auckland"},
	})
	if err != nil {
		return nil, err
	}
	s := &PostgresServer{Container: container, url: address}
	if s.db, err = sql.Open("pgx", s.url.String()); err != nil {
		return nil, errors.Join(err, s.Stop(ctx))
	}
	return s, s.Await(ctx, s.db)
}

// CreateSchema implements Server.
func (s *PostgresServer) CreateSchema(ctx context.Context, name string) (*Sandbox, error) {
	if _, err := s.db.ExecContext(ctx, "CREATE SCHEMA "+name); err != nil {
		return nil, err
	}
	own := WithOption(*s.url, "search_path", name)
	db, err := sql.Open("pgx", WithOption(*own, "TimeZone", "UTC").String())
	return NewSQLSandbox(own.String(), db, "DROP SCHEMA "+name+" CASCADE"), err
}
