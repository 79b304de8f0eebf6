package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
)

// tableVariable stands for the table being checked, in the SQL of `expression` and `sql`.
const tableVariable = "table"

var tableToken = dialects.Token{Kind: dialects.Variable, Text: tableVariable}

// columnVariable stands for the `column` of `sql`, quoted as the table stores it.
const columnVariable = "column"

// fragment is a user's own SQL. The zero value is none.
type fragment struct {
	text string
	// unfolded is the text with the line breaks that YAML took out.
	unfolded string
	// tokens are by the first syntax that could read the text. They serve only to see what it mentions.
	tokens []dialects.Token
	// column is the SQL that ${column} stands for, in a query that names one.
	column string
}

// A contract is validated before its engine is known, so its SQL need only make sense in one of these.
var anySyntax = []dialects.Syntax{
	{Backticks: true, EscapeStrings: true, DollarQuotes: true, DollarTags: true, NestedComments: true},
	{Backticks: true, BackslashInStrings: true, LineComments: []string{"#", "//"}},
	{BackslashInStrings: true, DollarQuotes: true, LineComments: []string{"//"}},
}

func parseFragment(node contract.Node, vars contract.Vars, mayNameTable bool) fragment {
	f := fragment{text: node.Text(), unfolded: node.UnfoldedSQL()}
	if f.text == "" {
		return f
	}
	syntax := anySyntax[0]
	for _, candidate := range anySyntax {
		if _, err := candidate.Tokenize(f.text); err == nil {
			syntax = candidate
			break
		}
	}
	var err error
	if f.tokens, err = f.tokenize(syntax); err != nil {
		node.Errorf("invalid SQL: %v", err)
	}
	for _, token := range f.tokens {
		if mayNameTable && token == tableToken {
			continue
		}
		if _, err := fillToken(token, vars, dialects.Standard{}.String); err != nil {
			node.Errorf("%v", err)
		}
	}
	return f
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
			names = append(names, nameOf(token))
		}
	}
	return names
}

func nameOf(token dialects.Token) string {
	if token.Kind == dialects.QuotedName {
		return unquote(token.Text)
	}
	return token.Text
}

func (f fragment) namesTable() bool { return slices.Contains(f.tokens, tableToken) }

// render returns the SQL in brackets with its variables filled, or "" for none. table is what ${table} stands for.
func (f fragment) render(d dialects.Dialect, vars contract.Vars, table string) (string, error) {
	if f.text == "" {
		return "", nil
	}
	tokens, err := f.tokenize(d.Syntax())
	if err != nil {
		return "", fmt.Errorf("invalid SQL for %s: %w", d.Name(), err)
	}
	tokens = d.Standardize(tokens)
	var sql strings.Builder
	afterString := false
	for i, token := range tokens {
		text := token.Text
		switch {
		case token == tableToken && table != "":
			text = table
		case token.Kind == dialects.Variable && text == columnVariable && f.column != "":
			text = f.column
		case text == "\n" && afterString:
			// PostgreSQL would join two strings across a line break, and read the second by the first one's rules.
			text = " "
		case text == "\n":
			text = dialects.Break
		default:
			if text, err = fillToken(token, vars, d.String); err != nil {
				return "", err
			}
		}
		// A value must not fuse with a prefix such as E, or with a string before it.
		if text != token.Text && token.Kind != dialects.Symbol && i > 0 && tokens[i-1].Kind != dialects.Symbol {
			sql.WriteString(" ")
		}
		sql.WriteString(text)
		if strings.TrimSpace(token.Text) != "" {
			afterString = token.Kind == dialects.StringLiteral || token.Kind == dialects.Variable && token.Text != tableVariable
		}
	}
	if strings.Contains(sql.String(), dialects.Break) {
		return dialects.Bracket(sql.String()), nil
	}
	return "(" + sql.String() + ")", nil
}

// fillToken makes each variable one quoted literal, or part of one: DATE '${today}' works as DATE ${today} does.
func fillToken(token dialects.Token, vars contract.Vars, quote func(string) string) (string, error) {
	switch {
	case token.Kind == dialects.Variable:
		value, err := vars.Lookup(token.Text)
		return quote(value), err
	case !strings.Contains(token.Text, "${"):
		return token.Text, nil
	case token.Text[0] != '\'' || strings.Contains(token.Text, `\`):
		return "", errors.New("a variable can stand by itself or in a plain '...' string, but not in a quoted name or beside a backslash")
	}
	text, err := vars.Expand(unquote(token.Text), func(value string) string { return value })
	return quote(text), err
}

func unquote(quoted string) string {
	mark := quoted[:1]
	return strings.ReplaceAll(quoted[1:len(quoted)-1], mark+mark, mark)
}
