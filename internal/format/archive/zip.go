package archive

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/fetchmcp/fetchmcp/internal/format"
)

// Zip reads zip files. Formats that are built on zip must be tried before it.
var Zip = &format.Format{
	Name:     "zip",
	Is:       isZip,
	Document: lister(listZip).document,
	Outline:  lister(listZip).document,
	Unpack:   lister(listZip).unpack,
}

// The signatures of a zip file's records.
const (
	zipFile      = "PK\x03\x04"
	zipDirectory = "PK\x01\x02"
	zipEnd       = "PK\x05\x06"
)

// isZip trusts a type or a name only over bytes that are nothing else: a zip
// file may start with a program that unpacks it.
func isZip(src format.Source) bool {
	const sniffed = 512
	head := src.Head(sniffed)
	if startsWith(head, zipFile) || startsWith(head, zipEnd) {
		return true
	}
	isDeclared := src.Type == "application/zip" || src.Ext() == ".zip"
	return isDeclared && compressionOf(src) == nil && http.DetectContentType(head) == "application/octet-stream"
}

func listZip(src format.Source) (*index, error) {
	if lacksDirectory(src) {
		return nil, damaged(io.ErrUnexpectedEOF)
	}
	r, err := zip.NewReader(src, src.Size())
	if err != nil {
		return nil, damaged(err)
	}
	var x index
	for _, f := range r.File {
		path := zipPath(f)
		if f.Mode().IsDir() || strings.HasSuffix(path, "/") {
			continue
		}
		open := func() (io.Reader, error) { return f.Open() } // a member that is not closed holds only memory
		if err := x.add(member{path: path, size: f.UncompressedSize64, obstacle: zipObstacle(f), open: open}); err != nil {
			return nil, err
		}
	}
	return &x, nil
}

// lacksDirectory reports whether a file starts as a zip and does not end as the
// same one. Package zip would take the directory of a zip stored inside a cut
// one for that of the whole.
func lacksDirectory(src format.Source) bool {
	const offsetField, endSize, longestTail = 16, 22, 65 << 10
	if !startsWith(src.Head(len(zipFile)), zipFile) {
		return false
	}
	last := tail(src, longestTail)
	end := bytes.LastIndex(last, []byte(zipEnd))
	if end < 0 || end+endSize > len(last) {
		return true
	}
	offset := int64(binary.LittleEndian.Uint32(last[end+offsetField:]))
	isZip64 := offset == math.MaxUint32
	return !isZip64 && !startsWith(bytesAt(src, offset, len(zipDirectory)), zipDirectory)
}

// zipPath undoes what Windows programs write: the code page of DOS, and backslashes.
func zipPath(f *zip.File) string {
	name := cmp.Or(unicodePath(f), f.Name)
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a character
	}
	return cleanPath(strings.ReplaceAll(name, `\`, "/"))
}

// unicodePath returns the name in UTF-8 that some programs add to one in a local
// code page, or "". It has a checksum of that name, and is void once the file is renamed.
func unicodePath(f *zip.File) string {
	const id, headerSize, version = 0x7075, 4, 1
	valid := binary.LittleEndian.AppendUint32([]byte{version}, crc32.ChecksumIEEE([]byte(f.Name)))
	for fields := f.Extra; len(fields) >= headerSize; {
		end := min(headerSize+int(binary.LittleEndian.Uint16(fields[2:])), len(fields))
		name, isCurrent := bytes.CutPrefix(fields[headerSize:end], valid)
		if binary.LittleEndian.Uint16(fields) == id && isCurrent && utf8.Valid(name) {
			return string(name)
		}
		fields = fields[end:]
	}
	return ""
}

func zipObstacle(f *zip.File) string {
	const encrypted = 1 << 0
	switch {
	case f.Flags&encrypted != 0:
		return "encrypted with a password"
	case f.Method != zip.Store && f.Method != zip.Deflate:
		return fmt.Sprintf("compressed by method %d, and only deflate is supported", f.Method)
	case f.Mode()&fs.ModeSymlink != 0:
		return zipLink(f)
	}
	return ""
}

// zipLink describes a symbolic link, whose content is its target.
func zipLink(f *zip.File) string {
	const maxTarget, unreadable = 4096, "a damaged link"
	r, err := f.Open()
	if err != nil {
		return unreadable
	}
	defer r.Close()
	target, err := io.ReadAll(io.LimitReader(r, maxTarget))
	if err != nil {
		return unreadable
	}
	return linkTo(string(target))
}
