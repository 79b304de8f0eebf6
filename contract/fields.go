package contract

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay/internal/suggest"
)

// Fields are the keys and values of a YAML mapping.
type Fields struct {
	// Node is the mapping itself.
	Node   Node
	keys   []string
	places map[string]field
}

type field struct{ key, value *yaml.Node }

// Fields reads a mapping that may hold only the allowed keys, each once.
func (n Node) Fields(allowed ...string) Fields {
	fields := n.AnyFields()
	fields.Allow(allowed...)
	return fields
}

// AnyFields reads a mapping whose keys are not known beforehand. It follows YAML's merge key, <<.
func (n Node) AnyFields() Fields {
	fields := Fields{Node: n, places: map[string]field{}}
	if !n.IsMapping() {
		if n.Present() {
			n.Errorf("%s must be a mapping of keys to values", n.key)
		}
		return fields
	}
	var merged []Node
	for pair := range slices.Chunk(n.value.Content, 2) {
		key := n.child("a key", pair[0])
		if pair[0].ShortTag() == "!!merge" {
			if value := n.child("<<", pair[1]); value.IsList() {
				merged = append(merged, value.List()...)
			} else {
				merged = append(merged, value)
			}
		} else if name := key.Text(); name != "" && !fields.add(name, field{pair[0], pair[1]}) {
			key.Errorf("key %q is given twice (first on line %d)", name, fields.places[name].key.Line)
		}
	}
	for _, source := range merged {
		inherited := source.AnyFields()
		for _, name := range inherited.keys {
			fields.add(name, inherited.places[name])
		}
	}
	return fields
}

func (f *Fields) add(name string, place field) bool {
	if _, taken := f.places[name]; taken {
		return false
	}
	f.keys = append(f.keys, name)
	f.places[name] = place
	return true
}

// Keys lists the keys in the order written.
func (f Fields) Keys() []string { return f.keys }

// Key returns the key itself, for a problem that lies with the key and not with its value.
func (f Fields) Key(name string) Node { return f.Node.child("a key", f.places[name].key) }

// Allow records a problem for each key that is not among the allowed ones.
func (f Fields) Allow(allowed ...string) {
	for _, name := range f.keys {
		if slices.Contains(allowed, name) {
			continue
		}
		hint := suggest.Hint(name, allowed)
		switch {
		case f.Get(name).IsNull() && strings.Contains(name, ":"):
			hint = " (put a space after the colon)"
		case f.Get(name).IsNull() && f.Node.value.Style&yaml.FlowStyle != 0 && hint == "":
			hint = " (inside {...} a comma ends a value: put the value before it in quotes)"
		case hint == "":
			hint = " (known keys: " + strings.Join(allowed, ", ") + ")"
		}
		f.Key(name).Errorf("unknown key %q%s", name, hint)
	}
}

// Get returns a key's value, which may be absent.
func (f Fields) Get(name string) Node {
	place, ok := f.places[name]
	if !ok {
		return Node{key: name, file: f.Node.file, problems: f.Node.problems}
	}
	return f.Node.child(name, place.value)
}

// Require is Get for a key that must be there.
func (f Fields) Require(name string) Node {
	f.RequireAny(name)
	return f.Get(name)
}

// RequireAny records a problem unless at least one of the keys is there.
func (f Fields) RequireAny(names ...string) {
	given := func(name string) bool { return f.Get(name).Present() || f.misspells(name) }
	if f.Node.IsMapping() && !slices.ContainsFunc(names, given) {
		f.Node.Errorf(`%s needs "%s"`, f.Node.key, strings.Join(names, `" or "`))
	}
}

// misspells keeps one slip from being reported both as an unknown key and as a missing one.
func (f Fields) misspells(name string) bool {
	return slices.ContainsFunc(f.keys, func(key string) bool {
		_, near := suggest.Nearest(key, []string{name})
		return near && slices.ContainsFunc(*f.Node.problems, func(p Problem) bool { return p.Position == f.Key(key).Position() })
	})
}

// ReportingTo returns the fields with another collector for their problems.
func (f Fields) ReportingTo(problems *Problems) Fields {
	f.Node = f.Node.ReportingTo(problems)
	return f
}
