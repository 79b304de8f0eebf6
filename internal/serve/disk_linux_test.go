package serve

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

const diskSize = 1 << 20

// siteOnSmallDisk returns the folder of the history too, which is a file system of its own.
func siteOnSmallDisk(t *testing.T) (*site, string) {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=1m"); err != nil {
		t.Skip("it needs the right to mount:", err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	return newSite(t, rarely+"\nhistory: "+filepath.Join(disk, "history.db")), disk
}

func TestAlertsGoOutWhileTheDiskIsFull(t *testing.T) {
	s, disk := siteOnSmallDisk(t)
	s.wantAlertsThrough("disk is full", func() func() {
		filler := filepath.Join(disk, "filler")
		if err := os.WriteFile(filler, make([]byte, diskSize), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatal(err)
		}
		return func() { must(t, os.Remove(filler)) }
	})
}

func TestAlertsGoOutWhileTheDiskIsReadOnly(t *testing.T) {
	s, disk := siteOnSmallDisk(t)
	s.wantAlertsThrough("readonly", func() func() {
		must(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
		return func() { must(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT, "")) }
	})
}
