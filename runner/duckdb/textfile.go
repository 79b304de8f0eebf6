//go:build cgo

package duckdb

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay-sql/assay/plan"
)

// textFile is a CSV or JSON Lines file, as lines of UTF-8.
type textFile struct {
	path string
	// charset is the WHATWG name of its encoding, or "" for UTF-8.
	charset string
}

// unpack hands a file's bytes to use, decompressed if its name says so.
func unpack(path string, use func(*bufio.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return &plan.Fault{Message: path + " could not be read", Cause: err}
	}
	defer file.Close()
	var content io.Reader = file
	whole := "file"
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		whole = "gzip file"
		content, err = gzip.NewReader(file)
	case ".zst":
		whole = "zstd file"
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(file); err == nil {
			defer decoder.Close()
		}
		content = decoder
	}
	if err == nil {
		err = use(bufio.NewReader(content))
	}
	_, explained := errors.AsType[*plan.Fault](err)
	_, ofTheDisk := errors.AsType[*os.PathError](err)
	if err == nil || explained || ofTheDisk || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return malformed(err, "%s is not a whole %s", path, whole)
}

// isUTF8 is false if the contract, or a byte-order mark, says otherwise. Both marks of UTF-16 start with 0xFE or above.
func (f textFile) isUTF8() (bool, error) {
	var first byte
	err := unpack(f.path, func(content *bufio.Reader) error {
		first, _ = content.ReadByte() // reading the lines will meet the error again
		return nil
	})
	return f.charset == "" && first < 0xFE, err
}

// lines calls visit with each line and its ending, until that returns false. Lines count from 1.
func (f textFile) lines(ctx context.Context, visit func(number int, line []byte) bool) error {
	// UTF-8 passes through, since its decoder would hide the bytes that are not UTF-8.
	charset := encoding.Nop
	if f.charset != "" {
		var err error
		if charset, err = htmlindex.Get(f.charset); err != nil {
			return err
		}
	}
	// A decoder writes this in place of bytes that mean nothing. Only a Unicode file can hold it as itself.
	replacement := []byte("\uFFFD")
	_, notUnicode := charset.NewEncoder().Bytes(replacement)
	return unpack(f.path, func(content *bufio.Reader) error {
		scanner := bufio.NewScanner(transform.NewReader(content, unicode.BOMOverride(charset.NewDecoder())))
		scanner.Buffer(nil, math.MaxInt32)
		scanner.Split(splitLines)
		for number := 1; scanner.Scan(); number++ {
			if notUnicode != nil && bytes.Contains(scanner.Bytes(), replacement) {
				return malformed(nil, "line %d of %s is not %s: name the encoding that it has under csv: {encoding: ...}", number, f.path, f.charset)
			}
			if ctx.Err() != nil || !visit(number, scanner.Bytes()) {
				return ctx.Err()
			}
		}
		return scanner.Err()
	})
}

// splitLines ends a line after LF, CRLF or CR.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n") + 1
	switch {
	case end > 0 && bytes.HasPrefix(data[end-1:], []byte("\r\n")):
		end++
	case end > 0 && (end < len(data) || data[end-1] == '\n'):
	case atEOF && len(data) > 0:
		end = len(data)
	default:
		return 0, nil, nil
	}
	return end, data[:end], nil
}
