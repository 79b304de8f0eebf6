package contract

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay/internal/lazy"
)

var (
	lineComment = lazy.Regexp(`--|#|//`)
	lineBreak   = lazy.Regexp(`\r\n|[\n\r\x{85}\x{2028}\x{2029}]`)
	gap         = lazy.Regexp(`[\s\x{85}\x{2028}\x{2029}]+`)
	// beforeValue matches an anchor, a tag and comments, and then a folded block's header or an opening quote.
	beforeValue = lazy.Regexp(`^(?:[&!]\S*\s+|#.*\s+)*(?:>.*|['"])?`)
	// Inside double quotes these join two lines on purpose, or stand for white space.
	joiningEscape = lazy.Regexp(`\\\\|[ \t]?\\\r?\n[ \t]*`)
	spaceEscape   = lazy.Regexp(`\\([ \tnrtfNLP]|(x|u00|U000000)(20|0[9aAcCdD]))`)
)

// UnfoldedSQL returns the value with a line break wherever YAML has joined two of its lines. That matters only to
// where a comment ends, so a value that can hold none is returned as it is.
func (n Node) UnfoldedSQL() string {
	value := rawText(n)
	if n.source == nil || !lineComment().MatchString(value) || n.value.Style&yaml.LiteralStyle != 0 {
		return value
	}
	// The value and its source have the same words, so their gaps pair up.
	value = strings.TrimSpace(value)
	written := gap().FindAllString(n.writtenFrom(), len(value))
	return gap().ReplaceAllStringFunc(value, func(space string) string {
		if len(written) == 0 {
			return space
		}
		if lineBreak().MatchString(written[0]) {
			space = "\n"
		}
		written = written[1:]
		return space
	})
}

// writtenFrom returns the source from the value's first word on, as far as the value can reach.
func (n Node) writtenFrom() string {
	lines := n.source()[n.value.Line-1:]
	first := []rune(lines[0])
	text := string(first[min(n.value.Column-1, len(first)):])
	// Each line gives the value a character at least, apart from a few before it.
	const linesBefore = 100
	text = strings.Join(append([]string{text}, lines[1:min(len(lines), len(n.value.Value)+linesBefore)]...), "\n")
	text = text[len(beforeValue().FindString(text)):]
	if n.value.Style&yaml.DoubleQuotedStyle != 0 {
		text = joiningEscape().ReplaceAllStringFunc(text, func(escape string) string {
			switch {
			case escape == `\\`:
				return "/"
			case escape[0] != '\\': // two lines, whose words stay apart
				return "\n"
			}
			return ""
		})
		text = spaceEscape().ReplaceAllString(text, " ")
	}
	return strings.TrimSpace(text)
}
