package contract

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay/internal/suggest"
)

// Node is a YAML value that knows where it stands. Asking it for a shape that it does not have records a problem
// and gives a zero value, so that reading goes on and finds the other mistakes. An absent Node gives zero values
// without complaint.
type Node struct {
	value *yaml.Node
	// key is what the value stands under, for messages.
	key      string
	file     string
	problems *Problems
	// source gives the file's lines. It is nil for a value that was not read from YAML.
	source func() []string
}

// NewNode wraps a YAML value whose line and column refer to file.
func NewNode(value *yaml.Node, file string, problems *Problems) Node {
	return Node{file: file, problems: problems}.child("the document", value)
}

func (n Node) child(key string, value *yaml.Node) Node {
	for value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	return Node{value: value, key: key, file: n.file, problems: n.problems, source: n.source}
}

// ReportingTo returns the node with another collector for its problems.
func (n Node) ReportingTo(problems *Problems) Node {
	n.problems = problems
	return n
}

// Present reports whether the key was written at all.
func (n Node) Present() bool { return n.value != nil }

// IsNull reports whether the value is null, ~ or left empty.
func (n Node) IsNull() bool { return n.is(yaml.ScalarNode) && n.value.ShortTag() == "!!null" }

// IsList reports whether the value is a sequence.
func (n Node) IsList() bool { return n.is(yaml.SequenceNode) }

// IsMapping reports whether the value has keys.
func (n Node) IsMapping() bool { return n.is(yaml.MappingNode) }

func (n Node) is(kind yaml.Kind) bool { return n.Present() && n.value.Kind == kind }

// YAML returns the value itself, or nil.
func (n Node) YAML() *yaml.Node { return n.value }

// Position is where the value starts.
func (n Node) Position() Position {
	if !n.Present() {
		return Position{File: n.file}
	}
	return Position{n.file, n.value.Line, n.value.Column}
}

// Errorf records a problem at this value.
func (n Node) Errorf(format string, args ...any) { n.problems.Add(n.Position(), format, args...) }

// Scalar returns the value's text just as it was written, and whether there is any.
func (n Node) Scalar() (string, bool) {
	switch {
	case !n.Present():
	case n.IsNull():
		n.Errorf("%s needs a value", n.key)
	case !n.is(yaml.ScalarNode):
		n.Errorf("%s must be a single value, not a list or a mapping", n.key)
	case n.value.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.value.Tag, "!!"):
		n.Errorf("YAML reads %s as a tag: put the value in quotes", n.value.Tag)
	case strings.ContainsRune(n.value.Value, 0):
		n.Errorf("%s holds a NUL character", n.key)
	default:
		return n.value.Value, true
	}
	return "", false
}

// Text is Scalar for a value that may not be empty.
func (n Node) Text() string {
	text, ok := n.Scalar()
	if ok && text == "" {
		n.Errorf("%s is empty", n.key)
	}
	return text
}

// Bool reads true or false.
func (n Node) Bool() bool {
	switch text := n.Text(); strings.ToLower(text) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off", "":
	default:
		n.Errorf("%s must be true or false, not %q", n.key, text)
	}
	return false
}

// Count reads a whole number that is not negative.
func (n Node) Count() int {
	text := n.Text()
	count, err := strconv.Atoi(text)
	if text != "" && (err != nil || count < 0) {
		n.Errorf("%s must be a whole number, 0 or more, not %q", n.key, text)
	}
	return count
}

// OneOf reads one of a fixed set of words.
func (n Node) OneOf(words ...string) string {
	text := n.Text()
	if text != "" && !slices.Contains(words, text) {
		n.Errorf("%s must be one of %s, not %q%s", n.key, strings.Join(words, ", "), text, suggest.Hint(text, words))
		return ""
	}
	return text
}

// List returns the items of a list that may not be empty.
func (n Node) List() []Node {
	switch {
	case !n.Present():
		return nil
	case !n.IsList():
		n.Errorf("%s must be a list", n.key)
		return nil
	case len(n.value.Content) > MaxListLength:
		n.Errorf("%s has more than %d entries", n.key, MaxListLength)
		return nil
	case len(n.value.Content) == 0:
		n.Errorf("%s is an empty list", n.key)
	}
	items := make([]Node, len(n.value.Content))
	for i, item := range n.value.Content {
		items[i] = n.child("an entry of "+n.key, item)
	}
	return items
}

// Names reads a list of distinct names, or one name without brackets.
func (n Node) Names() []string {
	items := []Node{n}
	if n.IsList() || !n.Present() {
		items = n.List()
	}
	var names []string
	listed := map[string]bool{}
	for _, item := range items {
		name := item.Text()
		if listed[name] {
			item.Errorf("%q is listed twice", name)
		} else if name != "" {
			listed[name] = true
			names = append(names, name)
		}
	}
	return names
}
