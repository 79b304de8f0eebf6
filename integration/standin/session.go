package standin

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/golang-jwt/jwt/v5"
)

// Session is what a sign-in asked for, over the account's defaults.
type Session struct {
	Authenticator                     string
	Database, Schema, Warehouse, Role string
	Parameters                        map[string]string
	// Platforms and NativeLibraryOff are what the driver reports of the cloud that it runs in, and of its native library.
	Platforms        []string
	NativeLibraryOff bool
	Closed           bool
}

type session struct {
	Session
	token, masterToken string
	expired            bool
}

// accountDefaults are the worst that an administrator could choose, so that a client which relies on any is found out.
func accountDefaults() map[string]string {
	return map[string]string{
		"ROWS_PER_RESULTSET": "1", "QUOTED_IDENTIFIERS_IGNORE_CASE": "true", "MULTI_STATEMENT_COUNT": "0",
		"TIMEZONE": "America/Los_Angeles", "STATEMENT_TIMEOUT_IN_SECONDS": "172800",
	}
}

type signInRequest struct {
	Account       string         `json:"ACCOUNT_NAME"`
	User          string         `json:"LOGIN_NAME"`
	Authenticator string         `json:"AUTHENTICATOR"`
	Password      string         `json:"PASSWORD"`
	Token         string         `json:"TOKEN"`
	Parameters    map[string]any `json:"SESSION_PARAMETERS"`
	Environment   struct {
		Platforms []string `json:"PLATFORM"`
		CoreError string   `json:"CORE_LOAD_ERROR"`
	} `json:"CLIENT_ENVIRONMENT"`
}

func (s *Server) signIn(r *http.Request) reply {
	var body struct{ Data signInRequest }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return malformed(err)
	}
	asked, place := body.Data, r.URL.Query()
	if number, accepted := s.verify(asked); !accepted || !strings.EqualFold(asked.Account, Account) {
		// Quoting the credentials is the worst that a server could do.
		return Failure{number, "08004", "The stand-in refused " + asked.Password + asked.Token}.reply()
	}
	created := &session{token: newToken(), masterToken: newToken(), Session: Session{
		Authenticator: asked.Authenticator, Parameters: accountDefaults(),
		Database: stored(place.Get("databaseName")), Schema: stored(place.Get("schemaName")),
		Warehouse: stored(place.Get("warehouse")), Role: stored(place.Get("roleName")),
		Platforms: asked.Environment.Platforms, NativeLibraryOff: strings.Contains(asked.Environment.CoreError, "disabled"),
	}}
	for name, value := range asked.Parameters {
		created.Parameters[name] = fmt.Sprint(value)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.sessions = append(s.sessions, created)
	return reply{Success: true, Data: object{
		"token": created.token, "masterToken": created.masterToken, "sessionId": len(s.sessions),
		"parameters": []object{{"name": "CLIENT_TELEMETRY_ENABLED", "value": true}},
	}}
}

func stored(name string) string {
	if strings.HasPrefix(name, `"`) {
		return strings.Trim(name, `"`)
	}
	return strings.ToUpper(name)
}

// verify returns the number of the error with which a wrong credential of this kind is refused.
func (s *Server) verify(asked signInRequest) (number int, accepted bool) {
	switch asked.Authenticator {
	case "SNOWFLAKE_JWT":
		return 390144, s.isSigned(asked.Token)
	case "OAUTH":
		return 390303, asked.Token != "" && asked.Token == s.config.OAuthToken
	case "PROGRAMMATIC_ACCESS_TOKEN":
		return 394400, asked.Token != "" && asked.Token == s.config.AccessToken
	default:
		return 390100, asked.Password != "" && asked.Password == s.config.Password && strings.EqualFold(asked.User, User)
	}
}

func (s *Server) isSigned(token string) bool {
	if s.config.PublicKey == nil {
		return false
	}
	der, err := x509.MarshalPKIXPublicKey(s.config.PublicKey)
	if err != nil {
		return false
	}
	const subject = Account + "." + User
	fingerprint := sha256.Sum256(der)
	_, err = jwt.Parse(token, func(*jwt.Token) (any, error) { return s.config.PublicKey, nil },
		jwt.WithValidMethods([]string{"RS256"}), jwt.WithExpirationRequired(), jwt.WithSubject(subject),
		jwt.WithIssuer(subject+".SHA256:"+base64.StdEncoding.EncodeToString(fingerprint[:])))
	return err == nil
}

var (
	errTokenExpired = Failure{390112, "08001", "The session's token has expired."}
	errSessionGone  = Failure{390111, "08001", "There is no such session."}
)

func (s *Server) signedIn(handle func(*http.Request, *session) reply) func(*http.Request) reply {
	return func(r *http.Request) reply {
		s.mutex.Lock()
		i := slices.IndexFunc(s.sessions, func(own *session) bool { return own.token == bearer(r) && !own.Closed })
		if i < 0 {
			s.mutex.Unlock()
			return errSessionGone.reply()
		}
		own, expired := s.sessions[i], s.sessions[i].expired
		s.mutex.Unlock()
		if expired {
			return errTokenExpired.reply()
		}
		return handle(r, own)
	}
}

func (s *Server) renew(r *http.Request) reply {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, own := range s.sessions {
		if own.masterToken == bearer(r) && !own.Closed {
			own.token, own.expired = newToken(), false
			return reply{Success: true, Data: object{"sessionToken": own.token, "masterToken": own.masterToken, "sessionId": i + 1}}
		}
	}
	return errSessionGone.reply()
}

func (s *Server) signOut(_ *http.Request, own *session) reply {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	own.Closed = true
	return reply{Success: true}
}

// ExpireTokens makes every session renew its token before it can go on.
func (s *Server) ExpireTokens() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, own := range s.sessions {
		own.expired = true
	}
}

// Sessions lists every session that was opened.
func (s *Server) Sessions() []Session {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sessions := make([]Session, len(s.sessions))
	for i, own := range s.sessions {
		sessions[i] = own.Session
	}
	return sessions
}
