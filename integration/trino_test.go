package integration

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
)

func ownTrino(t *testing.T) *harness.TrinoServer {
	t.Helper()
	t.Parallel()
	ownServer(t, harness.Trino)
	return serverOf(t, harness.Trino).(*harness.TrinoServer)
}

func trinoSandbox(t *testing.T, server *harness.TrinoServer, catalog string) *harness.Sandbox {
	t.Helper()
	engine := *harness.Trino
	engine.Spelling.Declare = nil
	box, err := engine.NewSandbox(t.Context(), server.In(catalog))
	must(t, err)
	t.Cleanup(func() { must(t, box.Drop(context.Background())) })
	return box
}

func asTrinoUser(name string) func(*url.URL) { return func(u *url.URL) { u.User = url.User(name) } }

func TestTrinoNotNullOnIceberg(t *testing.T) {
	server := ownTrino(t)
	for _, c := range slices.DeleteFunc(loadCases(t), func(c conformanceCase) bool { return harness.Trino.Skips[c.Name] == "" }) {
		box := trinoSandbox(t, server, "iceberg")
		for definition, rows := range c.Tables {
			must(t, box.Create(t.Context(), parseTable(definition, rows)))
		}
		c.compare(t, c.Name, check(t, box, c.contractText(t), assay.Options{}))
	}
}

func TestTrinoTableFormats(t *testing.T) {
	server := ownTrino(t)
	const contract = `
table: t
strict: true
columns: [{name: id, type: bigint, nullable: false}, {name: tags, type: array<string>}, {name: day, type: date}]
incremental: {column: day}
expect: [primary_key: id, range: {column: id, max: 1}, freshness: {column: day, max_age: 1d}]
`
	for catalog, partitioning := range map[string]string{"iceberg": "partitioning", "delta": "partitioned_by", "hive": "partitioned_by"} {
		box := trinoSandbox(t, server, catalog)
		// Delta Lake takes no INSERT on a local disk.
		must(t, box.Run(t.Context(), "CREATE TABLE t WITH ("+partitioning+" = ARRAY['day']) AS SELECT * FROM (VALUES "+
			"(BIGINT '1', ARRAY[VARCHAR 'a'], DATE '2026-01-01'), (2, NULL, DATE '2026-01-01'), (1, NULL, DATE '2026-02-01')) AS v(id, tags, day)"))
		want := map[string]string{
			"primary_key": "fail duplicate_keys=1", "range(id)": "pass rows=1", "freshness(day)": "fail newest=2026-02-01", "nullability_matches": "fail",
		}
		var options assay.Options
		options.Now, options.Since, options.KeepGoing = now, "2026-02-01", true
		if catalog == "hive" {
			// With this property, the server would take the empty partition for fresh data.
			must(t, box.Run(t.Context(), "CALL system.create_empty_partition('"+box.Schema+"', 't', ARRAY['day'], ARRAY['2026-06-15'])"))
			box = through(t, box, addOption("session_properties", "optimize_metadata_queries:true"))
			want["nullability_matches"] = "pass: counted in the data"
			conformanceCase{Want: map[string]string{"sql": "pass value=2"}}.compare(t, catalog,
				check(t, box, "{table: t, expect: [sql: {query: SELECT month(max(day)) FROM t, max: 2}]}", options))
		}
		conformanceCase{Want: want}.compare(t, catalog, check(t, box, contract, options))
	}
}

func TestTrinoAccessControl(t *testing.T) {
	box := trinoSandbox(t, ownTrino(t), "memory")
	must(t, box.Run(t.Context(), "CREATE TABLE t (id int, secret int)", "CREATE TABLE locked (id int)"))
	var options assay.Options
	options.KeepGoing = true
	const contracts = "{table: t, strict: true, columns: [id], expect: [not_null: id]}\n---\n{table: locked, expect: [not_null: id]}"
	conformanceCase{Want: map[string]string{
		"no_unexpected_columns": "error: only some columns", "t/not_null(id)": "pass", "locked/not_null(id)": "error: may not read",
	}}.compare(t, "partial", check(t, through(t, box, asTrinoUser("partial")), contracts, options))

	conformanceCase{Want: map[string]string{"not_null(id)": "pass"}}.
		compare(t, "no session properties", check(t, through(t, box, asTrinoUser("fixed")), "{table: t, expect: [not_null: id]}", options))

}

