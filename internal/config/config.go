// Package config reads assay.yaml: the named sources, the history, the schedules and where alerts go.
//
// It is as strict as a contract. A ${NAME} is filled from the environment only when its value is needed.
package config

import (
	"errors"
	"io/fs"
	"net"
	"path/filepath"
	"strconv"
	"time"

	"github.com/assay-sql/assay/contract"
)

// The defaults of a Config.
const (
	DefaultPath      = "assay.yaml"
	defaultHistory   = ".assay/history.db"
	DefaultRetention = 90 * 24 * time.Hour
	DefaultListen    = "127.0.0.1:9470"
)

// forever is the retention that keeps every run.
const forever = "forever"

// configKeys are the keys of assay.yaml.
var configKeys = []string{"sources", "history", "retention", "listen", "schedules", "notify"}

// Config is a valid assay.yaml. Its paths are relative to the file, and are resolved already.
type Config struct {
	// Path is "" if there is no file, and everything is at its default.
	Path    string
	History string
	// Retention is how long runs are kept. Zero keeps them forever.
	Retention time.Duration
	Listen    string
	Schedules []Schedule
	Notify    []Channel

	sources map[string]urlTemplate
}

// Load reads the file at path. With no path it reads DefaultPath, which need not exist.
// Its error is a contract.Problems.
func Load(path string) (*Config, error) {
	optional := path == ""
	if optional {
		path = DefaultPath
	}
	text, err := contract.ReadFile(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return Parse("", nil)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, contract.Problems{{Position: contract.Position{File: path}, Message: err.Error()}}
	}
	return Parse(path, text)
}

// Parse is Load for the text of a file.
func Parse(path string, text []byte) (*Config, error) {
	c := &Config{Path: path, Retention: DefaultRetention, Listen: DefaultListen, sources: map[string]urlTemplate{}}
	c.History = c.resolve(defaultHistory)
	var problems contract.Problems
	for i, document := range contract.Documents(path, text, &problems) {
		if i > 0 {
			document.Errorf("the configuration must be one YAML document")
			break
		}
		c.decode(document.Fields(configKeys...))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Config) decode(fields contract.Fields) {
	sources := fields.Get("sources").AnyFields()
	for _, name := range sources.Keys() {
		if decodeName(sources.Key(name)) != "" {
			c.sources[name] = decodeSourceURL(sources.Get(name))
		}
	}
	if history := plainText(fields.Get("history")); history != "" {
		c.History = c.resolve(history)
	}
	if retention := fields.Get("retention"); retention.Present() {
		c.Retention = decodeRetention(retention)
	}
	if listen := fields.Get("listen").Text(); listen != "" {
		c.Listen = listen
		if err := ValidateListen(listen); err != nil {
			fields.Get("listen").Errorf("listen: %v", err)
		}
	}
	c.decodeSchedules(fields.Get("schedules"))
	c.Notify = decodeChannels(fields.Get("notify"))
}

// resolve makes a path mean the same from whichever folder assay is started.
func (c *Config) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.Path), path)
}

// decodeName does not repeat a bad name, which may be a URL in the wrong place.
func decodeName(node contract.Node) string {
	name := node.Text()
	if name != "" && !contract.IsName(name) {
		node.Errorf("a name is made of letters, digits, _ . and -")
		return ""
	}
	return name
}

// plainText reads a value in which a ${NAME} would be taken as written, and so is a mistake.
func plainText(node contract.Node) string {
	text := node.Text()
	if contract.Variable.MatchString(text) {
		node.Errorf("${...} is filled only in the URLs of sources and notify")
	}
	return text
}

func decodeRetention(node contract.Node) time.Duration {
	text := node.Text()
	if text == forever || text == "" {
		return 0
	}
	retention, err := contract.ParseDuration(text)
	if err != nil || retention == 0 {
		node.Errorf("retention is a length of time such as 90d, or %s, not %q", forever, text)
	} else if retention < 24*time.Hour {
		node.Errorf("retention must be 1d or more, not %q (m is minutes: six months are 180d)", text)
	}
	return retention
}

// ValidateListen says whether address is a host and a port.
func ValidateListen(address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return errors.New(strconv.Quote(address) + " is not a host and a port such as " + DefaultListen)
	}
	return nil
}
