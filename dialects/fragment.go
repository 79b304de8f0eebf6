package dialects

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay-sql/assay/internal/lazy"
)

// Token is a piece of a user's own SQL.
type Token struct {
	Kind TokenKind
	// Text is the token as written, quotes included. A Variable's is just its name.
	Text string
}

func (t Token) isSpace() bool { return t.Kind == Symbol && strings.TrimSpace(t.Text) == "" }

// IsWord reports whether the token is one of the words, which are given in lower case.
func (t Token) IsWord(words ...string) bool {
	return t.Kind == Word && slices.Contains(words, strings.ToLower(t.Text))
}

// WithoutSpace returns the tokens that are not white space.
func WithoutSpace(tokens []Token) []Token {
	return slices.DeleteFunc(slices.Clone(tokens), Token.isSpace)
}

// TokenKind tells apart the pieces that matter for keeping a fragment in its place.
type TokenKind int

// The kinds of token.
const (
	// Symbol is an operator, a bracket or white space.
	Symbol TokenKind = iota
	Word
	QuotedName
	StringLiteral
	Variable
)

var (
	word        = lazy.Regexp(`^[\pL\pN_][\pL\pN_]*`)
	dollarQuote = lazy.Regexp(`^\$[\pL\pN_]*\$`)
	variable    = regexp.MustCompile(`^\$\{([^}]*)\}`)
)

// Tokenize splits a user's SQL and makes sure that, once put in brackets, it cannot leave them: its own brackets
// pair up, its quotes close, and it holds no second statement. Comments and a final semicolon are dropped, so that
// no difference in how an engine reads comments can matter.
func (s Syntax) Tokenize(fragment string) ([]Token, error) {
	var tokens []Token
	depth, ended := 0, false
	for rest := fragment; rest != ""; {
		token, size, err := s.nextToken(rest, tokens)
		if err != nil {
			return nil, err
		}
		rest = rest[size:]
		switch {
		case token == Token{Symbol, ";"}:
			ended = true
			continue
		case token.isSpace() && (ended || len(tokens) == 0):
			continue
		case ended:
			return nil, errors.New("it must be one statement, with no semicolon inside")
		case token.Kind == QuotedName && len(tokens) > 0 && tokens[len(tokens)-1].Kind == QuotedName:
			return nil, errors.New("it has two quoted names with nothing between them")
		case token.IsWord(s.Refused...):
			return nil, fmt.Errorf("it may not use %s; put a column of that name in quotes", strings.ToUpper(token.Text))
		case token == Token{Symbol, "("}:
			depth++
		case token == Token{Symbol, ")"}:
			if depth--; depth < 0 {
				return nil, errors.New("it closes a bracket that it did not open")
			}
		}
		tokens = append(tokens, token)
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].isSpace() {
		tokens = tokens[:len(tokens)-1]
	}
	switch {
	case depth > 0:
		return nil, errors.New("it leaves a bracket open")
	case len(tokens) == 0:
		return nil, errors.New("it is empty")
	}
	return tokens, nil
}

func (s Syntax) nextToken(text string, before []Token) (Token, int, error) {
	if size, err := s.commentSize(text); size > 0 || err != nil {
		return Token{Symbol, " "}, size, err
	}
	var previous Token
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case first == '\'':
		prefixed := s.EscapeStrings && previous.Kind == Word && strings.EqualFold(previous.Text, "e")
		return quoted(text, StringLiteral, s.BackslashInStrings || prefixed)
	case first == '"' && s.OnlyBackticks:
		// Read as a string, "id" IS NOT NULL would pass every row. It is a name, as on every other engine.
		token, size, err := quoted(text, QuotedName, false)
		if err == nil {
			token.Text = s.Quote(strings.ReplaceAll(text[1:size-1], `""`, `"`))
		}
		return token, size, err
	case first == '"', first == '`' && s.Backticks:
		return quoted(text, QuotedName, s.BackslashInNames)
	case first == '$':
		return s.dollarToken(text, previous)
	case strings.ContainsRune("‘’“”", first):
		// ClickHouse takes these for quotes, and other engines for letters.
		return Token{}, 0, fmt.Errorf("it holds the typographic quote %c: use a plain one", first)
	case first == '\\':
		return Token{}, 0, errors.New("it holds a backslash outside quotes")
	case unicode.IsSpace(first) && first != '\n':
		return Token{Symbol, " "}, size, nil
	}
	if match := word().FindString(text); match != "" {
		return Token{Word, match}, len(match), nil
	}
	return Token{Symbol, text[:size]}, size, nil
}

func (s Syntax) dollarToken(text string, previous Token) (Token, int, error) {
	if match := variable.FindStringSubmatch(text); match != nil {
		return Token{Variable, match[1]}, len(match[0]), nil
	}
	if strings.HasPrefix(text, "${") {
		return Token{}, 0, errors.New("a ${ lacks its closing brace")
	}
	opener := dollarQuote().FindString(text)
	if opener == "" || !s.DollarQuotes || len(opener) > 2 && !s.DollarTags {
		return Token{Symbol, "$"}, 1, nil
	}
	// Engines disagree on whether these start a string or go on with a name.
	if last, _ := utf8.DecodeLastRuneInString(previous.Text); previous.Kind == Word || previous.Kind == Symbol && (last == '$' || last > unicode.MaxASCII && previous.Text != "") ||
		strings.ContainsFunc(opener, func(r rune) bool { return r > unicode.MaxASCII }) || unicode.IsDigit(rune(opener[1])) {
		return Token{}, 0, fmt.Errorf("%s is ambiguous here: use plain quotes", opener)
	}
	end := strings.Index(text[len(opener):], opener)
	if end < 0 {
		return Token{}, 0, fmt.Errorf("it leaves a %s quote open", opener)
	}
	size := end + 2*len(opener)
	return Token{StringLiteral, text[:size]}, size, nil
}

func quoted(text string, kind TokenKind, backslashEscapes bool) (Token, int, error) {
	mark := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashEscapes, text[i] == mark && i+1 < len(text) && text[i+1] == mark:
			i++
		case text[i] == mark:
			return Token{kind, text[:i+1]}, i + 1, nil
		}
	}
	return Token{}, 0, fmt.Errorf("it leaves a %c quote open", mark)
}

func (s Syntax) commentSize(text string) (int, error) {
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	if starts("--") || slices.ContainsFunc(s.LineComments, starts) {
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return end, nil
		}
		return len(text), nil
	}
	if !starts("/*") {
		return 0, nil
	}
	for i, depth := 2, 1; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "/*" && s.NestedComments:
			depth, i = depth+1, i+1
		case pair == "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1, nil
			}
		}
	}
	return 0, errors.New("it leaves a comment open")
}
