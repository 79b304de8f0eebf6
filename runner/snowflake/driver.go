package snowflake

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/snowflakedb/gosnowflake/v2"

	"github.com/assay-sql/assay/runner/snowflake/internal/early"
)

func init() { early.Restore() }

// tameDriver turns off what the driver does unasked. It has only process-wide switches for these.
var tameDriver = sync.OnceValue(func() error {
	silent := silentLogger{gosnowflake.CreateDefaultLogger()}
	silent.SetOutput(io.Discard)
	return errors.Join(
		// Its first connection would probe the cloud metadata addresses, whatever the host.
		os.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true"),
		// It would write a native library to disk and load it.
		os.Setenv("SF_DISABLE_MINICORE", "true"),
		silent.SetLogLevel("OFF"),
		gosnowflake.SetLogger(silent),
	)
})

// silentLogger has a type of its own because the driver replaces its default logger when it finds an
// sf_client_config.json, which other programs share, and would then write a log that Redact has not seen.
type silentLogger struct{ gosnowflake.SFLogger }

// transport carries the driver's requests. Given one, the driver asks no revocation server either.
type transport struct{ *http.Transport }

func newTransport() transport {
	const patience = 10 * time.Second
	return transport{&http.Transport{
		Proxy:       http.ProxyFromEnvironment,
		DialContext: (&net.Dialer{Timeout: patience}).DialContext, TLSHandshakeTimeout: patience,
		MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute,
	}}
}

// RoundTrip drops telemetry, which the driver sends if the server says so, whatever the session asked for.
func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !strings.HasPrefix(request.URL.Path, "/telemetry/") {
		return t.Transport.RoundTrip(request)
	}
	if request.Body != nil {
		defer request.Body.Close()
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"success":true}`)), Request: request}, nil
}
