package contract

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a YAML file. They lie far above real use, and keep a hostile file from exhausting memory.
const (
	MaxFileBytes = 8 << 20
	// maxValues counts an alias as all that it stands for.
	maxValues     = 1_000_000
	MaxListLength = 100_000
	maxDepth      = 64
)

var syntaxError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// Documents returns the YAML or JSON documents in a file's text, leaving out empty ones.
func Documents(file string, text []byte, problems *Problems) []Node {
	if len(text) > MaxFileBytes {
		problems.Add(Position{File: file}, "the file is larger than %d MiB", MaxFileBytes>>20)
		return nil
	}
	var documents []Node
	budget := maxValues
	lines := sync.OnceValue(func() []string {
		decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), text) // the parser has read it
		return lineBreak().Split(string(decoded), -1)
	})
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents
		} else if err != nil {
			*problems = append(*problems, syntaxProblem(file, err))
			return documents
		}
		root := NewNode(document.Content[0], file, problems)
		root.source = lines
		if !withinLimits(root.value, 0, &budget) {
			root.Errorf("with its aliases expanded, the file holds more than %d values or nests more than %d deep", maxValues, maxDepth)
			return documents
		}
		if !root.IsNull() {
			documents = append(documents, root)
		}
	}
}

// syntaxProblem points at the start of a line, since the parser gives no column.
func syntaxProblem(file string, err error) Problem {
	at := Position{file, 1, 1}
	message := err.Error()
	if match := syntaxError.FindStringSubmatch(message); match != nil {
		line, _ := strconv.Atoi(match[1])
		at.Line = max(line, 1)
		message = match[2]
	}
	switch {
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		message += " (indent with spaces, not tabs, and quote a value that starts with a symbol)"
	case strings.Contains(message, "unknown escape"):
		message += " (inside double quotes a backslash is an escape: use single quotes)"
	case strings.Contains(message, "expected ',' or"):
		message += " (inside {...} and [...], quote a value that holds a bracket, a brace or a comma)"
	case strings.Contains(message, "UTF-8"):
		message += " (save the file as UTF-8)"
	}
	return Problem{at, "invalid YAML: " + message}
}

func withinLimits(node *yaml.Node, depth int, budget *int) bool {
	*budget--
	if *budget < 0 || depth > maxDepth {
		return false
	}
	if node.Kind == yaml.AliasNode {
		return withinLimits(node.Alias, depth+1, budget)
	}
	for _, child := range node.Content {
		if !withinLimits(child, depth+1, budget) {
			return false
		}
	}
	return true
}
