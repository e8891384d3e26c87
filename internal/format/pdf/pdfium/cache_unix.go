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
	isOurs := ok && int(stat.Uid) == os.Geteuid()
	return isOurs && info.IsDir() && info.Mode().Perm()&0o022 == 0
}
