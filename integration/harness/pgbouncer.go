package harness

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/testcontainers/testcontainers-go"
)

const pgBouncerSettings = `[databases]
* = host=%s port=5432

[pgbouncer]
listen_addr = 0.0.0.0
listen_port = 6432
unix_socket_dir =
auth_type = scram-sha-256
auth_file = /etc/pgbouncer/userlist.txt
pool_mode = transaction
%s
`

// PgBouncer is a pooler in transaction mode. ASSAY_TEST_PGBOUNCER_IMAGE names another image for it.
type PgBouncer struct {
	*Container
	// Host is where clients connect, with the port.
	Host string
}

// StartPgBouncer puts a pooler in front of a server that the harness started. settings are more lines for its file.
func (s *PostgresServer) StartPgBouncer(ctx context.Context, settings string) (*PgBouncer, error) {
	server, err := s.container.ContainerIP(ctx)
	if err != nil {
		return nil, err
	}
	container, err := StartContainer(ctx, "pgbouncer", testcontainers.ContainerRequest{
		// This is Debian's version, which exits if a client hangs up on its own request to cancel.
		Image: "edoburu/pgbouncer:1.18.0", ExposedPorts: []string{"6432/tcp"},
		Files: []testcontainers.ContainerFile{
			File("/etc/pgbouncer/pgbouncer.ini", fmt.Sprintf(pgBouncerSettings, server, settings)),
			File("/etc/pgbouncer/userlist.txt", fmt.Sprintf("%q %q\n", s.url.User.Username(), Password)),
		},
	})
	if err != nil {
		return nil, err
	}
	pooled := *s.url
	if pooled.Host, err = container.Address(ctx, "6432/tcp"); err != nil {
		return nil, errors.Join(err, container.Stop(ctx))
	}
	db, err := sql.Open("pgx", WithOption(pooled, "default_query_exec_mode", "exec").String())
	if err != nil {
		return nil, errors.Join(err, container.Stop(ctx))
	}
	defer db.Close()
	return &PgBouncer{container, pooled.Host}, container.Await(ctx, db)
}
