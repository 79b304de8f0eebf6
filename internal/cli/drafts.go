package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/internal/printable"
)

// draftFlags say where init and the importers put their contracts.
type draftFlags struct {
	folder string
	force  bool
}

func (f *draftFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.folder, "output", "o", "", "write one file for each table into the folder `DIR`, and not to the screen")
	cmd.Flags().BoolVar(&f.force, "force", false, "with --output, replace files that exist")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
}

var unsafeInFileName = lazy.Regexp(`[^\pL\pN._-]+`)

// maxStem keeps a file's name within 255 bytes.
const maxStem = 200

// paths gives each contract a file of its own, and refuses them all if one is in the way.
func (f *draftFlags) paths(contracts []*draft.Contract) ([]string, error) {
	if f.folder == "" {
		return nil, nil
	}
	if info, err := os.Stat(f.folder); err == nil && !info.IsDir() || err != nil && (strings.HasSuffix(f.folder, ".yaml") || strings.HasSuffix(f.folder, ".yml")) {
		return nil, fmt.Errorf("--output takes a folder, not the file %s", f.folder)
	}
	// A folder of contracts is read without its assay.yaml, and some file systems ignore case.
	taken := map[string]bool{"assay": true}
	var paths, existing []string
	for _, c := range contracts {
		stem := c.Table.String()
		if c.File != "" {
			stem, _, _ = strings.Cut(strings.TrimLeft(filepath.Base(c.File), ".*"), ".")
		}
		stem = unsafeInFileName().ReplaceAllString(strings.ReplaceAll(stem, `"`, ""), "_")
		stem = strings.ToValidUTF8(stem[:min(len(stem), maxStem)], "")
		stem = strings.Trim(stem, "._")
		if stem == "" {
			stem = "contract"
		}
		name := stem
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		taken[strings.ToLower(name)] = true
		path := filepath.Join(f.folder, name+".yaml")
		if _, err := os.Lstat(path); err == nil && !f.force {
			existing = append(existing, path)
		}
		paths = append(paths, path)
	}
	if len(existing) > 0 {
		return nil, fmt.Errorf("nothing was written, since it would replace %s: pass --force to allow that", strings.Join(existing, ", "))
	}
	return paths, nil
}

func (f *draftFlags) write(cmd *cobra.Command, contracts []*draft.Contract) error {
	paths, err := f.paths(contracts)
	if err != nil {
		return err
	}
	if f.folder == "" {
		text, err := draft.Marshal(".", contracts...)
		if err == nil {
			_, err = cmd.OutOrStdout().Write(text)
		}
		if err != nil {
			return incomplete(err)
		}
		return nil
	}
	if err := os.MkdirAll(f.folder, 0o777); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	for i, c := range contracts {
		if err := f.writeFile(paths[i], c); err != nil {
			return incomplete(fmt.Errorf("cannot write %s: %w", paths[i], err))
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "wrote", printable.Text(paths[i]))
	}
	return nil
}

func (f *draftFlags) writeFile(path string, c *draft.Contract) error {
	text, err := draft.Marshal(f.folder, c)
	if err != nil {
		return err
	}
	if f.force {
		return writeWhole(path, func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
	}
	// The file may have appeared since it was looked for.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
