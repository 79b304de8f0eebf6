package integration

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/testcontainers/testcontainers-go"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

func onMySQLAndMariaDB(t *testing.T, test func(t *testing.T, engine *harness.Engine)) {
	t.Helper()
	t.Parallel()
	for _, engine := range []*harness.Engine{harness.MySQL, harness.MariaDB} {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

// mySQLLogin returns the sandbox as a new login sees it, whose default role has the grants if viaRole is set.
func mySQLLogin(t *testing.T, box *harness.Sandbox, viaRole bool, grants ...string) *harness.Sandbox {
	t.Helper()
	user := "user_" + rand.Text()[:8]
	grantee := user
	must(t, box.Run(t.Context(), fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'", user, harness.Password)))
	t.Cleanup(func() { must(t, box.Run(context.Background(), "DROP USER "+user, "DROP ROLE IF EXISTS role_"+user)) })
	if viaRole {
		grantee = "role_" + user
		preposition := map[string]string{"mysql": " TO ", "mariadb": " FOR "}[box.Engine.Name]
		must(t, box.Run(t.Context(), "CREATE ROLE "+grantee, "GRANT "+grantee+" TO "+user, "SET DEFAULT ROLE "+grantee+preposition+user))
	}
	for _, grant := range grants {
		must(t, box.Run(t.Context(), "GRANT "+grant+" TO "+grantee))
	}
	return through(t, box, asUser(user))
}

func TestMySQLGrants(t *testing.T) {
	const contracts = `
{table: t, strict: true, columns: [id], expect: [primary_key: id]}
---
{table: whole, strict: true, columns: [id, {name: j, type: json}], expect: [primary_key: id]}
---
{table: veiled, strict: true, columns: [id]}
---
{table: locked, expect: [primary_key: id]}
`
	onMySQLAndMariaDB(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		must(t, box.Run(t.Context(), "CREATE TABLE t (id int, secret int, PRIMARY KEY (id, secret))", "INSERT INTO t VALUES (1, 1), (1, 2)",
			"CREATE TABLE whole (id int PRIMARY KEY, j json)", "CREATE TABLE locked (id int PRIMARY KEY)",
			"CREATE TABLE veiled (id int, secret int INVISIBLE)"))
		var options assay.Options
		options.KeepGoing = true
		for _, viaRole := range []bool{false, true} {
			limited := mySQLLogin(t, box, viaRole, "SELECT (id) ON t", "SELECT ON whole", "INSERT ON locked",
				"SELECT (id), DELETE ON veiled", "SELECT (id) ON whole")
			conformanceCase{Want: map[string]string{
				"t/no_unexpected_columns": "error: only some columns", "t/primary_key": "fail duplicate_keys=1",
				"whole/no_unexpected_columns": "pass", "locked/primary_key": "error: may not read",
				"veiled/no_unexpected_columns": "error: only some columns",
			}}.compare(t, fmt.Sprint("via a role: ", viaRole), check(t, limited, contracts, options))
		}
		// A grant that the catalog shows costs no query.
		for _, grant := range []string{"SELECT ON *", "SELECT ON whole"} {
			wantQueries(t, mySQLLogin(t, box, false, grant), 1, "{table: whole, strict: true, columns: [id, {name: j, type: json}]}")
		}
	})
}

func TestMySQLWarningsDoNotOutliveTheirQuery(t *testing.T) {
	onMySQLAndMariaDB(t, func(t *testing.T, engine *harness.Engine) {
		conn, err := newSandbox(t, engine).Source.Connect(t.Context(), runner.Session{Timeout: time.Minute, Concurrency: 1})
		must(t, err)
		defer conn.Close()
		if _, err := conn.Query(t.Context(), plan.Query{SQL: "SELECT 1 / 0"}); err == nil {
			t.Error("a division by zero gave an answer")
		}
		_, err = conn.Query(t.Context(), plan.Query{SQL: "SELECT 1"})
		must(t, err)
	})
}

// wantEndlessStopped does not wait, since the session's time limit would stop the query too.
func wantEndlessStopped(t *testing.T, box *harness.Sandbox) {
	t.Helper()
	rows, err := box.Query(t.Context(), box.Engine.Running)
	if must(t, err); strings.Contains(fmt.Sprint(rows), "endless_"+box.Schema) {
		t.Error("the query runs on")
	}
}

// cuttable is a listener whose connections can be cut while it goes on accepting.
type cuttable struct {
	net.Listener
	accepted chan net.Conn
}

func (c cuttable) Accept() (net.Conn, error) {
	conn, err := c.Listener.Accept()
	if err == nil {
		c.accepted <- conn
	}
	return conn, err
}

func (c cuttable) cut() {
	for range len(c.accepted) {
		_ = (<-c.accepted).Close() // it may be closed already
	}
}

func TestMySQLKillsAfterALostConnection(t *testing.T) {
	onMySQLAndMariaDB(t, func(t *testing.T, engine *harness.Engine) {
		box, listener := newSandbox(t, engine), cuttable{listen(t), make(chan net.Conn, 100)}
		reached := through(t, box, func(u *url.URL) {
			target := u.Host
			proxy := harness.StartProxy(listener, func() string { return target })
			t.Cleanup(proxy.Close)
			u.Host = proxy.Address()
		})
		wantFault(t, interrupt(t, box, reached, listener.cut), plan.Unreachable)
		wantEndlessStopped(t, box)
	})
}

func TestMySQLKillWaitsForASpareConnection(t *testing.T) {
	onMySQLAndMariaDB(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		limited := mySQLLogin(t, box, false, "SELECT ON *")
		address, err := url.Parse(limited.URL)
		must(t, err)
		must(t, box.Run(t.Context(), "ALTER USER "+address.User.Username()+" WITH MAX_USER_CONNECTIONS 2"))
		spare, err := limited.Source.Connect(t.Context(), runner.Session{Timeout: time.Minute, Concurrency: 1})
		must(t, err)
		specs, err := assay.Parse(nil, "contract.yaml", []byte(withEndlessCheck(t, box)))
		must(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan *plan.Report, 1)
		go func() {
			done <- assay.Check(ctx, limited.Source, specs, assay.Options{Timeout: 30 * time.Second, Concurrency: 1})
		}()
		awaitEndless(t, box, true)
		cancel()
		time.Sleep(300 * time.Millisecond)
		must(t, spare.Close())
		wantFault(t, <-done, plan.Cancelled)
		wantEndlessStopped(t, box)
	})
}

func TestMySQLSQLCannotWrite(t *testing.T) {
	onMySQLAndMariaDB(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		file := "'/tmp/" + box.Schema + "'"
		must(t, box.Run(t.Context(), "CREATE TABLE t ENGINE = MyISAM AS SELECT 1 AS id",
			"CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM t; RETURN 0; END"))
		for _, query := range []string{
			"SELECT wipe()", "SELECT 0 INTO OUTFILE " + file, "SELECT 0 FROM t INTO DUMPFILE " + file,
			"SELECT 0 FROM t UNION SELECT 0 INTO OUTFILE " + file, "WITH gone AS (SELECT 1) DELETE FROM t",
		} {
			wantFault(t, check(t, box, "{table: t, expect: [sql: {query: "+yamlText(query)+"}]}", assay.Options{}), plan.Rejected)
		}
		// The server would run what is in such a comment, but never gets to see it.
		check(t, box, "{table: t, expect: [sql: {query: "+yamlText("SELECT 0 /*! ) INTO OUTFILE "+file+" # */")+"}]}", assay.Options{})

		// The session holds even against what no contract can say.
		local := filepath.Join(t.TempDir(), "rows")
		must(t, os.WriteFile(local, []byte("2\n"), 0o600))
		for _, statement := range []string{"DELETE FROM t", "DROP TABLE t", "SELECT 1; SELECT 2", "LOAD DATA LOCAL INFILE '" + local + "' INTO TABLE t"} {
			if _, err := box.Query(t.Context(), statement); err == nil {
				t.Errorf("the session ran %s", statement)
			}
		}
		rows, err := box.Query(t.Context(), "SELECT COUNT(*), LOAD_FILE("+file+") FROM t")
		must(t, err)
		if rows[0][0].Text != "1" || !rows[0][1].Null {
			t.Errorf("something was written: %v", rows)
		}
	})
}

func TestMySQLSeesNoUncommittedRows(t *testing.T) {
	onMySQLAndMariaDB(t, func(t *testing.T, engine *harness.Engine) {
		box := newSandbox(t, engine)
		must(t, box.Run(t.Context(), "CREATE TABLE t (id int)"))
		must(t, box.Read(func(db *sql.DB) error {
			tx, err := db.Begin()
			must(t, err)
			_, err = tx.Exec("INSERT INTO t VALUES (1)")
			must(t, err)
			conformanceCase{Want: map[string]string{"row_count": "fail rows=0"}}.
				compare(t, "planned", check(t, box, "{table: t, expect: [row_count: {min: 1}]}", assay.Options{}))
			return tx.Rollback()
		}))
	})
}

// TestMySQLServerOfItsOwn covers what a server can only be started with, or what would upset the other tests.
func TestMySQLServerOfItsOwn(t *testing.T) {
	onMySQLAndMariaDB(t, func(t *testing.T, engine *harness.Engine) {
		serverOf(t, engine)
		certificate, err := harness.NewCertificate()
		must(t, err)
		stranger, err := harness.NewCertificate()
		must(t, err)
		request := testcontainers.ContainerRequest{
			Cmd:   []string{"--ssl-cert=/etc/server.pem", "--ssl-key=/etc/server.key"},
			Files: []testcontainers.ContainerFile{harness.File("/etc/server.pem", certificate.Public), harness.File("/etc/server.key", certificate.Key)},
		}
		// MySQL takes this only when its data directory is made.
		foldsNames := engine == harness.MariaDB
		if foldsNames {
			request.Cmd = append(request.Cmd, "--lower-case-table-names=1")
		}
		server, err := harness.StartMySQL(t.Context(), engine.Name, request)
		must(t, err)
		defer func() { must(t, server.Stop(context.Background())) }()
		box, err := engine.NewSandbox(t.Context(), server)
		must(t, err)
		must(t, box.Run(t.Context(), "CREATE TABLE orders (id int, extra int)", "INSERT INTO orders VALUES (1, 1), (1, 1)"))
		const contract = "{table: orders, columns: [id]}"

		if passed := check(t, box, "{table: Orders, expect: [row_count: {min: 2}]}", assay.Options{}).Passed(); passed != foldsNames {
			t.Errorf("Orders found orders: %t", passed)
		}

		trusted, untrusted := url.QueryEscape(writeContract(t, certificate.Public)), url.QueryEscape(writeContract(t, stranger.Public))
		with := func(options string) *harness.Sandbox {
			return through(t, box, withOptions(options))
		}
		for options, encrypted := range map[string]bool{
			"": true, "ssl-mode=required": true, "ssl-ca=" + trusted: true, "ssl-mode=VERIFY_IDENTITY&ssl-ca=" + trusted: true, "ssl-mode=DISABLED": false,
		} {
			rows, err := with(options).Query(t.Context(), "SHOW SESSION STATUS LIKE 'Ssl_cipher'")
			if must(t, err); (rows[0][1].Text != "") != encrypted {
				t.Errorf("with %q the cipher is %q", options, rows[0][1].Text)
			}
		}
		for _, options := range []string{"ssl-mode=VERIFY_IDENTITY", "ssl-ca=" + untrusted} {
			wantRefusal(t, with(options), contract, "certificate is not trusted")
		}
		wantRefusal(t, through(t, box, withWrongPassword), contract, "refused the sign-in")
		wantRefusal(t, through(t, box, func(u *url.URL) { u.Path = "/nowhere" }), contract, "no such database")

		for _, limit := range []string{"1", "0"} {
			must(t, box.Run(t.Context(), "SET GLOBAL sql_select_limit = "+limit))
			conformanceCase{Want: map[string]string{"no_unexpected_columns": "fail: extra"}}.
				compare(t, "limit "+limit, check(t, box, "{table: orders, strict: true, columns: [id]}", assay.Options{}))
		}
		must(t, box.Run(t.Context(), "SET GLOBAL sql_select_limit = DEFAULT"))

		// A server that keeps no warnings still counts them.
		must(t, box.Run(t.Context(), "SET GLOBAL max_error_count = 0"))
		wantFault(t, check(t, box, "{table: orders, expect: [expression: id = '1 word']}", assay.Options{}), plan.Rejected)

		halt := func() { must(t, server.Halt(t.Context())) }
		wantFault(t, interrupt(t, box, box, halt), plan.Unreachable)
		wantFault(t, check(t, box, contract, assay.Options{}), plan.Unreachable)
	})
}

func withWrongPassword(u *url.URL) {
	u.User = url.UserPassword(u.User.Username(), "wrong-"+harness.Password)
}

// wantRefusal runs the command, which must say why it could not check, and show no secret.
func wantRefusal(t *testing.T, box *harness.Sandbox, contract, reason string) {
	t.Helper()
	cmd := newCommand(t, "check", writeContract(t, contract), "--source", box.URL)
	must(t, cmd.Start())
	code := cmd.exitCode()
	if output := cmd.stdout.String() + cmd.stderr.String(); code != 3 || strings.Contains(output, harness.Password) || !strings.Contains(output, reason) {
		t.Errorf("want %q, got exit code %d\n%s", reason, code, output)
	}
}
