package history

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrInUse means that another process keeps the history.
var ErrInUse = errors.New("another assay serve is using it: stop that one, or set another history in assay.yaml")

// keeperLock is one process's hold on a history. The system ends it with the process, so none is ever stale.
type keeperLock struct {
	// beside lies next to the history, where other containers and machines see it too. local lies in the
	// temporary folder, where it outlasts the history's own.
	beside, local fileLock
}

// renew takes the locks, or takes them again if their files are gone. The history must exist.
func (k *keeperLock) renew(path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return err
	}
	// A container may have no temporary folder to write to.
	err = k.local.take(filepath.Join(os.TempDir(), fmt.Sprintf("assay-%x.lock", sha256.Sum256([]byte(target)))))
	if errors.Is(err, ErrInUse) {
		return err
	}
	return k.beside.take(target + ".lock")
}

func (k *keeperLock) release() error {
	if k.local.held != nil {
		_ = os.Remove(k.local.held.Path()) // only for tidiness
	}
	return errors.Join(k.beside.release(), k.local.release())
}

type fileLock struct{ held *flock.Flock }

func (l *fileLock) take(path string) error {
	if l.holds(path) {
		return nil
	}
	if err := l.release(); err != nil {
		return err
	}
	lock := flock.New(path, flock.SetPermissions(0o644))
	taken, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !taken {
		return ErrInUse
	}
	l.held = lock
	return nil
}

func (l *fileLock) holds(path string) bool {
	if l.held == nil {
		return false
	}
	locked, lockedErr := l.held.Stat()
	current, err := os.Stat(path)
	return lockedErr == nil && err == nil && os.SameFile(locked, current)
}

func (l *fileLock) release() error {
	if l.held == nil {
		return nil
	}
	defer func() { l.held = nil }()
	return l.held.Unlock()
}
