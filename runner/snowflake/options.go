package snowflake

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/assay-sql/assay/internal/suggest"
	"github.com/assay-sql/assay/runner"
)

// option is a name that a URL and connections.toml share. No option is handed to the driver as it came, so none can
// undo a session parameter or start the driver's diagnostics, which end the process with status 0.
//
// No error repeats a part of the URL: one wrong separator can put a secret into any of them.
type option string

const (
	account       option = "account"
	user          option = "user"
	database      option = "database"
	schemaName    option = "schema"
	warehouse     option = "warehouse"
	role          option = "role"
	authenticator option = "authenticator"
	keyFile       option = "private_key_file"
	keyPassphrase option = "private_key_file_pwd"
	keyText       option = "private_key"
	token         option = "token"
	tokenFile     option = "token_file_path"
	password      option = "password"
	connection    option = "connection"
	queryTag      option = "query_tag"
	rowSecurity   option = runner.RowSecurity
	region        option = "region"
	host          option = "host"
	port          option = "port"
	protocol      option = "protocol"
)

var (
	allOptions = []option{
		warehouse, role, keyFile, keyPassphrase, keyText, token, tokenFile, password, authenticator, connection, queryTag, rowSecurity,
		account, user, database, schemaName, region, host, port, protocol,
	}
	secretOptions = []option{password, token, keyText, keyPassphrase}
	// aliases are what Snowflake's other clients call the same things.
	aliases = map[string]option{
		"username": user, "accountname": account, "dbname": database, "schemaname": schemaName, "warehousename": warehouse,
		"rolename": role, "connectionname": connection, "privatekeypath": keyFile, "privatekeyraw": keyText,
		"privatekeypassphrase": keyPassphrase, "privatekeypwd": keyPassphrase, "tokenfile": tokenFile,
	}
)

// options hold no empty value.
type options map[option]string

// bare lets privateKeyFile and private_key_file be one name.
func bare(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func findOption(name string) (option, bool) {
	if i := slices.IndexFunc(allOptions, func(o option) bool { return bare(string(o)) == bare(name) }); i >= 0 {
		return allOptions[i], true
	}
	found, ok := aliases[bare(name)]
	return found, ok
}

func (o options) set(name option, value string) error {
	if earlier := o[name]; earlier != "" && value != "" && earlier != value {
		return fmt.Errorf("%q is given twice, with different values", name)
	}
	if value != "" {
		o[name] = value
	}
	return nil
}

// fillFrom adds the options that are not set yet.
func (o options) fillFrom(others options) {
	for name, value := range others {
		if o[name] == "" && value != "" {
			o[name] = value
		}
	}
}

func (o options) hasAny(names ...option) bool {
	return slices.ContainsFunc(names, func(name option) bool { return o[name] != "" })
}

const urlForm = "snowflake://user@org-account/database/schema?warehouse=name"

func urlOptions(u *url.URL) (options, error) {
	path := append(strings.Split(strings.Trim(u.Path, "/"), "/"), "")
	if len(path) > 3 {
		return nil, errors.New("the URL's path has more than a database and a schema: write " + urlForm)
	}
	secret, _ := u.User.Password()
	place := account
	if u.Port() != "" || strings.Contains(strings.ToLower(u.Host), ".snowflakecomputing.") || u.Query().Has(string(account)) {
		place = host
	}
	o := options{}
	o.fillFrom(options{user: u.User.Username(), password: secret, place: u.Hostname(), port: u.Port(), database: path[0], schemaName: path[1]})
	for name, values := range u.Query() {
		known, ok := findOption(name)
		if !ok {
			return nil, unknownOption(name)
		}
		for _, value := range values {
			if err := o.set(known, value); err != nil {
				return nil, err
			}
		}
	}
	for name, value := range o {
		if strings.Contains(value, "=") && !slices.Contains(secretOptions, name) && !slices.Contains([]option{keyFile, tokenFile, queryTag}, name) {
			return nil, fmt.Errorf("the URL's %s runs into the next option: options start with ? and are joined by &", name)
		}
	}
	return o, nil
}

func unknownOption(name string) error {
	switch {
	case strings.HasPrefix(bare(name), "connectiondiagnostics"):
		return errors.New("the driver's connection diagnostics are refused: they exit with status 0, having checked nothing")
	case sessionParameters(0, "")[strings.ToLower(name)] != nil:
		return fmt.Errorf("the session parameter %q cannot be changed: assay sets it", strings.ToLower(name))
	}
	names := make([]string, len(allOptions))
	for i, known := range allOptions {
		names[i] = string(known)
	}
	return fmt.Errorf("the URL has an unknown option%s: the options are %s", suggest.Hint(name, names), strings.Join(names, ", "))
}
