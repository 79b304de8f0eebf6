package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// writeTo adds to a stream that the caller has opened, as /dev/stdout is. Replacing its file would destroy a log.
func writeTo(path string, render func(io.Writer) error) error {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && isFile(path, info) {
			return render(stream)
		}
	}
	if descriptors, err := os.Stat("/dev/fd"); err == nil && isFile(filepath.Dir(path), descriptors) {
		return writeFile(path, os.O_APPEND, render)
	}
	return writeWhole(path, render)
}

func isFile(path string, file os.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}

// writeWhole leaves a file either as it was or with all the new content. A pipe or a device is simply written to.
func writeWhole(path string, render func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return writeFile(path, os.O_TRUNC, render)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return replaceFile(path, render)
}

const fileMode = 0o644

func writeFile(path string, flags int, render func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, fileMode)
	if err != nil {
		return err
	}
	return errors.Join(render(file), file.Close())
}
