package runner

import (
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/internal/suggest"
)

// Endpoint is a server's URL. A Source embeds it for Address and Redact.
type Endpoint struct {
	URL     *url.URL
	secrets []string
}

var secretOption = regexp.MustCompile(`(?i)pass|pwd|token|secret|private_?key$|credential`)

// ParseEndpoint reads a URL. Its error never repeats the text, which may hold a password.
func ParseEndpoint(text string) (Endpoint, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	var options url.Values
	if err == nil {
		options, err = url.ParseQuery(u.RawQuery)
	}
	// A bare / ? or # in a password ends the host early, and would put the rest of it where messages show it.
	if err != nil || u.Opaque != "" || u.Fragment != "" || strings.Contains(u.Path, "@") || u.Path == "" && strings.Contains(u.RawQuery, "@") {
		return Endpoint{}, errors.New("the source is not a URL such as engine://user:password@host:port/database " +
			"(write @ / ? # % and spaces in a password as %40 %2F %3F %23 %25 and %20)")
	}
	endpoint := Endpoint{URL: u}
	if password, ok := u.User.Password(); ok {
		endpoint.AddSecret(password)
	}
	for name, values := range options {
		if secretOption.MatchString(name) && !strings.HasSuffix(strings.ToLower(name), "file") {
			endpoint.AddSecret(values...)
		}
	}
	return endpoint, nil
}

// AddSecret makes Redact hide values that came from elsewhere, such as the environment.
func (e *Endpoint) AddSecret(values ...string) {
	for _, value := range values {
		if value != "" {
			e.secrets = append(e.secrets, value, url.QueryEscape(value), url.PathEscape(value), url.User(value).String())
		}
	}
	slices.SortFunc(e.secrets, func(a, b string) int { return len(b) - len(a) })
}

// OnlyOptions refuses any other option, for a driver that would ignore a misspelt one.
func (e *Endpoint) OnlyOptions(known ...string) error {
	for _, name := range slices.Sorted(maps.Keys(e.URL.Query())) {
		if !slices.Contains(known, name) {
			// The name is not repeated: it may be the rest of a secret that holds an ampersand.
			return fmt.Errorf("the URL has an unknown option%s: the options are %s", suggest.Hint(name, known), strings.Join(known, ", "))
		}
	}
	return nil
}

// RowSecurity is the option with which a URL asks to check only the rows that policies show its login.
const RowSecurity = "row_security"

// AcceptsPolicies reads the values that a URL gives RowSecurity.
func AcceptsPolicies(values ...string) (bool, error) {
	switch strings.ToLower(strings.Join(values, "&")) {
	case "on", "true", "1":
		return true, nil
	case "off", "false", "0", "":
		return false, nil
	default:
		return false, errors.New(RowSecurity + " is on or off")
	}
}

// ReadAuthority reads the certificates that a server's must be signed by.
func ReadAuthority(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%q holds no PEM certificate", path)
	}
	return pool, nil
}

// Address is the URL without its user, password and options.
func (e *Endpoint) Address() string { return e.URL.Scheme + "://" + e.URL.Host + e.URL.Path }

// Redact implements Source.
func (e *Endpoint) Redact(text string) string {
	for _, secret := range e.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}
