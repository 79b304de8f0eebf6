package clickhouse

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	driver "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/assay-sql/assay/runner"
)

func parseOptions(endpoint *runner.Endpoint) (*driver.Options, error) {
	dsn, query := *endpoint.URL, endpoint.URL.Query()
	overHTTP, secure, err := chooseTransport(endpoint.URL)
	if err != nil {
		return nil, err
	}
	var port string
	switch {
	case overHTTP && secure:
		dsn.Scheme, port = "https", "8443"
	case overHTTP:
		dsn.Scheme, port = "http", "8123"
	case secure:
		port = "9440"
	default:
		port = "9000"
	}
	if dsn.Port() == "" && dsn.Host != "" && !strings.Contains(dsn.Host, ",") {
		dsn.Host = net.JoinHostPort(dsn.Hostname(), port)
	}
	authority := query.Get("ca_file")
	query.Set("secure", strconv.FormatBool(secure))
	query.Del("protocol")
	query.Del("ca_file")
	query.Del(runner.RowSecurity)
	query.Del("debug")    // it would print to stdout, among the results
	query.Del("readonly") // each query has it anyway, and here it would make every setting look fixed
	dsn.RawQuery = query.Encode()
	options, err := driver.ParseDSN(dsn.String())
	if err != nil {
		return nil, errors.New(endpoint.Redact(err.Error()))
	}
	if authority != "" {
		if options.TLS.InsecureSkipVerify {
			return nil, errors.New("skip_verify would leave ca_file unused: give one of them")
		}
		if options.TLS.RootCAs, err = runner.ReadAuthority(authority); err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
	}
	return options, nil
}

// tlsOptions are the only ones that speak of TLS. The driver would send another client's to the server as a setting,
// with the password and in the clear.
var tlsOptions = []string{"secure", "ca_file", "skip_verify", "tls_server_name"}

// chooseTransport refuses a URL that may be meant to have TLS and would have none.
func chooseTransport(u *url.URL) (overHTTP, secure bool, err error) {
	query := u.Query()
	speaksOfTLS := regexp.MustCompile(`(?i)^(use|enable)?_?(ssl|tls|https|secure)|^ca_?(cert|file|path)|^(client_?)?cert|^verify$`)
	for name, values := range query {
		if speaksOfTLS.MatchString(name) && !slices.Contains(tlsOptions, name) {
			return false, false, errors.New("the URL has a TLS option of another client: write secure=true, and ca_file, tls_server_name or skip_verify if need be")
		}
		if len(values) > 1 && (name == "protocol" || slices.Contains(tlsOptions, name)) {
			return false, false, fmt.Errorf("the URL gives %s twice", name)
		}
	}

	_, protocol, inScheme := strings.Cut(u.Scheme, "+")
	switch option := query.Get("protocol"); {
	case inScheme && query.Has("protocol") && option != protocol:
		return false, false, fmt.Errorf("the scheme says %s and the option protocol says otherwise: give one of them", protocol)
	case query.Has("protocol"):
		protocol = option
	case !inScheme:
		protocol = "native"
	}
	if !slices.Contains([]string{"native", "http", "https"}, protocol) {
		return false, false, errors.New("ClickHouse's protocol is native, http or https")
	}

	secure = protocol == "https" || query.Has("secure") || slices.Contains([]string{"9440", "8443", "443"}, u.Port())
	if text := query.Get("secure"); text != "" {
		if secure, err = strconv.ParseBool(text); err != nil {
			return false, false, errors.New("secure is true or false")
		}
	}
	skips, _ := strconv.ParseBool(query.Get("skip_verify")) // the driver reports a bad value
	switch {
	case secure:
	case protocol == "https":
		return false, false, errors.New("https cannot go with secure=false")
	case query.Get("ca_file") != "", skips:
		return false, false, errors.New("ca_file and skip_verify need secure=true")
	}
	return protocol != "native", secure, nil
}
