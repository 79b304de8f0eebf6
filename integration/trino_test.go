package integration

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/plan"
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

	for _, statement := range []string{"INSERT INTO t VALUES (1, 1)", "DROP TABLE t", "CREATE TABLE u AS SELECT 1 AS id"} {
		if _, err := box.Query(t.Context(), statement); err == nil || box.Source.Diagnose(err).Kind != plan.Rejected {
			t.Errorf("the session ran %s: %v", statement, err)
		}
	}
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
