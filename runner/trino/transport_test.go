package trino

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

const pollPath = "/v1/statement/executing/q/slug/1"

// coordinator speaks just enough of the protocol to misbehave in it.
type coordinator struct {
	// pollAt is the address that it names for a query's answer, if not its own.
	pollAt string
	// pollStatus takes the place of the answer.
	pollStatus int
	// silentOn holds statements and methods that get no reply once sign-in is over.
	silentOn string
	// forbids is a session property that access control refuses.
	forbids string
	version string
	// options take the place of those with which the URL trusts it.
	options string

	signedIn, stopped atomic.Bool
}

func (c *coordinator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch asked := cmp.Or(string(body), r.Method); {
	case c.signedIn.Load() && strings.Contains(c.silentOn, asked):
		<-r.Context().Done()
	case c.forbids != "" && strings.Contains(fmt.Sprint(r.Header["X-Trino-Session"]), c.forbids):
		fmt.Fprint(w, `{"id": "other", "error": {"errorName": "PERMISSION_DENIED"}}`)
	case asked == "SELECT version()":
		fmt.Fprintf(w, `{"id": "v", "nextUri": "https://%s/version"}`, r.Host)
	case r.URL.Path == "/version":
		fmt.Fprintf(w, `{"id": "v", "columns": [{"name": "v", "type": "varchar", "typeSignature": {"rawType": "varchar"}}], "data": [[%q]]}`, cmp.Or(c.version, "434"))
	case asked == "SELECT 1":
		fmt.Fprintf(w, `{"id": "q", "nextUri": %q}`, cmp.Or(c.pollAt, "https://"+r.Host)+pollPath)
	case asked == http.MethodDelete:
		c.stopped.Store(r.URL.Path == pollPath)
		w.WriteHeader(http.StatusNoContent)
	case asked == http.MethodGet:
		w.WriteHeader(cmp.Or(c.pollStatus, http.StatusOK))
		fmt.Fprint(w, `{"id": "q", "columns": [{"name": "n", "type": "bigint", "typeSignature": {"rawType": "bigint"}}], "data": [[1]]}`)
	default:
		fmt.Fprint(w, `{"id": "other"}`)
	}
}

// ask signs in, sends a query and closes the connection. It fails the test if that hangs.
func (c *coordinator) ask(t *testing.T, timeout time.Duration) (err error) {
	t.Helper()
	server := httptest.NewTLSServer(c)
	defer server.Close()
	defer server.CloseClientConnections()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	source, err := Open("trino://u:hunter2@" + server.Listener.Addr().String() + "?" + cmp.Or(c.options, "SSLCertPath="+url.QueryEscape(authority)))
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		defer cancel()
		conn, err := source.Connect(ctx, runner.Session{Timeout: timeout, Concurrency: 1})
		if err == nil {
			c.signedIn.Store(true)
			_, err = conn.Query(ctx, plan.Query{SQL: "SELECT 1"})
			err = errors.Join(err, conn.Close())
		}
		done <- err
	}()
	select {
	case err = <-done:
	case <-time.After(20 * time.Second):
		t.Fatal("it hangs")
	}
	return err
}

func TestPasswordNeverFollowsToPlainHTTP(t *testing.T) {
	t.Parallel()
	plain := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("plain HTTP got %s with %q", r.Method, r.Header.Get("Authorization"))
	}))
	defer plain.Close()
	c := &coordinator{pollAt: plain.URL}
	err := c.ask(t, time.Minute)
	if fault, ok := errors.AsType[*plan.Fault](err); !ok || !strings.Contains(fault.Message, "plain HTTP") || !c.stopped.Load() {
		t.Errorf("got %v, and the query was stopped: %t", err, c.stopped.Load())
	}
}

func TestOldServerIsRefusedByName(t *testing.T) {
	t.Parallel()
	if err := (&coordinator{version: "371"}).ask(t, time.Minute); err == nil || !strings.Contains(err.Error(), "Trino 371, and assay needs Trino 372") {
		t.Errorf("got %v", err)
	}
	if err := (&coordinator{version: "372-e.1"}).ask(t, time.Minute); err != nil {
		t.Error(err)
	}
}

func TestSilenceEndsASignIn(t *testing.T) {
	t.Parallel()
	c := &coordinator{silentOn: "SELECT version()"}
	c.signedIn.Store(true)
	if err := c.ask(t, 300*time.Millisecond); err == nil {
		t.Error("it signed in")
	}
}

func TestSignInDropsAForbiddenProperty(t *testing.T) {
	t.Parallel()
	for _, property := range []string{timeLimit, fromMetadata} {
		if err := (&coordinator{forbids: property}).ask(t, time.Minute); err != nil {
			t.Errorf("without %s: %v", property, err)
		}
	}
}

func TestCertificateIsVerified(t *testing.T) {
	t.Parallel()
	for options, refused := range map[string]bool{"SSL=true": true, "SSLVerification=NONE": false} {
		err := (&coordinator{options: options}).ask(t, time.Minute)
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted != refused || (err != nil) != refused {
			t.Errorf("%s: got %v", options, err)
		}
	}
}

func TestSilenceEndsSoonAfterTheTimeLimit(t *testing.T) {
	t.Parallel()
	c := &coordinator{silentOn: "GET DELETE"}
	if err := c.ask(t, time.Second); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestFailedPollStopsTheQuery(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusUnauthorized, http.StatusServiceUnavailable} {
		c := &coordinator{pollStatus: status}
		if err := c.ask(t, time.Minute); err == nil || !c.stopped.Load() {
			t.Errorf("after %d: got %v, and the query was stopped: %t", status, err, c.stopped.Load())
		}
	}
}
