package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/engines"
	"github.com/assay-sql/assay/runner"
)

// SourceVariable names the environment variable that gives the source when nothing else does.
const SourceVariable = "ASSAY_SOURCE"

// ErrNoSource is the error of Open when nothing names a source.
var ErrNoSource = errors.New("pass --source with a URL or a name from assay.yaml, or set " + SourceVariable)

// fileScheme starts the URL of a database that is a local file.
const fileScheme = "duckdb:"

// Sources opens the sources of one run, each once, so that its tasks share connections.
type Sources struct {
	config     *Config
	byURL      map[string]runner.Source
	identities map[runner.Source]string
}

// Sources starts with none open.
func (c *Config) Sources() *Sources {
	return &Sources{config: c, byURL: map[string]runner.Source{}, identities: map[runner.Source]string{}}
}

// Open returns the source for a name or a URL or, given neither, for $ASSAY_SOURCE. It does not connect.
func (s *Sources) Open(nameOrURL string) (runner.Source, error) {
	nameOrURL = strings.TrimSpace(cmp.Or(nameOrURL, os.Getenv(SourceVariable)))
	switch {
	case nameOrURL == "":
		return nil, ErrNoSource
	case contract.IsName(nameOrURL):
		return s.Named(nameOrURL)
	}
	return s.open(nameOrURL)
}

// Named is Open for what a contract or a session gives: these choose among the sources, and cannot add one.
func (s *Sources) Named(name string) (runner.Source, error) {
	if err := s.config.CheckSourceName(name); err != nil {
		return nil, err
	}
	template := s.config.sources[name]
	address, err := template.expand()
	if err != nil {
		return nil, fmt.Errorf("%w, and source %q needs it", err, name)
	}
	source, err := s.open(withPath(address, s.config.resolve))
	if err != nil {
		return nil, fmt.Errorf("%s: source %q: %w", template.position, name, err)
	}
	return source, nil
}

func (s *Sources) open(address string) (runner.Source, error) {
	if source, ok := s.byURL[address]; ok {
		return source, nil
	}
	source, err := engines.Open(address)
	if err != nil {
		return nil, err
	}
	s.byURL[address] = source
	s.identities[source] = s.identify(source, address)
	return source, nil
}

// Identity tells apart sources that may show different tables under one name, as two logins or two search paths
// may. A new password, or another working folder, leaves it the same.
func (s *Sources) Identity(source runner.Source) string {
	return cmp.Or(s.identities[source], source.Address())
}

func (s *Sources) identify(source runner.Source, address string) string {
	u, err := url.Parse(address)
	if err != nil || strings.HasPrefix(address, fileScheme) {
		return withPath(source.Address(), s.config.FromHistory)
	}
	options := u.Query()
	for name, values := range options {
		if source.Redact(values[0]) == "***" {
			options.Del(name)
		}
	}
	return u.User.Username() + "@" + source.Address() + "?" + options.Encode()
}

// FromHistory returns a path as seen from the history's folder, so that a project keeps its marks and baselines
// when it is checked out elsewhere.
func (c *Config) FromHistory(path string) string {
	folder, folderErr := filepath.Abs(filepath.Dir(c.History))
	absolute, err := filepath.Abs(path)
	if relative, relErr := filepath.Rel(folder, absolute); errors.Join(folderErr, err, relErr) == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// withPath changes the path in the URL of a database file, and leaves any other URL as it is.
func withPath(address string, change func(string) string) string {
	rest, isFile := strings.CutPrefix(address, fileScheme)
	rest = strings.TrimPrefix(rest, "//")
	path, _, _ := strings.Cut(rest, "?")
	if !isFile || path == "" || path == ":memory:" {
		return address
	}
	return fileScheme + change(path) + rest[len(path):]
}
