// Package pdf reads the text, bookmarks and pictures of PDF files. PDFium says
// what each page draws, and package layout says what that means.
package pdf

import (
	"bytes"
	"errors"
	"net/http"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdfium"
)

// Format reads PDF files.
var Format = &format.Format{
	Name:     "PDF",
	Is:       is,
	Prepare:  pdfium.Compile,
	Document: withFile((*file).document),
	Section:  withFile((*file).section),
	Outline:  withFile((*file).outline),
	Picture:  withFile((*file).picture),
}

const (
	header = "%PDF-"
	// maxPreamble is how far into a file readers look for its header.
	maxPreamble = 1024
	// maxPadding is how much may follow a file's end.
	maxPadding = 1 << 20
)

// is takes a later header, or none, only from a body that claims to be a PDF:
// a text about PDF may quote one.
func is(src format.Source) bool {
	head := src.Head(maxPreamble + len(header))
	if bytes.HasPrefix(bytes.TrimLeft(head, "\uFEFF \t\r\n"), []byte(header)) {
		return true
	}
	claimed := src.Type == "application/pdf" || src.Ext() == ".pdf"
	return claimed && (hasHeader(src) || http.DetectContentType(head) == "application/octet-stream")
}

func hasHeader(src format.Source) bool {
	return bytes.Contains(src.Head(maxPreamble+len(header)), []byte(header))
}

// checkEnds refuses a file that lacks its start or its end. PDFium would rebuild
// a cut file from what is left, or show the version before its last update.
func checkEnds(src format.Source) error {
	if !hasHeader(src) {
		return errors.New("it is damaged, or not a PDF: it does not start as one")
	}
	tail := make([]byte, min(src.Size(), maxPadding))
	if n, err := src.ReadAt(tail, src.Size()-int64(len(tail))); n < len(tail) {
		return err
	}
	end := max(bytes.LastIndex(tail, []byte("%%EOF")), bytes.LastIndex(tail, []byte("startxref")))
	if end < 0 || bytes.Contains(tail[end:], []byte(" 0 obj")) {
		return errors.New("it is cut short or damaged: its end is missing")
	}
	return nil
}
