package compiler

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
)

// tableVariable stands for the table being checked, in the SQL of `expression` and `sql`.
const tableVariable = "table"

// columnVariable stands for the `column` of `sql`, quoted as the table stores it.
const columnVariable = "column"

// fragment is a user's own SQL. The zero value is none.
type fragment struct {
	text string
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
	f := fragment{text: node.Text()}
	if f.text == "" {
		return f
	}
	var firstErr error
	for _, syntax := range anySyntax {
		tokens, err := syntax.Tokenize(f.text)
		if err == nil {
			f.tokens = tokens
			break
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	if f.tokens == nil {
		node.Errorf("invalid SQL: %v", firstErr)
	}
	for _, token := range f.tokens {
		if mayNameTable && token == (dialects.Token{Kind: dialects.Variable, Text: tableVariable}) {
			continue
		}
		if _, err := fillToken(token, vars, dialects.Standard{}.String); err != nil {
			node.Errorf("%v", err)
		}
	}
	return f
}

// names lists the words and quoted names in the fragment, among which are the columns that it reads.
func (f fragment) names() []string {
	var names []string
	for _, token := range f.tokens {
		switch token.Kind {
		case dialects.Word:
			names = append(names, token.Text)
		case dialects.QuotedName:
			names = append(names, unquote(token.Text))
		}
	}
	return names
}

func (f fragment) namesTable() bool {
	for _, token := range f.tokens {
		if token.Kind == dialects.Variable && token.Text == tableVariable {
			return true
		}
	}
	return false
}

// render returns the SQL in brackets with its variables filled, or "" for none. table is what ${table} stands for.
func (f fragment) render(d dialects.Dialect, vars contract.Vars, table string) (string, error) {
	if f.text == "" {
		return "", nil
	}
	tokens, err := d.Syntax().Tokenize(f.text)
	if err != nil {
		return "", fmt.Errorf("invalid SQL for %s: %w", d.Name(), err)
	}
	var sql strings.Builder
	afterString := false
	for i, token := range tokens {
		text := token.Text
		switch {
		case token.Kind == dialects.Variable && text == tableVariable && table != "":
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
