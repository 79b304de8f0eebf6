package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/suggest"
)

func decodeSourceURL(node contract.Node) urlTemplate {
	t := decodeTemplate(node)
	// What holds a variable can be judged only by the run that uses it.
	if t.text != "" && !contract.Variable.MatchString(t.text) && !strings.Contains(t.text, ":") {
		node.Errorf("a source is a URL such as postgres://user:${PASSWORD}@host/database")
	}
	return t
}

// sourceNames lists the sources in name order.
func (c *Config) sourceNames() []string { return slices.Sorted(maps.Keys(c.sources)) }

// CheckSourceName says why a name is not among the sources. It repeats no URL.
func (c *Config) CheckSourceName(name string) error {
	_, known := c.sources[name]
	switch names := c.sourceNames(); {
	case known:
		return nil
	case !contract.IsName(name):
		return errors.New("a source is given here by its name in " + DefaultPath + ", not by its URL")
	case c.Path == "":
		return fmt.Errorf("unknown source %q: it is not a URL, and there is no %s here to name it (see --config)", name, DefaultPath)
	case len(names) == 0:
		return fmt.Errorf("unknown source %q: %s has no sources", name, c.Path)
	default:
		return fmt.Errorf("unknown source %q%s: %s has %s", name, suggest.Hint(name, names), c.Path, strings.Join(names, ", "))
	}
}
