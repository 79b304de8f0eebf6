package contract

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay-sql/assay/internal/suggest"
)

// Vars are the values of ${name}.
type Vars map[string]string

// Variable matches ${name}, and also one that lacks its closing brace.
var Variable = regexp.MustCompile(`\$\{[^}]*\}?`)

// Lookup returns a variable's value for SQL. An unset one is an error. So is an empty one, which is what a shell makes
// of its own unset variable, and which would narrow a check to no rows.
func (v Vars) Lookup(name string) (string, error) {
	value, err := v.lookUpText(name)
	if err == nil && value == "" {
		err = fmt.Errorf("${%s} is empty", name)
	}
	return value, err
}

func (v Vars) lookUpText(name string) (string, error) {
	if name == "$" {
		return "$", nil
	}
	value, ok := v[name]
	if !ok {
		hint := suggest.Hint(name, slices.Sorted(maps.Keys(v)))
		return "", fmt.Errorf("${%s} is not set%s: pass --var %s=VALUE", name, hint, name)
	}
	if strings.ContainsRune(value, 0) {
		return "", fmt.Errorf("${%s} holds a NUL character", name)
	}
	return value, nil
}

// UsedIn returns the variables that any of the texts names.
func (v Vars) UsedIn(texts ...string) Vars {
	used := Vars{}
	for name, value := range v {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "${"+name+"}") }) {
			used[name] = value
		}
	}
	return used
}

// Escape returns what Expand turns back into text, with no variable filled: ${$} stands for a dollar sign.
func Escape(text string) string { return strings.ReplaceAll(text, "${", "${$}{") }

// Expand replaces each ${name} in SQL with its value, passed through escape.
func (v Vars) Expand(text string, escape func(string) string) (string, error) {
	return expand(text, func(name string) (string, error) {
		value, err := v.Lookup(name)
		return escape(value), err
	})
}

func expand(text string, lookUp func(name string) (string, error)) (string, error) {
	var failure error
	text = Variable.ReplaceAllStringFunc(text, func(match string) string {
		name, closed := strings.CutSuffix(match[2:], "}")
		value, err := lookUp(name)
		if !closed {
			err = fmt.Errorf("%q lacks its closing brace", match)
		}
		if failure == nil {
			failure = err
		}
		return value
	})
	return text, failure
}

// fill is for a name, of which an empty variable may well be a suffix.
func (v Vars) fill(node Node) (string, bool) {
	written := node.Text()
	text, err := expand(written, v.lookUpText)
	if err != nil {
		node.Errorf("%v", err)
	}
	return text, err == nil && written != ""
}

// Variables returns the name of each ${name} in a value, however deep, with the place of its first use.
func (n Node) Variables() map[string]Position {
	uses := map[string]Position{}
	var walk func(Node)
	walk = func(n Node) {
		for _, match := range Variable.FindAllString(n.value.Value, -1) {
			name := strings.TrimSuffix(match[2:], "}")
			uses[name] = cmp.Or(uses[name], n.Position())
		}
		for _, child := range n.value.Content {
			walk(n.child(n.key, child))
		}
	}
	walk(n)
	return uses
}
