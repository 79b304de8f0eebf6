package config

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/assay-sql/assay/contract"
)

// urlTemplate is a URL in which ${NAME} and ${NAME:-default} stand for environment variables. It may hold a secret.
type urlTemplate struct {
	position contract.Position
	text     string
}

var wellFormed = regexp.MustCompile(`^\$\{([A-Za-z_]\w*)(:-([^}]*))?\}$`)

func decodeTemplate(node contract.Node) urlTemplate {
	t := urlTemplate{node.Position(), strings.TrimSpace(node.Text())}
	for _, written := range contract.Variable.FindAllString(t.text, -1) {
		if !wellFormed.MatchString(written) {
			node.Errorf("a variable is written ${NAME} or ${NAME:-default}")
		}
	}
	return t
}

// String keeps the text out of messages and logs.
func (t urlTemplate) String() string { return "the URL at " + t.position.String() }

// expand fills in the variables. Each value is escaped for the part of the URL that it stands in, so a password
// needs no encoding. An empty variable counts as unset, since that is how CI systems pass a missing secret.
func (t urlTemplate) expand() (string, error) {
	// In the outline, no character of a reference can be taken for a delimiter.
	outline := contract.Variable.ReplaceAllStringFunc(t.text, func(written string) string { return strings.Repeat("x", len(written)) })
	var expanded strings.Builder
	done := 0
	for _, span := range contract.Variable.FindAllStringIndex(t.text, -1) {
		parts := wellFormed.FindStringSubmatch(t.text[span[0]:span[1]])
		// A secret that was stored from a file often ends in a line break.
		name := parts[1]
		value := strings.TrimRight(os.Getenv(parts[1]), "\r\n")
		if value == "" && parts[2] == "" {
			return "", fmt.Errorf("%s: the environment variable %s is not set, or is empty", t.position, name)
		}
		if value == "" {
			value = parts[3]
		}
		expanded.WriteString(t.text[done:span[0]] + escapeBetween(outline[:span[0]], value, outline[span[1]:]))
		done = span[1]
	}
	return expanded.String() + t.text[done:], nil
}

// escapeBetween escapes a value in a user's name, a password or an option's value. Anywhere else it may stand for
// several parts of the URL, or for all of it, and is left alone.
func escapeBetween(before, value, after string) string {
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	if _, options, ok := strings.Cut(before, "?"); ok {
		if strings.Contains(options[strings.LastIndex(options, "&")+1:], "=") {
			return escape(value)
		}
		return value
	}
	_, login, inURL := strings.Cut(before, "://")
	after, _, _ = strings.Cut(after, "/")
	after, _, _ = strings.Cut(after, "?")
	if !inURL || strings.Contains(login, "/") || !strings.Contains(after, "@") {
		return value
	}
	// One variable may hold user:password, which must not become a user's name that a server's error would repeat.
	if user, password, ok := strings.Cut(value, ":"); ok && !strings.Contains(login+after[:strings.LastIndex(after, "@")], ":") {
		return escape(user) + ":" + escape(password)
	}
	return escape(value)
}
