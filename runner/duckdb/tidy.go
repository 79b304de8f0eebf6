//go:build cgo

package duckdb

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-sql/assay/plan"
)

// tidying says how to copy a file that the engine cannot read as it lies: into UTF-8, with LF after every line.
type tidying struct {
	textFile
	// delimiter is "" for JSON Lines.
	delimiter string
	// spaced drops the spaces after each delimiter.
	spaced bool
}

// readable returns the path for the engine to read: the file's own if that will do, or else that of a tidy copy.
func (c *conn) readable(ctx context.Context, t tidying, refused bool) (string, error) {
	isUTF8, err := t.isUTF8()
	if err != nil || isUTF8 && !t.spaced && !refused {
		return t.path, err
	}
	if path, ok := c.copies[t]; ok {
		return path, nil
	}
	path := filepath.Join(c.spill, fmt.Sprintf("copy-%d.txt", len(c.copies)+1))
	err = t.copyTo(ctx, path)
	if _, ofTheDisk := errors.AsType[*os.PathError](err); ofTheDisk {
		return "", &plan.Fault{Message: t.path + " could not be copied to the temporary folder", Cause: err}
	}
	if err == nil {
		c.copies[t] = path
	}
	return path, err
}

// describeCopies returns a comment on each copy that a query reads, for whoever wants to run it again.
func (c *conn) describeCopies(query string) string {
	var comments []string
	for original, path := range c.copies {
		if strings.Contains(query, literal(path)) {
			comments = append(comments, fmt.Sprintf("-- %s is a tidy UTF-8 copy of %q, kept only for the run.\n", filepath.Base(path), original.path))
		}
	}
	slices.Sort(comments)
	return strings.Join(comments, "")
}

func (t tidying) copyTo(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	var tidy []byte
	inQuotes := false
	err = t.lines(ctx, func(_ int, line []byte) bool {
		tidy, inQuotes = t.appendLine(tidy[:0], line, inQuotes)
		_, err := out.Write(tidy) // Flush returns the error again
		return err == nil
	})
	return errors.Join(err, out.Flush(), file.Close())
}

// appendLine leaves what is in a CSV file's quotes as it is. inQuotes is true where those run on past a line's end.
func (t tidying) appendLine(out, line []byte, inQuotes bool) (_ []byte, stillInQuotes bool) {
	if t.delimiter == "" {
		return append(append(out, bytes.TrimRight(line, "\r\n")...), '\n'), false
	}
	delimiter := []byte(t.delimiter)
	// A quote opens only at the start of a cell, or as the second of a doubled one.
	mayOpen := true
	for len(line) > 0 {
		switch next := line[0]; {
		case inQuotes:
			inQuotes = next != '"'
		case next == '\r', next == '\n':
			return append(out, '\n'), false
		case next == '"' && mayOpen:
			inQuotes = true
		case next == delimiter[0] && bytes.HasPrefix(line, delimiter):
			out = append(out, delimiter...)
			line = line[len(delimiter):]
			mayOpen = true
			if t.spaced {
				line = bytes.TrimLeft(line, " ")
			}
			continue
		case next != ' ':
			mayOpen = false
		}
		out = append(out, line[0])
		line = line[1:]
	}
	return out, inQuotes
}
