package dbt

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
)

// setting finds a key that may stand under config or beside it.
func setting(entry contract.Fields, key string) contract.Node {
	if node := draft.Fields(entry.Get("config")).Get(key); node.Present() {
		return node
	}
	return entry.Get(key)
}

func firstSetting(entries []contract.Fields, key string) (node contract.Node) {
	for _, entry := range entries {
		node = setting(entry, key)
		if node.Present() {
			break
		}
	}
	return node
}

// dbt reads YAML 1.1, which has more words for these.
func isTrue(n contract.Node) bool  { return isOneOf(n, "true", "yes", "on") }
func isFalse(n contract.Node) bool { return isOneOf(n, "false", "no", "off") }

func isOneOf(n contract.Node, words ...string) bool {
	return slices.Contains(words, strings.ToLower(plainText(n)))
}

// plainText is "" for anything but a single value. YAML reads Jinja without quotes as a mapping.
func plainText(n contract.Node) string {
	if n.IsList() || n.IsMapping() {
		return ""
	}
	return draft.Text(n)
}

func description(entry contract.Fields) string {
	if text := plainText(entry.Get("description")); !hasJinja(text) {
		return text
	}
	return ""
}

const needsJinja = "it uses Jinja, which only dbt can render"

func hasJinja(text string) bool { return strings.Contains(text, "{{") || strings.Contains(text, "{%") }
