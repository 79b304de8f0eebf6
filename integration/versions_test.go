package integration

import (
	"context"
	"strings"
	"testing"

	"github.com/testcontainers/testcontainers-go"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
)

func wantRefusedVersion(t *testing.T, engine *harness.Engine, server harness.Server, wants ...string) {
	t.Helper()
	defer func() { must(t, server.Stop(context.Background())) }()
	box, err := engine.NewSandbox(t.Context(), server)
	must(t, err)
	report := check(t, box, "{table: t}", assay.Options{})
	wantFault(t, report, plan.SignIn)
	for _, want := range wants {
		if reason := report.Tables[0].Results[0].Reason; !strings.Contains(reason, want) {
			t.Errorf("%q lacks %q", reason, want)
		}
	}
}

func TestOldPostgresIsRefused(t *testing.T) {
	t.Parallel()
	ownServer(t, harness.Postgres)
	server, err := harness.StartPostgres(t.Context(), "old_postgres", "postgres:13")
	must(t, err)
	wantRefusedVersion(t, harness.Postgres, server, "the server is PostgreSQL 13.", "assay needs PostgreSQL 14 or later")
}

// MariaDB reports whatever version it is told to.
func TestOldMySQLIsRefused(t *testing.T) {
	t.Parallel()
	ownServer(t, harness.MariaDB)
	for version, want := range map[string]string{
		"8.0.22":                "the server is MySQL 8.0.22, and assay needs MySQL 8.0.25 or later",
		"5.5.5-10.2.44-MariaDB": "the server is MariaDB 10.2.44, and assay needs MariaDB 10.3.4 or later",
	} {
		server, err := harness.StartMySQL(t.Context(), "mariadb", testcontainers.ContainerRequest{Cmd: []string{"--version=" + version}})
		must(t, err)
		wantRefusedVersion(t, harness.MariaDB, server, want)
	}
}
