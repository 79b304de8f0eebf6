//go:build cgo

package duckdb

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	duckdb "github.com/duckdb/duckdb-go/v2"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// expand returns the files that a path stands for. As much of it as exists is taken literally, and not as a glob.
func expand(path string) []string {
	base := path
	for _, err := os.Stat(base); err != nil && base != filepath.Dir(base); _, err = os.Stat(base) {
		base = filepath.Dir(base)
	}
	pattern, err := filepath.Rel(base, path)
	if err != nil || base == path {
		return []string{path}
	}
	paths, err := doublestar.Glob(os.DirFS(base), filepath.ToSlash(pattern), doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil // part of a glob must not pass for the whole
	}
	for i := range paths {
		paths[i] = filepath.Join(base, paths[i])
	}
	slices.Sort(paths)
	return paths
}

// vet refuses a file of which the engine would read too little, or another in its place, and say nothing.
func vet(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return &plan.Fault{Message: path + " is not a regular file: a folder needs a glob, and a pipe cannot be read twice", Cause: err}
	}
	if others, _ := filepath.Glob(path); len(others) > 0 && !slices.Equal(others, []string{path}) {
		return &plan.Fault{Message: "the engine would take the name " + path + " for a glob of other files: rename it"}
	}
	if !strings.HasSuffix(path, ".zst") {
		return nil
	}
	// The engine takes the end of a file that was cut short for the end of its rows.
	return unpack(path, func(content *bufio.Reader) error {
		_, err := io.Copy(io.Discard, content)
		return err
	})
}

// Stage implements runner.Stager.
func (c *conn) Stage(ctx context.Context, use schema.FileUse) (*schema.Table, error) {
	paths := c.paths[use.Path]
	if len(paths) == 0 {
		return nil, nil
	}
	for _, path := range paths {
		if err := vet(path); err != nil {
			return nil, err
		}
	}
	if use.Format == schema.Parquet {
		return c.stageParquet(ctx, use.Path, paths)
	}
	c.staging.Lock()
	defer c.staging.Unlock()
	text, err := c.load(ctx, use, paths)
	if err != nil {
		return nil, err
	}
	return c.typedView(ctx, use, text)
}

func (c *conn) rows(ctx context.Context, query string) ([]plan.Row, error) {
	return runner.QueryDatabase(ctx, c.db, query)
}

func malformed(cause error, format string, args ...any) error {
	return &plan.Fault{Kind: plan.Malformed, Message: fmt.Sprintf(format, args...), Cause: cause}
}

func isMalformed(err error) bool {
	fault, ok := errors.AsType[*plan.Fault](err)
	return ok && fault.Kind == plan.Malformed
}

// isBadInput reports whether the engine blames the file's content.
func isBadInput(err error) bool {
	engineErr, ok := errors.AsType[*duckdb.Error](err)
	return ok && (engineErr.Type == duckdb.ErrorTypeInvalidInput || engineErr.Type == duckdb.ErrorTypeConversion)
}

// freshName returns a name for a scratch table that no other in this run has.
func (c *conn) freshName(base string) string {
	if c.names == nil {
		c.names = map[string]bool{}
	}
	name := base
	for n := 2; c.names[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s (%d)", base, n)
	}
	c.names[strings.ToLower(name)] = true
	return c.scratch + quote(name)
}
