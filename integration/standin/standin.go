// Package standin is a STAND-IN for Snowflake, for tests only. It is not Snowflake, and nothing that passes on it has
// been shown to pass there.
//
// It speaks enough of the wire protocol, on loopback, for the real driver: sign-in, polling, renewal of tokens, aborts
// and Arrow results. What a statement answers is up to an Executor, such as the one in package warehouse.
package standin

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// The one account and its one user.
const (
	Account = "ORG-ACCOUNT"
	User    = "CHECKER"
)

// Executor answers a statement. An error that is not a Failure is reported as an internal one.
type Executor func(ctx context.Context, session Session, sql string) (Result, error)

// Failure is an error as Snowflake reports one.
type Failure struct {
	Number         int
	State, Message string
}

func (f Failure) Error() string { return f.Message }

// Config sets a Server up. A credential that is left out is never accepted.
type Config struct {
	Execute                           Executor
	Password, AccessToken, OAuthToken string
	PublicKey                         *rsa.PublicKey
	// Intercept, if set, sees each request first, and returns true if it has answered it.
	Intercept func(http.ResponseWriter, *http.Request) bool
}

// Server is a running stand-in.
type Server struct {
	config Config
	server *httptest.Server

	mutex    sync.Mutex
	sessions []*session
	// queries are kept by the id of their request, which a retry repeats.
	queries map[string]*query
	paths   []string
}

// Start listens on a free port of loopback.
func Start(config Config) *Server {
	s := &Server{config: config, queries: map[string]*query{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /session/v1/login-request", respond(s.signIn))
	routes.HandleFunc("POST /session/token-request", respond(s.renew))
	routes.HandleFunc("POST /session", respond(s.signedIn(s.signOut)))
	routes.HandleFunc("POST /queries/v1/query-request", respond(s.signedIn(s.submit)))
	routes.HandleFunc("GET /queries/{id}/result", respond(s.signedIn(s.poll)))
	routes.HandleFunc("POST /queries/v1/abort-request", respond(s.signedIn(s.abort)))
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.paths = append(s.paths, r.URL.Path)
		s.mutex.Unlock()
		if config.Intercept == nil || !config.Intercept(w, r) {
			routes.ServeHTTP(w, r)
		}
	}))
	return s
}

// Host is the address and port.
func (s *Server) Host() string { return s.server.Listener.Addr().String() }

// Options are what a source's URL needs in order to reach a stand-in.
const Options = "account=" + Account + "&protocol=http"

// Paths lists what has been requested, in order.
func (s *Server) Paths() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return append([]string(nil), s.paths...)
}

// Close stops the queries that are running, and then the server.
func (s *Server) Close() {
	s.mutex.Lock()
	for _, q := range s.queries {
		q.stop(errAborted)
	}
	s.mutex.Unlock()
	s.server.CloseClientConnections()
	s.server.Close()
}

type object = map[string]any

// reply is the envelope of every answer. Failures too come with status 200.
type reply struct {
	Success bool   `json:"success"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
	Data    object `json:"data"`
}

func (f Failure) reply() reply {
	return reply{Code: fmt.Sprintf("%06d", f.Number), Message: f.Message, Data: object{"sqlState": f.State}}
}

// Respond writes the failure as the answer to a request.
func (f Failure) Respond(w http.ResponseWriter) {
	respond(func(*http.Request) reply { return f.reply() })(w, nil)
}

func respond(handle func(*http.Request) reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(handle(r)) // a client that has gone needs no answer
	}
}

func malformed(err error) reply { return Failure{390400, "08004", err.Error()}.reply() }

func newToken() string { return rand.Text() }

func bearer(r *http.Request) string {
	return strings.Trim(strings.TrimPrefix(r.Header.Get("Authorization"), "Snowflake Token="), `"`)
}