// Each statement is then seen to work on a plain connection, so that it is not refused for being wrong.
func TestTrinoSQLCannotWrite(t *testing.T) {
	box := trinoSandbox(t, ownTrino(t), "memory")
	must(t, box.Run(t.Context(), "CREATE TABLE t (id int)"))
	for _, statement := range []string{
		"INSERT INTO t SELECT 1", "-- SELECT\nINSERT INTO t SELECT 1", "EXPLAIN ANALYZE INSERT INTO t SELECT 1", "CREATE TABLE u AS SELECT 1 AS id", "DROP TABLE u",
	} {
		if _, err := box.Query(t.Context(), statement); err == nil || !strings.Contains(err.Error(), "only a SELECT") {
			t.Errorf("%s: got %v", statement, err)
		}
		must(t, box.Run(t.Context(), statement))
	}
	// What starts as a query cannot go on as a write, since the grammar has no place for one.
	for _, statement := range []string{"SELECT 1; INSERT INTO t SELECT 1", "SELECT (WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM x)"} {
		if _, err := box.Query(t.Context(), statement); err == nil {
			t.Errorf("%s was accepted", statement)
		}
	}
	conformanceCase{Want: map[string]string{"row_count": "pass rows=3"}}.compare(t, "after", check(t, box, "{table: t, expect: [row_count: {max: 3}]}", assay.Options{}))
}

func behindHandler(t *testing.T, box *harness.Sandbox, handler func(address string) http.Handler) *harness.Sandbox {
	t.Helper()
	return through(t, box, func(u *url.URL) {
		server := httptest.NewServer(handler(u.Host))
		t.Cleanup(server.Close)
		u.Host = server.Listener.Addr().String()
	})
}

func TestTrinoBehindAGateway(t *testing.T) {
	box := behindHandler(t, trinoSandbox(t, ownTrino(t), "memory"), harness.TrinoGateway)
	must(t, box.Run(t.Context(), "CREATE TABLE policed AS SELECT * FROM (VALUES 1, 1) AS v(id)"))
	const contract = "{table: policed, strict: true, columns: [id], expect: [primary_key: id]}"
	conformanceCase{Want: map[string]string{"primary_key": "fail duplicate_keys=1"}}.compare(t, "admin", check(t, box, contract, assay.Options{}))
	conformanceCase{Want: map[string]string{"primary_key": hiddenRows}}.compare(t, "filtered", check(t, through(t, box, asTrinoUser("filtered")), contract, assay.Options{}))

	u, err := url.Parse(box.URL)
	must(t, err)
	db, err := sql.Open("trino", "http://admin@"+u.Host)
	must(t, err)
	defer db.Close()
	tx, err := db.BeginTx(t.Context(), nil)
	must(t, err)
	defer tx.Rollback() //nolint:errcheck // the gateway loses this too
	if err := tx.QueryRowContext(t.Context(), "SELECT 1").Scan(new(int)); err == nil || !strings.Contains(err.Error(), "Unknown transaction ID") {
		t.Errorf("the gateway should lose a transaction: %v", err)
	}
}

