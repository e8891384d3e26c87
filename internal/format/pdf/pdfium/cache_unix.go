//go:build unix

package pdfium

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivate reports whether info is a folder that only this user can change.
func isPrivate(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && info.IsDir() && int(stat.Uid) == os.Geteuid() && info.Mode().Perm()&0o022 == 0
}
