package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
)

// These variables stand for SQL, in the kinds that take them: the table being checked, and a column as it is stored.
const (
	tableVariable  = "table"
	columnVariable = "column"
)

// fragment is a user's own SQL. The zero value is none.
type fragment struct {
	text string
	// unfolded is the text with the line breaks that YAML took out.
	unfolded string
	// tokens are by a guess at the syntax. They serve only to see what it mentions.
	tokens []dialects.Token
}

// parseFragment reads SQL in which sqlVariables may stand, besides the contract's own.
func parseFragment(node contract.Node, vars contract.Vars, sqlVariables ...string) fragment {
	f := fragment{text: node.Text(), unfolded: node.UnfoldedSQL()}
	if f.text == "" {
		return f
	}
	var err error
	if f.tokens, err = f.tokenize(dialects.GuessSyntax(f.text)); err != nil {
		node.Errorf("invalid SQL: %v", err)
	}
	for _, token := range f.tokens {
		if token.Kind == dialects.Variable && slices.Contains(sqlVariables, token.Value) {
			continue
		}
		if _, err := variablesOf(vars, nil).StandardSQL(token); err != nil {
			node.Errorf("%v", err)
		}
	}
	return f
}

func variablesOf(vars contract.Vars, sql map[string]string) dialects.Variables {
	return dialects.Variables{SQL: sql, Expand: func(text string) (string, error) {
		return vars.Expand(text, func(value string) string { return value })
	}}
}

func (f fragment) tokenize(syntax dialects.Syntax) ([]dialects.Token, error) {
	tokens, err := syntax.Tokenize(f.text)
	if f.unfolded == f.text {
		return tokens, err
	}
	if written, _ := syntax.Tokenize(f.unfolded); len(dialects.WithoutSpace(written)) != len(dialects.WithoutSpace(tokens)) {
		return nil, errors.New("YAML has joined its lines, so a comment swallows those after it: start the value with | to keep them apart")
	}
	return tokens, err
}

// names lists the words and quoted names in the fragment, among which are the columns that it reads.
func (f fragment) names() []string {
	var names []string
	for _, token := range f.tokens {
		if token.Kind == dialects.Word || token.Kind == dialects.QuotedName {
			names = append(names, token.Value)
		}
	}
	return names
}

// mentions takes names in lower case. They may be quoted, as a function's can be on some engines.
func (f fragment) mentions(names ...string) bool {
	return slices.ContainsFunc(f.names(), func(name string) bool { return slices.Contains(names, strings.ToLower(name)) })
}

func (f fragment) namesTable() bool { return slices.ContainsFunc(f.tokens, isTableVariable) }

func isTableVariable(token dialects.Token) bool {
	return token.Kind == dialects.Variable && token.Value == tableVariable
}

// meanings returns the tokens of each meaning that a fragment may have on the engine.
func (r *round) meanings(f fragment) ([][]dialects.Token, error) {
	if f.text == "" {
		return nil, nil
	}
	tokens, err := f.tokenize(r.syntax)
	if err != nil {
		return nil, fmt.Errorf("invalid SQL for %s: %w", r.Dialect.Name(), err)
	}
	return r.Dialect.Meanings(tokens), nil
}

// fill writes one meaning in brackets, with its variables filled.
func (r *round) fill(meaning []dialects.Token, sqlVariables map[string]string) (string, error) {
	return dialects.Fill(r.Dialect, meaning, variablesOf(r.Spec.Vars, sqlVariables))
}

// condition joins a fragment's meanings with an operator. It is "" for no fragment.
func (r *round) condition(f fragment, operator string, sqlVariables map[string]string) (string, error) {
	meanings, err := r.meanings(f)
	if err != nil {
		return "", err
	}
	conditions := make([]string, len(meanings))
	for i, meaning := range meanings {
		if conditions[i], err = r.fill(meaning, sqlVariables); err != nil {
			return "", err
		}
	}
	if len(conditions) > 1 {
		return "(" + strings.Join(conditions, operator) + ")", nil
	}
	return strings.Join(conditions, ""), nil
}

// filterOf returns the condition that keeps the rows which a where may mean, or "" for none.
func (r *round) filterOf(where fragment) (string, error) { return r.condition(where, " OR ", nil) }
