// Package parts reads the zip file of XML parts that an Office file or a book is.
package parts

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

// A file may unpack to maxRatio times its size, between these bounds.
const (
	minUnpacked = 32 << 20
	maxUnpacked = 256 << 20
	maxRatio    = 100
)

// An Archive is an open file. After its first failure it reads every part as
// empty, so a converter needs to check Err only once, at its end.
type Archive struct {
	files map[string]*zip.File
	// unpacked counts a part each time that it is read.
	unpacked, limit uint64
	err             error
}

// Open reads the directory of a zip file.
func Open(src format.Source) *Archive {
	a := &Archive{files: map[string]*zip.File{}, limit: min(max(maxRatio*uint64(max(src.Size(), 0)), minUnpacked), maxUnpacked)}
	reader, err := zip.NewReader(src, src.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		a.Fail(errors.New("it is cut short or damaged: its zip directory cannot be read"))
		return a
	}
	for _, file := range reader.File {
		a.files[key(file.Name)] = file
	}
	return a
}

// key gives a name one spelling: case does not count, and some writers use backslashes.
func key(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Err returns the first failure.
func (a *Archive) Err() error { return a.err }

// Fail records err, if it is the first failure.
func (a *Archive) Fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Try runs read, and returns its failure without recording it, so that other parts
// can still be read. A limit is that of the whole file, and is recorded all the same.
func (a *Archive) Try(read func()) error {
	if a.err != nil {
		return a.err
	}
	read()
	err := a.err
	if fault.Of(err) != fault.Limit {
		a.err = nil
	}
	return err
}

// Damaged records that a part is not what it should be.
func (a *Archive) Damaged(name string, cause error) {
	a.Fail(fmt.Errorf("it is damaged: part %s: %w", content.Abridge(name, 200), cause))
}

// Has reports whether there is a part of this name.
func (a *Archive) Has(name string) bool { return a.files[key(name)] != nil }

// Bytes returns the content of a part.
func (a *Archive) Bytes(name string) []byte {
	var data bytes.Buffer
	a.read(name, func(r io.Reader) error {
		_, err := data.ReadFrom(r)
		return err
	})
	return data.Bytes()
}

// read hands a part to use. Package zip holds a part to the size that it
// declares, so a bomb is refused before any of it is unpacked.
func (a *Archive) read(name string, use func(io.Reader) error) {
	const encrypted = 1
	switch file := a.files[key(name)]; {
	case a.err != nil:
	case name == "":
		a.Fail(errors.New("it is damaged: it refers to a part that it does not name"))
	case file == nil:
		a.Damaged(name, errors.New("missing"))
	case file.Flags&encrypted != 0:
		a.Fail(errors.New("it is protected by a password"))
	case file.UncompressedSize64 > a.limit-a.unpacked:
		a.Fail(fault.Limit.Errorf("it unpacks to more than the limit of %d MiB for a file of its size", a.limit>>20))
	default:
		a.unpacked += file.UncompressedSize64
		r, err := file.Open()
		if err == nil {
			defer r.Close()
			err = use(r)
		}
		if err != nil {
			a.Damaged(name, err)
		}
	}
}
