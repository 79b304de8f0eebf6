// Package markdown writes names and values so that none becomes a link, a mention or markup.
package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/assay-sql/assay/internal/lazy"
)

// Row writes one row of a table.
func Row(out io.Writer, cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
	}
	fmt.Fprintln(out, "|")
}

// Fence returns more backticks than text has in a row.
func Fence(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// Code makes a code span, the one place in Markdown where nothing becomes a link, a mention or markup.
func Code(text string) string {
	if text == "" {
		return ""
	}
	fence := Fence(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// A square bracket makes no link unless a round one or a colon follows it.
var plainWord = lazy.Regexp(`^(?:->|[(["-]*[\pL\pN]+(?:[-_'][\pL\pN]+|\.\d+)*(?:[%)",.;:]*|[%)"]*\][,.;]?))$`)

// Prose puts each word that could be more than a word into a code span. Backslashes would not stop a mention or a link.
func Prose(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if !plainWord().MatchString(word) {
			words[i] = Code(word)
		}
	}
	return strings.Join(words, " ")
}
