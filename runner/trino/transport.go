package trino

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"github.com/assay-sql/assay/plan"
)

// tidyTimeout bounds the DELETE that stops a query. The server drops by itself a query that nobody polls.
const tidyTimeout = 2 * time.Second

// transport sees to what the driver does not: where credentials go, how long it tidies up, and what it last polled.
type transport struct {
	*http.Transport
	coordinator *url.URL
}

// takeOverHTTP has the driver use a new transport. It refuses TLS options beside one, so they move there.
func takeOverHTTP(config *driver.Config) (*transport, error) {
	coordinator, err := url.Parse(config.ServerURI)
	if err != nil {
		return nil, err
	}
	t := &transport{&http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}, coordinator}
	if t.TLSClientConfig, err = config.TLSConfig(); err != nil {
		return nil, err
	}
	config.SSLVerification, config.SSLCertPath, config.SSLClientCertPath, config.SSLClientKeyPath = "", "", "", ""
	config.HTTPClient = &http.Client{Transport: t}
	return t, nil
}

// The driver detaches some requests from their context, but hands its values on.
type (
	// cutOffKey holds a context whose end ends every request.
	cutOffKey struct{}
	// exchangeKey holds an *exchange.
	exchangeKey struct{}
)

// exchange keeps the request that sent a query, and the last one for its answer.
type exchange struct {
	submission, lastPoll atomic.Pointer[http.Request]
}

// withCutOff ends all requests made under the context, tidyTimeout after it has ended or tidy is called.
func withCutOff(ctx context.Context) (_ context.Context, tidy func()) {
	working, tidy := context.WithCancel(ctx)
	cutOff, cut := context.WithCancel(context.Background())
	context.AfterFunc(working, func() { time.AfterFunc(tidyTimeout, cut) })
	return context.WithValue(ctx, cutOffKey{}, cutOff), tidy
}

// RoundTrip implements http.RoundTripper.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	if query, ok := ctx.Value(exchangeKey{}).(*exchange); ok && strings.Contains(request.URL.Path, "/v1/statement") {
		switch request.Method {
		case http.MethodPost:
			query.submission.Store(request)
		case http.MethodGet:
			query.lastPoll.Store(request)
		}
	}
	if wouldExpose(request) {
		return nil, &plan.Fault{Kind: plan.SignIn, Message: "the server named a plain HTTP address for its answer, and a password or token " +
			"goes only over TLS: behind a proxy, Trino needs http-server.process-forwarded=true"}
	}
	if cutOff, ok := ctx.Value(cutOffKey{}).(context.Context); ok {
		ctx, cancel := context.WithCancel(ctx)
		context.AfterFunc(cutOff, cancel)
		request = request.WithContext(ctx)
	}
	return t.Transport.RoundTrip(request)
}

// wouldExpose matters because the driver signs in to whatever address the server names for the next page.
func wouldExpose(request *http.Request) bool {
	return request.URL.Scheme != "https" && request.Header.Get("Authorization") != ""
}

// abandon stops the query that a poll was for, if the server can still be told.
func (t *transport) abandon(poll *http.Request) {
	ctx, cancel := context.WithTimeout(context.Background(), tidyTimeout)
	defer cancel()
	request := poll.Clone(ctx)
	request.Method = http.MethodDelete
	if wouldExpose(request) {
		request.URL.Scheme, request.URL.Host, request.Host = t.coordinator.Scheme, t.coordinator.Host, ""
	}
	if response, err := t.RoundTrip(request); err == nil {
		_ = response.Body.Close() // there is nothing in it
	}
}
