package draft

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/printable"
)

// Mapping is a YAML mapping under construction. Whatever is put into it stands at the position of the mapping, so
// that a mistake in it is reported in the file that it was converted from.
type Mapping struct{ node *yaml.Node }

// Block starts a mapping with one key to a line.
func Block(at contract.Position) Mapping {
	return Mapping{&yaml.Node{Kind: yaml.MappingNode, Line: at.Line, Column: at.Column}}
}

// Flow starts a mapping that is written as {...}.
func Flow(at contract.Position) Mapping {
	m := Block(at)
	m.node.Style = yaml.FlowStyle
	return m
}

// IsEmpty reports whether the mapping has no key.
func (m Mapping) IsEmpty() bool { return m.node == nil || len(m.node.Content) == 0 }

// Text adds a value that stays text, whatever it looks like. An empty one is left out.
func (m Mapping) Text(key, text string) Mapping {
	if text == "" {
		return m
	}
	node := m.text(text)
	// Prose and SQL may take several lines, but a name stays on one.
	if slices.Contains([]string{"table", "file", "name"}, key) && strings.Contains(text, "\n") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return m.set(key, node)
}

// Word adds a number, a flag or a time, with no quotes unless YAML needs them. An empty one is left out.
func (m Mapping) Word(key, word string) Mapping {
	if word == "" {
		return m
	}
	return m.set(key, m.scalar("", word))
}

// Names adds one name, or a list of several.
func (m Mapping) Names(key string, names ...string) Mapping {
	if len(names) == 1 {
		return m.set(key, m.text(names[0]))
	}
	return m.List(key, names)
}

// List adds a list of texts.
func (m Mapping) List(key string, texts []string) Mapping {
	items := make([]*yaml.Node, len(texts))
	for i, text := range texts {
		items[i] = m.text(text)
	}
	return m.set(key, m.sequence(yaml.FlowStyle, items))
}

// Values adds a list of single values from another document, each with the text that it was written with.
func (m Mapping) Values(key string, values []contract.Node) Mapping {
	items := make([]*yaml.Node, len(values))
	for i, value := range values {
		if value.IsNull() {
			items[i] = m.scalar("!!null", "null")
		} else if text, _ := value.Scalar(); value.YAML().ShortTag() == "!!str" {
			items[i] = m.text(text)
		} else {
			items[i] = m.scalar("", text)
		}
	}
	return m.set(key, m.sequence(yaml.FlowStyle, items))
}

// Nest adds another mapping.
func (m Mapping) Nest(key string, inner Mapping) Mapping { return m.set(key, inner.node) }

// Remark adds a comment above the mapping.
func (m Mapping) Remark(text string) Mapping {
	if text != "" {
		m.node.HeadComment = strings.TrimPrefix(m.node.HeadComment+"\n# "+OneLine(text), "\n")
	}
	return m
}

// Node returns the mapping as the parser of contracts reads it, as if it stood in file.
func (m Mapping) Node(file string, problems *contract.Problems) contract.Node {
	return contract.NewNode(m.node, file, problems)
}

func (m Mapping) entries(key string, entries []Mapping) {
	items := make([]*yaml.Node, len(entries))
	for i, entry := range entries {
		items[i] = entry.node
	}
	if len(items) > 0 {
		m.set(key, m.sequence(0, items))
	}
}

func (m Mapping) set(key string, value *yaml.Node) Mapping {
	m.node.Content = append(m.node.Content, m.scalar("", key), value)
	return m
}

func (m Mapping) sequence(style yaml.Style, items []*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Style: style, Content: items, Line: m.node.Line, Column: m.node.Column}
}

func (m Mapping) scalar(tag, value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value, Line: m.node.Line, Column: m.node.Column}
	// No other style has escapes for control characters.
	if printable.Lines(value) != value {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func (m Mapping) text(text string) *yaml.Node {
	node := m.scalar("!!str", text)
	// The encoder's block style loses leading space, and editors read these words as flags.
	if strings.TrimLeftFunc(text, unicode.IsSpace) != text ||
		slices.Contains([]string{"<<", "yes", "no", "on", "off"}, strings.ToLower(text)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// Scalar returns a value as if it had been read, without quotes, from a file.
func Scalar(at contract.Position, word string) contract.Node {
	return contract.NewNode(Block(at).scalar("", word), at.File, new(contract.Problems))
}

// OneLine makes text safe for a comment or a message.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, " "), func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }), " ")
}
