package contract

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ReadDocuments returns the documents of the files at paths. A folder is read recursively, in name order, for its
// .yaml, .yml and .json files; hidden entries and assay.yaml are passed over. A path with no document is a problem.
func ReadDocuments(paths []string, problems *Problems) []Node {
	finder := finder{problems: problems, seen: map[string]bool{}}
	for _, path := range paths {
		foundBefore := len(finder.documents) + finder.repeats
		problemsBefore := len(*problems)
		finder.read(path, true)
		if foundBefore == len(finder.documents)+finder.repeats && problemsBefore == len(*problems) {
			problems.Add(Position{File: path}, "no contract found")
		}
	}
	return finder.documents
}

type finder struct {
	problems  *Problems
	documents []Node
	// seen holds real paths, so that a file named twice is read once and a loop of links ends.
	seen    map[string]bool
	repeats int
}

func (f *finder) read(path string, named bool) {
	wanted := named || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
	info, err := os.Stat(path)
	if err != nil {
		// What cannot be looked at may be a folder of contracts, whatever its name. A file that has just gone was none.
		if target, linkErr := os.Readlink(path); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
			f.report(path, fmt.Errorf("it is a link to %s, which does not exist", target))
		} else if wanted || !errors.Is(err, fs.ErrNotExist) {
			f.report(path, err)
		}
		return
	}
	if !info.IsDir() && !wanted {
		return
	}
	if f.isRepeat(path) {
		f.repeats++
		return
	}
	if !info.IsDir() {
		text, err := ReadFile(path)
		f.report(path, err)
		f.documents = append(f.documents, Documents(path, text, f.problems)...)
		return
	}
	entries, err := os.ReadDir(path)
	f.report(path, err)
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && name != "assay.yaml" {
			f.read(filepath.Join(path, name), false)
		}
	}
}

func (f *finder) isRepeat(path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	seen := f.seen[path]
	f.seen[path] = true
	return seen
}

func (f *finder) report(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		f.problems.Add(Position{File: path}, "%v", err)
	}
}

// ReadFile reads no more of a file than Documents needs to accept or refuse it.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
}
