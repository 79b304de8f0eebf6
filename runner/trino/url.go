package trino

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"github.com/assay-sql/assay/runner"
)

// driverOptions mean what they mean to the driver. Most are spelled as in a JDBC URL.
var driverOptions = []string{
	"accessToken", "catalog", "schema", "source", "clientTags", "roles", "session_properties", "extra_credentials",
	"SSLVerification", "SSLCertPath", "SSLClientCertPath", "SSLClientKeyPath",
}

// retryTimeout is how long one request is retried. The driver would try a server that is down for minutes.
const retryTimeout = 3 * time.Second

// Open reads a URL such as trino://user:password@host:443/catalog/schema, or one with accessToken=JWT in place of the
// password, which may also come from TRINO_PASSWORD. A secret, an SSL option or port 443 turns TLS on, as SSL=true
// does. Nothing connects until a run does.
func Open(text string) (runner.Source, error) {
	endpoint, err := runner.ParseEndpoint(text)
	if err != nil {
		return nil, err
	}
	if err := endpoint.OnlyOptions(append([]string{"SSL", runner.RowSecurity}, driverOptions...)...); err != nil {
		return nil, err
	}
	dsn, options := *endpoint.URL, endpoint.URL.Query()
	acceptsPolicies, err := runner.AcceptsPolicies(options[runner.RowSecurity]...)
	if err != nil {
		return nil, err
	}
	password, given := dsn.User.Password()
	if !given && !options.Has("accessToken") && options.Get("SSL") != "false" {
		password = os.Getenv("TRINO_PASSWORD")
		endpoint.AddSecret(password)
	}
	switch {
	case dsn.Hostname() == "":
		return nil, errors.New("a Trino URL names a host: trino://user@host:8080/catalog/schema")
	case dsn.User.Username() == "" && !options.Has("accessToken"):
		return nil, errors.New("a Trino URL names a user, or has an accessToken: trino://user@host:8080/catalog/schema")
	case password != "" && options.Has("accessToken"):
		return nil, errors.New("give Trino a password or an accessToken, not both")
	case password != "":
		dsn.User = url.UserPassword(dsn.User.Username(), password)
	}
	secure, err := wantsTLS(options, password != "", dsn.Port())
	if err != nil {
		return nil, err
	}
	port := "8080"
	dsn.Scheme = "http"
	if secure {
		dsn.Scheme, port = "https", "443"
	}
	dsn.Host = net.JoinHostPort(dsn.Hostname(), cmp.Or(dsn.Port(), port))
	config, err := driver.ParseDSN(dsn.String())
	if err != nil {
		if options.Has("extra_credentials") && strings.Contains(err.Error(), "extra credential") {
			err = errors.New("extra_credentials is a list such as name:value%3Bname:value") // the driver would quote part of it
		}
		return nil, errors.New(endpoint.Redact(err.Error()))
	}
	for _, credential := range config.ExtraCredentials {
		endpoint.AddSecret(credential)
	}
	config.Source, config.TimeZone = cmp.Or(options.Get("source"), runner.Tag), "UTC"
	config.RequestRetryTimeout = new(retryTimeout)
	if _, err := config.TLSConfig(); err != nil {
		return nil, err
	}
	return &source{endpoint, *config, acceptsPolicies}, nil
}

func wantsTLS(options url.Values, hasPassword bool, port string) (bool, error) {
	needed := hasPassword || options.Has("accessToken")
	for name := range options {
		needed = needed || name != "SSL" && strings.HasPrefix(name, "SSL")
	}
	if !options.Has("SSL") {
		return needed || options.Has("extra_credentials") || port == "443", nil
	}
	secure, err := strconv.ParseBool(options.Get("SSL"))
	switch {
	case err != nil:
		return false, fmt.Errorf("SSL is true or false, not %q", options.Get("SSL"))
	case needed && !secure:
		return false, errors.New("SSL=false cannot go with a password, an accessToken or another SSL option")
	}
	return secure, nil
}
