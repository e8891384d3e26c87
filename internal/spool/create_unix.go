//go:build unix

package spool

import (
	"errors"
	"os"
)

const folderVariable = "TMPDIR"

// create returns a private file that lasts only while it is open.
func create() (*os.File, error) {
	f, err := os.CreateTemp("", "fetchmcp-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
