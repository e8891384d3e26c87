//go:build !unix

package pdfium

import "io/fs"

// isPrivate relies on Windows, where a folder in a user's profile inherits its access list.
func isPrivate(info fs.FileInfo) bool { return info.IsDir() }
