package cli

import (
	"io"
	"os"
)

// replaceFile writes in place, since Windows cannot replace a file in one step.
func replaceFile(path string, render func(io.Writer) error) error {
	return writeFile(path, os.O_CREATE|os.O_TRUNC, render)
}
