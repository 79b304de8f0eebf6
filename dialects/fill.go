package dialects

import (
	"errors"
	"strings"
)

// Variables say what each ${name} in a user's SQL stands for.
type Variables struct {
	// SQL holds those that stand for SQL, such as a table's name.
	SQL map[string]string
	// Expand fills all others into a text.
	Expand func(text string) (string, error)
}

// Fill writes a user's SQL in brackets, with its variables filled.
func Fill(d Dialect, tokens []Token, variables Variables) (string, error) {
	var sql strings.Builder
	afterString := false
	for i, token := range tokens {
		text, isString, err := variables.fill(token, d.String)
		switch {
		case err != nil:
			return "", err
		case text == "\n" && afterString:
			// Standard SQL joins two strings across a line break, and reads the second by the first one's rules.
			text = " "
		case text == "\n":
			text = Break
		case text != token.Text && i > 0 && tokens[i-1].Kind != Symbol:
			// A value must not fuse with a prefix such as E, or with a string before it.
			text = " " + text
		}
		sql.WriteString(text)
		if !token.IsSpace() {
			afterString = isString
		}
	}
	if strings.Contains(sql.String(), Break) {
		return Bracket(sql.String()), nil
	}
	return "(" + sql.String() + ")", nil
}

// StandardSQL returns a token's SQL in standard quotes, or the reason why its variables cannot be filled.
func (v Variables) StandardSQL(token Token) (string, error) {
	text, _, err := v.fill(token, Standard{}.String)
	return text, err
}

// fill makes each value one quoted literal, or part of one: DATE '${today}' works as DATE ${today} does.
func (v Variables) fill(token Token, quote func(string) string) (sql string, isString bool, err error) {
	template := token.Value
	switch {
	case token.Kind == Variable && v.SQL[token.Value] != "":
		return v.SQL[token.Value], false, nil
	case token.Kind == Variable:
		template = token.Text
	case !strings.Contains(token.Text, "${"):
		return token.Text, token.Kind == StringLiteral, nil
	case token.Kind != StringLiteral || template == "":
		return "", false, errors.New("a variable can stand by itself or in a plain '...' string, but not in a quoted name or beside a backslash")
	}
	value, err := v.Expand(template)
	return quote(value), true, err
}
