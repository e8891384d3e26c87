package office

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// Binary names the Office files that cannot be read, and says why: those of the
// binary formats, and those that are encrypted, which are stored in the same way.
var Binary = &format.Format{
	Name:     "Office file",
	Is:       func(src format.Source) bool { return obstacle(src) != nil },
	Document: refuse,
	JSON:     refuse,
}

func refuse(src format.Source, _ format.Options) (*document.Document, error) {
	return nil, obstacle(src)
}

// Streams of a compound file.
const (
	mailStream      = "__properties_version1.0"
	encryptedStream = "EncryptedPackage"
)

// obstacle returns why a source cannot be read, or nil if it is no such file.
func obstacle(src format.Source) error {
	if isZip(src) && isBinaryWorkbook(parts.Open(src).Main()) {
		return errors.New("it is a binary Excel workbook (.xlsb), which is unsupported: look for an .xlsx or CSV copy")
	}
	if !startsWith(src, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1") {
		return nil
	}
	streams := streamsAmong(src, mailStream, encryptedStream, "WordDocument", "Workbook", "Book", "PowerPoint Document")
	switch {
	case streams[mailStream]:
		return nil // mail, which has the streams of its attachments
	case streams[encryptedStream]:
		return errors.New("it is protected by a password")
	case len(streams) > 0, declaresOffice(src):
		return errors.New("it is in an old binary Office format (.doc, .xls or .ppt), which is unsupported: look for a .docx, .xlsx, .pptx or PDF copy")
	}
	return nil // an installer is a compound file too
}

func isBinaryWorkbook(main string) bool { return strings.HasSuffix(main, "workbook.bin") }

// streamsAmong looks for names where the directory of a compound file can have one, at every 128th byte.
func streamsAmong(src format.Source, names ...string) map[string]bool {
	spelled := make([][]byte, len(names)) // in UTF-16
	for i, name := range names {
		for _, letter := range []byte(name + "\x00") {
			spelled[i] = append(spelled[i], letter, 0)
		}
	}
	found := map[string]bool{}
	r, entry := bufio.NewReaderSize(io.NewSectionReader(src, 0, src.Size()), 64<<10), make([]byte, 128)
	for {
		n, err := io.ReadFull(r, entry)
		for i, name := range names {
			if bytes.HasPrefix(entry[:n], spelled[i]) {
				found[name] = true
			}
		}
		if err != nil {
			return found
		}
	}
}

// declaresOffice is for a file that was cut before its directory.
func declaresOffice(src format.Source) bool {
	old := &family{types: []string{"msword", "ms-excel", "ms-powerpoint"}, extensions: []string{".doc", ".dot", ".xls", ".xlt", ".ppt", ".pps", ".pot"}}
	return slices.ContainsFunc([]*family{old, documents, presentations, workbooks}, func(f *family) bool { return f.declares(src) })
}
