package snowflake

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/assay-sql/assay/internal/suggest"
)

// addNamedConnection fills in what the URL leaves out from connections.toml, if the URL names an entry or no server.
// The driver's own reader refuses bare numbers, and sends a key's passphrase to the server as a session parameter.
func (o options) addNamedConnection() error {
	if o[connection] == "" && o.hasAny(account, host) {
		return nil
	}
	path, err := connectionsFile()
	if err != nil {
		return err
	}
	var file map[string]any
	_, err = toml.DecodeFile(path, &file)
	if parseErr, ok := errors.AsType[toml.ParseError](err); ok {
		// The parser's own message quotes the text, which may be a password.
		return fmt.Errorf("%s:%d: this is not valid TOML (is a value missing its quotes?)", path, parseErr.Position.Line)
	} else if err != nil {
		return err
	}
	name := cmp.Or(o[connection], os.Getenv("SNOWFLAKE_DEFAULT_CONNECTION_NAME"), "default")
	entry, ok := file[name].(map[string]any)
	if !ok {
		names := slices.Sorted(maps.Keys(file))
		return fmt.Errorf("%s has no such connection%s: it has %q", path, suggest.Hint(name, names), names)
	}
	named, err := entryOptions(entry)
	if err != nil {
		return fmt.Errorf("%s: connection %q: %w", path, name, err)
	}
	// A URL's own account or credential replaces the entry's, and is not mixed with it.
	drop := func(names ...option) {
		maps.DeleteFunc(named, func(name option, _ string) bool { return slices.Contains(names, name) })
	}
	if o.hasAny(account, host) {
		drop(account, region, host, port, protocol)
	}
	if o.hasAny(credentials...) {
		drop(append([]option{authenticator}, credentials...)...)
	}
	o.fillFrom(named)
	return nil
}

// entryOptions passes over the keys that it does not know, since other programs share the file.
func entryOptions(entry map[string]any) (options, error) {
	named := options{}
	for key, value := range entry {
		if bare(key) == "proxyhost" {
			return nil, errors.New("its proxy is not used: set HTTPS_PROXY instead")
		}
		if name, known := findOption(key); known {
			if err := named.set(name, fmt.Sprint(value)); err != nil {
				return nil, err
			}
		}
	}
	return named, nil
}

// connectionsFile looks where Snowflake's own clients do.
func connectionsFile() (string, error) {
	folders := []string{os.Getenv("SNOWFLAKE_HOME")}
	if folders[0] == "" {
		folders = []string{"~/.snowflake"}
		if configs, err := os.UserConfigDir(); err == nil {
			folders = append(folders, filepath.Join(configs, "snowflake"))
		}
	}
	for _, folder := range folders {
		path := filepath.Join(expandHome(folder), "connections.toml")
		switch info, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return "", err
		case runtime.GOOS != "windows" && info.Mode().Perm()&0o022 != 0:
			return "", fmt.Errorf("others may write to %s, and so choose where credentials go: chmod 600 it", path)
		default:
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no connections.toml in %s: make one, or write %s", folders[0], urlForm)
}
