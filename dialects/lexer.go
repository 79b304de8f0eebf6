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
	// Text is the token as it is sent, quotes included.
	Text string
	// Value is the name of a Word, a QuotedName or a Variable, and what a plain '...' string with no backslash holds.
	Value string
}

// IsSpace reports whether the token is white space.
func (t Token) IsSpace() bool { return t.Kind == Symbol && strings.TrimSpace(t.Text) == "" }

// IsWord reports whether the token is one of the words, which are given in lower case.
func (t Token) IsWord(words ...string) bool {
	return t.Kind == Word && slices.Contains(words, strings.ToLower(t.Text))
}

// WithoutSpace returns the tokens that are not white space.
func WithoutSpace(tokens []Token) []Token {
	return slices.DeleteFunc(slices.Clone(tokens), Token.IsSpace)
}

func symbol(text string) Token { return Token{Kind: Symbol, Text: text} }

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
	var previous Token
	depth, ended := 0, false
	for rest := fragment; rest != ""; {
		token, size, err := s.nextToken(rest, previous)
		if err != nil {
			return nil, err
		}
		rest = rest[size:]
		switch {
		case token == symbol(";"):
			ended = true
			continue
		case token.IsSpace() && (ended || len(tokens) == 0):
			continue
		case ended:
			return nil, errors.New("it must be one statement, with no semicolon inside")
		case token.Kind == QuotedName && previous.Kind == QuotedName:
			return nil, errors.New("it has two quoted names with nothing between them")
		case token.IsWord(s.Refused...):
			return nil, fmt.Errorf("it may not use %s; put a column of that name in quotes", strings.ToUpper(token.Text))
		case token == symbol("("):
			depth++
		case token == symbol(")"):
			depth--
			if depth < 0 {
				return nil, errors.New("it closes a bracket that it did not open")
			}
		}
		tokens = append(tokens, token)
		previous = token
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].IsSpace() {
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

// MayHaveWord is false if a user's SQL is sure to lack a word, which is given in lower case.
func (s Syntax) MayHaveWord(fragment, word string) bool {
	tokens, err := s.Tokenize(fragment)
	return err != nil || slices.ContainsFunc(tokens, func(token Token) bool { return token.IsWord(word) })
}

// MayReadTables is false if a user's SQL is sure to name no table: it has no FROM, and no IN before a name.
func (s Syntax) MayReadTables(fragment string) bool {
	tokens, err := s.Tokenize(fragment)
	afterIn := false
	for _, token := range WithoutSpace(tokens) {
		if token.IsWord("from") || afterIn && (token.Kind == QuotedName || token.Kind == Word && !unicode.IsDigit(rune(token.Text[0]))) {
			return true
		}
		afterIn = token.IsWord("in") || afterIn && token.Text == "("
	}
	return err != nil
}

func (s Syntax) nextToken(text string, previous Token) (Token, int, error) {
	if size, err := s.commentSize(text); size > 0 || err != nil {
		return symbol(" "), size, err
	}
	if quotes, kind := s.opening(text); quotes.Open != "" {
		return s.quoted(text, quotes, kind)
	}
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case first == '$':
		return s.dollarToken(text, previous)
	case strings.ContainsRune("‘’“”", first):
		// ClickHouse takes these for quotes, and other engines for letters.
		return Token{}, 0, fmt.Errorf("it holds the typographic quote %c: use a plain one", first)
	case first == '\\':
		return Token{}, 0, errors.New("it holds a backslash outside quotes")
	case unicode.IsSpace(first) && first != '\n':
		return symbol(" "), size, nil
	}
	if match := word().FindString(text); match != "" {
		return Token{Word, match, match}, len(match), nil
	}
	return symbol(text[:size]), size, nil
}

func (s Syntax) dollarToken(text string, previous Token) (Token, int, error) {
	if match := variable.FindStringSubmatch(text); match != nil {
		return Token{Variable, match[0], match[1]}, len(match[0]), nil
	}
	if strings.HasPrefix(text, "${") {
		return Token{}, 0, errors.New("a ${ lacks its closing brace")
	}
	opener := dollarQuote().FindString(text)
	if opener == "" || !s.DollarQuotes || len(opener) > 2 && !s.DollarTags {
		return symbol("$"), 1, nil
	}
	if isAmbiguous(opener, previous) {
		return Token{}, 0, fmt.Errorf("%s is ambiguous here: use plain quotes", opener)
	}
	end := strings.Index(text[len(opener):], opener)
	if end < 0 {
		return Token{}, 0, fmt.Errorf("it leaves a %s quote open", opener)
	}
	size := end + 2*len(opener)
	return Token{Kind: StringLiteral, Text: text[:size]}, size, nil
}

// isAmbiguous is true where engines disagree on whether a dollar quote starts a string or goes on with a name.
func isAmbiguous(opener string, previous Token) bool {
	isBeyondASCII := func(r rune) bool { return r > unicode.MaxASCII }
	followsName := previous.Kind == Word || previous.Kind == Symbol && (previous.Text == "$" || strings.ContainsFunc(previous.Text, isBeyondASCII))
	return followsName || strings.ContainsFunc(opener, isBeyondASCII) || unicode.IsDigit(rune(opener[1]))
}

// opening returns the quotes with the longest opener that text starts with, or zero ones.
func (s Syntax) opening(text string) (found Quotes, kind TokenKind) {
	consider := func(candidates []Quotes, candidateKind TokenKind) {
		for _, quotes := range candidates {
			size := len(quotes.Open)
			if size > len(found.Open) && size <= len(text) && strings.EqualFold(text[:size], quotes.Open) {
				found, kind = quotes, candidateKind
			}
		}
	}
	consider(s.Strings, StringLiteral)
	consider(s.Names, QuotedName)
	return found, kind
}

func (s Syntax) quoted(text string, quotes Quotes, kind TokenKind) (Token, int, error) {
	end := quotes.end(text)
	if end < 0 {
		return Token{}, 0, fmt.Errorf("it leaves a %s quote open", quotes.Close)
	}
	size := end + len(quotes.Close)
	token := Token{Kind: kind, Text: text[:size]}
	if kind == QuotedName || quotes.Open == "'" && !strings.Contains(token.Text, `\`) {
		token.Value = strings.ReplaceAll(text[len(quotes.Open):end], quotes.Close+quotes.Close, quotes.Close)
	}
	if quotes.Rewritten {
		token.Text = s.Quote(token.Value)
	}
	return token, size, nil
}

// end finds the closing mark of the quotes that text starts with, or returns -1.
func (q Quotes) end(text string) int {
	for i := len(q.Open); i < len(text); i++ {
		switch {
		case q.Backslash && text[i] == '\\':
			i++
		case q.Doubled && strings.HasPrefix(text[i:], q.Close+q.Close):
			i += 2*len(q.Close) - 1
		case strings.HasPrefix(text[i:], q.Close):
			return i
		}
	}
	return -1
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
			depth, i = depth-1, i+1
			if depth == 0 {
				return i + 1, nil
			}
		}
	}
	return 0, errors.New("it leaves a comment open")
}
