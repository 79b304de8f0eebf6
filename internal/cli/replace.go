//go:build !windows

package cli

import (
	"errors"
	"io"

	"github.com/google/renameio/v2"
)

// replaceFile writes to a new file, which takes the place of the old one once it is complete.
func replaceFile(path string, render func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithPermissions(fileMode), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	if err = render(file); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	return errors.Join(err, file.Cleanup())
}
