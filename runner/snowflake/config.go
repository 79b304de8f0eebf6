package snowflake

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"

	"github.com/assay-sql/assay/runner"
)

func open(text string) (*source, error) {
	if err := tameDriver(); err != nil {
		return nil, fmt.Errorf("set up Snowflake's driver: %w", err)
	}
	endpoint, err := runner.ParseEndpoint(text)
	if err != nil {
		return nil, err
	}
	s := &source{endpoint: endpoint}
	if s.options, err = urlOptions(endpoint.URL); err != nil {
		return nil, err
	}
	if err := s.options.addNamedConnection(); err != nil {
		return nil, err
	}
	s.options.addEnvironment()
	for _, name := range secretOptions {
		s.endpoint.AddSecret(s.options[name])
	}
	if s.dialect.AcceptsPolicies, err = runner.AcceptsPolicies(s.options[rowSecurity]); err != nil {
		return nil, err
	}
	if err := s.locate(); err != nil {
		return nil, err
	}
	return s, s.chooseSignIn()
}

var hostName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

// locate works out the server, and what the session starts in.
func (s *source) locate() error {
	o := s.options
	// Only Snowflake's own host names tell the account.
	own, _, _ := strings.Cut(strings.ToLower(o[host]), ".snowflakecomputing.")
	identifier := o[account]
	if identifier == "" && own != strings.ToLower(o[host]) {
		identifier = own
	}
	identifier, _, _ = strings.Cut(identifier, ".snowflakecomputing.")
	if !hostName.MatchString(identifier) {
		return errors.New("the account is missing or malformed: write " + urlForm + ", or add account= beside a host and port")
	}
	if o[region] != "" && !strings.Contains(identifier, ".") {
		identifier += "." + o[region]
	}
	name, zone, _ := strings.Cut(identifier, ".")
	domain := ".snowflakecomputing.com"
	switch {
	case strings.EqualFold(zone, "us-west-2"): // the first region has no part in host names
		identifier = name
	case strings.HasPrefix(strings.ToLower(zone), "cn-"):
		domain = ".snowflakecomputing.cn"
	}
	server := cmp.Or(o[host], identifier+domain)
	number, err := strconv.ParseUint(cmp.Or(o[port], "443"), 10, 16)
	scheme := strings.ToLower(cmp.Or(o[protocol], "https"))
	switch {
	case !hostName.MatchString(server):
		return errors.New("the host is not a host name")
	case err != nil || number == 0:
		return errors.New("the port is not a number from 1 to 65535")
	case scheme != "https" && (scheme != "http" || server != "localhost" && !net.ParseIP(server).IsLoopback()):
		return errors.New("the protocol must be https, or http to this machine: anything else would send the credentials in the clear")
	}
	s.config = gosnowflake.Config{
		Account: name, Host: server, Port: int(number), Protocol: scheme, User: o[user], Application: runner.Tag,
		Database: o[database], Schema: o[schemaName], Warehouse: o[warehouse], Role: o[role],
	}
	if o[host] != "" && o[port] != "" {
		identifier = net.JoinHostPort(server, o[port])
	}
	s.endpoint.URL = &url.URL{Scheme: "snowflake", Host: identifier, Path: strings.TrimSuffix(path.Join("/", o[database], o[schemaName]), "/")}
	return nil
}
