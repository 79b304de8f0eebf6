package schema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxTypeDepth is how deeply types may nest.
const maxTypeDepth = 32

var (
	typeToken       = regexp.MustCompile("^\\s*('(?:[^'\\\\]|''|\\\\.)*'|\"(?:[^\"]|\"\")*\"|`[^`]*`|-?\\d+\\b|[\\pL\\pN_$]+|[()<>\\[\\],:=.])")
	typeWord        = regexp.MustCompile("^[\\pL_\"`]")
	closingBrackets = map[string]string{"(": ")", "<": ">"}
	// Each member of these may start with a name.
	namedMembers = []string{"struct", "row", "tuple", "nested", "object", "union"}
	// Only these words continue a type's name. Any other second word shows that the first one named a member.
	continuations = []string{"precision", "varying", "with", "without", "unsigned", "signed", "zerofill"}
)

// ParseType reads the type syntax that engines share: a name of one or more words, parameters or inner types in
// round or angle brackets, and [] for an array.
func ParseType(text string) (Type, error) {
	p := typeParser{text: strings.TrimSpace(text)}
	t, err := p.parse(0)
	if err == nil && p.offset < len(p.text) {
		err = p.unexpected()
	}
	if err != nil {
		return Type{}, fmt.Errorf("malformed type %q: %w", text, err)
	}
	return t, nil
}

type typeParser struct {
	text   string
	offset int
	// ahead is the token at offset, once it has been looked at, and end is where it ends.
	ahead string
	end   int
}

func (p *typeParser) peek() string {
	if p.end <= p.offset && p.offset < len(p.text) {
		if match := typeToken.FindStringSubmatch(p.text[p.offset:]); match != nil {
			p.ahead = match[1]
			p.end = p.offset + len(match[0])
		}
	}
	return p.ahead
}

func (p *typeParser) next() string {
	token := p.peek()
	p.offset = p.end
	p.ahead = ""
	return token
}

func (p *typeParser) accept(token string) bool {
	if p.peek() != token {
		return false
	}
	p.next()
	return true
}

func (p *typeParser) unexpected() error {
	if rest := strings.TrimSpace(p.text[p.offset:]); rest != "" {
		return fmt.Errorf("unexpected %q", rest)
	}
	return errors.New("it ends too soon")
}

func (p *typeParser) parse(depth int) (Type, error) {
	start := p.offset
	t := Type{Name: p.words()}
	if t.Name == "" {
		return t, p.unexpected()
	}
	if closer, opens := closingBrackets[p.peek()]; opens {
		p.next()
		if err := p.arguments(&t, closer, depth); err != nil {
			return t, err
		}
		t.Name = strings.TrimSpace(t.Name + " " + p.words())
	}
	for ; ; depth++ {
		t.Raw = strings.TrimSpace(p.text[start:p.offset])
		if depth > maxTypeDepth {
			return t, errTooDeep
		}
		if !p.accept("[") {
			return t, nil
		}
		t = Type{Name: "array", Fields: []Field{{Type: t}}}
		if isNumber(p.peek()) {
			t.Params = []string{p.next()}
		}
		if !p.accept("]") {
			return t, p.unexpected()
		}
	}
}

var errTooDeep = fmt.Errorf("it nests more than %d deep", maxTypeDepth)

func (p *typeParser) words() string {
	var words []string
	for typeWord.MatchString(p.peek()) {
		word := unquote(p.next())
		for p.accept(".") {
			word += "." + unquote(p.next())
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func (p *typeParser) arguments(t *Type, closer string, depth int) error {
	if depth >= maxTypeDepth {
		return errTooDeep
	}
	for more := true; more; more = p.accept(",") {
		if token := p.peek(); isNumber(token) || strings.HasPrefix(token, "'") {
			param := p.next()
			if p.accept("=") {
				param += "=" + p.next()
			}
			t.Params = append(t.Params, param)
			continue
		}
		var field Field
		var err error
		if slices.Contains(namedMembers, strings.ToLower(t.Name)) {
			field.Name = p.memberName()
		}
		if field.Type, err = p.parse(depth + 1); err != nil {
			return err
		}
		t.Fields = append(t.Fields, field)
	}
	if !p.accept(closer) {
		return p.unexpected()
	}
	return nil
}

func (p *typeParser) memberName() string {
	ahead := *p
	name := ahead.next()
	if !ahead.accept(":") {
		if second := ahead.peek(); !typeWord.MatchString(second) || slices.Contains(continuations, strings.ToLower(second)) {
			return ""
		}
	}
	*p = ahead
	return unquote(name)
}

func isNumber(token string) bool {
	return token != "" && strings.Trim(token, "-0123456789") == ""
}

func unquote(word string) string {
	if len(word) >= 2 && (word[0] == '"' || word[0] == '`') {
		return strings.ReplaceAll(word[1:len(word)-1], `""`, `"`)
	}
	return word
}
