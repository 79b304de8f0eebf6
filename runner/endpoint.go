package runner

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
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

// Address is the URL without its user, password and options.
func (e *Endpoint) Address() string { return e.URL.Scheme + "://" + e.URL.Host + e.URL.Path }

// Redact implements Source.
func (e *Endpoint) Redact(text string) string {
	for _, secret := range e.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}
