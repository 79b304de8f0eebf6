//go:build cgo

package duckdb

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"github.com/assay-sql/assay/plan"
)

var (
	errorLine   = regexp.MustCompile(`on Line: (\d+)`)
	errorFile   = regexp.MustCompile(`(?m)^  file = (.*)$|in file "(.*?)"`)
	errorFields = regexp.MustCompile(`Expected Number of Columns: (\d+) Found: (\d+)`)
)

const encodingAdvice = "set csv: {encoding: windows-1252} if Excel saved it, or else name the encoding that it has"

// notText is for a line that is not UTF-8 once decoded, or that holds a NUL.
func notText(file textFile, number int, line []byte) error {
	if bytes.ContainsRune(line, 0) {
		return malformed(nil, "line %d of %s is not text: if it is UTF-16, set csv: {encoding: utf-16le} or utf-16be", number, file.path)
	}
	return malformed(nil, "line %d of %s is not UTF-8: %s", number, file.path, encodingAdvice)
}

// explainReadError puts a reader's complaint into our own words, since its own quote the offending line.
func explainReadError(err error) error {
	if _, explained := errors.AsType[*plan.Fault](err); explained || !isBadInput(err) {
		return err
	}
	message := err.Error()
	place := "a line"
	if match := errorLine.FindStringSubmatch(message); match != nil {
		place = "line " + match[1]
	}
	if match := errorFile.FindStringSubmatch(message); match != nil {
		place += " of " + match[1] + match[2]
	}
	switch fields := errorFields.FindStringSubmatch(message); {
	case fields != nil:
		return malformed(err, "%s does not have the header's %s fields; if the header or the separator was mistaken, set csv: {skip: N} or csv: {delimiter: X}", place, fields[1])
	case strings.Contains(message, "Invalid unicode"):
		return malformed(err, "%s is not UTF-8: %s", place, encodingAdvice)
	case strings.Contains(message, "Maximum line size"):
		return malformed(err, "%s is longer than 2 MB, or has a quote that does not close", place)
	case strings.Contains(message, "unterminated quote"):
		return malformed(err, "%s has a quote that does not close, or text after a closing quote", place)
	case strings.Contains(message, "state machine"):
		return malformed(err, "%s has a stray quote", place)
	default:
		return malformed(err, "%s could not be parsed", place)
	}
}