func TestTrinoRowFiltersAndMasks(t *testing.T) {
	box := trinoSandbox(t, ownTrino(t), "memory")
	for _, name := range []string{"policed", "closed", "masked", "free"} {
		must(t, box.Run(t.Context(), "CREATE TABLE "+name+" AS SELECT * FROM (VALUES (1, 'a'), (-1, NULL)) AS v(id, secret)"))
	}
	must(t, box.Run(t.Context(), "CREATE VIEW over_policed SECURITY INVOKER AS SELECT id FROM policed", "CREATE VIEW as_owner AS SELECT id FROM policed"))
	filtered := through(t, box, asTrinoUser("filtered"))
	testRowPolicy(t, filtered, "closed")
	conformanceCase{Want: map[string]string{
		"not_null(secret)": "error: a column mask", "not_null(id)": "pass rows=2", "range(id)": "fail failing_rows=1",
	}}.compare(t, "masks", check(t, filtered, "{table: masked, expect: [not_null: [id, secret]]}\n---\n{table: as_owner, "+positiveIDs, assay.Options{}))

	// A proxy that keeps the query's record to itself leaves a filter unseen. One that fails leaves it in doubt.
	for status, want := range map[int]string{http.StatusForbidden: "fail failing_rows=1", http.StatusBadGateway: "error: did not say"} {
		proxied := behindHandler(t, filtered, func(address string) http.Handler {
			routes := http.NewServeMux()
			routes.Handle("/", harness.TrinoGateway(address))
			routes.HandleFunc("GET /v1/query/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
			return routes
		})
		results := check(t, proxied, "{table: free, "+positiveIDs, assay.Options{}).Tables[0].Results
		if last := results[len(results)-1]; !meets(last, want) {
			t.Errorf("after %d: want %s, got %s", status, want, describe(last))
		}
	}
}

func TestTrinoMaterializedViewOfATableThatIsGone(t *testing.T) {
	box := trinoSandbox(t, ownTrino(t), "iceberg")
	must(t, box.Run(t.Context(), "CREATE TABLE t AS SELECT 1 AS id", "CREATE MATERIALIZED VIEW v AS SELECT * FROM t"))
	wantQueries(t, box, 2, "table: v")
	must(t, box.Run(t.Context(), "DROP TABLE t"))
	for _, contract := range []string{"table: v", "table: v*"} {
		conformanceCase{Want: map[string]string{"table_exists": "error: INVALID_VIEW"}}.compare(t, contract, check(t, box, contract, assay.Options{}))
	}
	must(t, box.Run(t.Context(), "DROP MATERIALIZED VIEW v"))
}

func signToken(subject, key string) string {
	encode := base64.RawURLEncoding.EncodeToString
	token := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"sub":"`+subject+`"}`))
	signature := hmac.New(sha256.New, []byte(key))
	signature.Write([]byte(token))
	return token + "." + encode(signature.Sum(nil))
}

func TestTrinoSignIn(t *testing.T) {
	server := ownTrino(t)
	address, err := server.Address(t.Context(), "8443/tcp")
	must(t, err)
	untrusting := through(t, trinoSandbox(t, server, "memory"), func(u *url.URL) { u.Host = address })
	box := through(t, untrusting, addOption("SSLCertPath", writeContract(t, server.Certificate.Public)))
	withToken := func(token string) *harness.Sandbox {
		return through(t, through(t, box, addOption("accessToken", token)), func(u *url.URL) { u.User = nil })
	}
	for user, login := range map[string]*harness.Sandbox{
		"admin": through(t, box, asUser("admin")), "robot": withToken(signToken("robot", harness.TrinoTokenKey)),
	} {
		rows, err := login.Query(t.Context(), "SELECT current_user, current_timezone()")
		if must(t, err); rows[0][0].Text != user || rows[0][1].Text != "UTC" {
			t.Errorf("want %s in UTC, got %v", user, rows)
		}
	}
	const contract = "{table: t, columns: [id]}"
	wantRefusal(t, through(t, box, withWrongPassword), contract, "refused the sign-in")
	wantRefusal(t, withToken(signToken("robot", "another key")+harness.Password), contract, "refused the sign-in")
	wantRefusal(t, through(t, untrusting, asUser("admin")), contract, "certificate is not trusted")
}
