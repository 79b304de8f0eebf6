package snowflake

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/standin"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// These tests drive the real driver against the STAND-IN, on loopback. They show nothing about Snowflake's SQL.

// secret is in every credential, and must be in no output.
const secret = "s3cr3t"

const childVariable = "ASSAY_TEST_CHILD_SOURCE"

func TestMain(m *testing.M) {
	// Without this, the driver probes cloud metadata addresses on its first connection.
	err := os.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
	for _, name := range []string{"SNOWFLAKE_PASSWORD", "SNOWFLAKE_TOKEN", "SNOWFLAKE_PRIVATE_KEY", "PRIVATE_KEY_PASSPHRASE", "SNOWFLAKE_DEFAULT_CONNECTION_NAME"} {
		err = errors.Join(err, os.Unsetenv(name))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if url := os.Getenv(childVariable); url != "" {
		os.Exit(child(url))
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var userKey = sync.OnceValue(func() *rsa.PrivateKey { return must(rsa.GenerateKey(rand.Reader, 2048)) })

func pemOf(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func plainKey(key any) string { return pemOf("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))) }

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func tempFile(t *testing.T, content string) string {
	t.Helper()
	return writeFile(t, filepath.Join(t.TempDir(), "file"), content)
}

func answerOne(context.Context, standin.Session, string) (standin.Result, error) {
	return standin.Result{Columns: []standin.Column{{Type: standin.Fixed}}, Rows: []plan.Row{{{Text: "1"}}}}, nil
}

// serve starts a stand-in that accepts each kind of credential.
func serve(t *testing.T, config standin.Config) *standin.Server {
	t.Helper()
	config.Password, config.AccessToken, config.OAuthToken = secret+"/p@ss word", secret+"-access", secret+"-oauth"
	if config.PublicKey = &userKey().PublicKey; config.Execute == nil {
		config.Execute = answerOne
	}
	server := standin.Start(config)
	t.Cleanup(server.Close)
	return server
}

func urlOf(server *standin.Server, user, options string) string {
	return "snowflake://" + user + "@" + server.Host() + "/db/shop?" + standin.Options + "&" + options
}

func workingURL(server *standin.Server) string {
	return urlOf(server, "checker", "warehouse=small&token="+secret+"-access")
}

func connect(t *testing.T, url string) runner.Conn {
	t.Helper()
	source, err := Open(url)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := source.Connect(t.Context(), runner.Session{Timeout: time.Minute, Concurrency: 4})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func wantOne(t *testing.T, conn runner.Conn) {
	t.Helper()
	if rows, err := conn.Query(t.Context(), plan.Query{SQL: "SELECT 1"}); err != nil || len(rows) != 1 || rows[0][0].Text != "1" {
		t.Errorf("got %v, %v", rows, err)
	}
}

// faultOf runs a contract as a user would, and returns why it could not be checked.
func faultOf(ctx context.Context, t *testing.T, url string, options assay.Options) *plan.Fault {
	t.Helper()
	source, err := Open(url)
	if err != nil {
		t.Fatal(err)
	}
	specs := must(assay.Parse(nil, "contract.yaml", []byte("{table: t, columns: [id]}")))
	result := assay.Check(ctx, source, specs, options).Tables[0].Results[0]
	if result.Status != plan.Error || result.Fault == nil {
		t.Fatalf("want an error, got %+v", result)
	}
	if shown := fmt.Sprint(source.Address(), result.Reason, result.Fault, result.Fault.Cause); strings.Contains(shown, secret) {
		t.Errorf("a secret is shown in %s", shown)
	}
	return result.Fault
}

func wantFault(t *testing.T, fault *plan.Fault, kind plan.FaultKind, words string) {
	t.Helper()
	if fault.Kind != kind || !strings.Contains(fault.Error(), words) {
		t.Errorf("want %q with %q, got %q: %v: %v", kind, words, fault.Kind, fault, fault.Cause)
	}
}

func wantRefusal(t *testing.T, url, words string) {
	t.Helper()
	if source, err := Open(url); source != nil || err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), secret) {
		t.Errorf("%.200s: want an error with %q and no secret, got %v", url, words, err)
	}
}
