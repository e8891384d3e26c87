package pdfium

import (
	"bytes"
	"errors"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A source is the file that an instance reads.
type source struct {
	io.ReaderAt
	withImages bool
	// asked counts the bytes that PDFium has asked for.
	asked int
	// err is the first failure, which PDFium would take for damage.
	err error
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	const minImage = 64 << 10
	s.asked += len(p)
	// PDFium copies every image of a page that it loads, and in a scan that is nearly all of the file.
	if !s.withImages && len(p) >= minImage && s.startsImage(offset) {
		return len(p), nil
	}
	n, err := s.ReaderAt.ReadAt(p, offset)
	if s.err == nil && err != nil && !errors.Is(err, io.EOF) {
		s.err = fault.System.Assume(err)
	}
	return n, err
}

var imageHead = lazy.Regexp(`(?s)/Subtype\s*/Image\b.*stream\s*$`)

// startsImage reports whether the data of an image starts at offset.
func (s *source) startsImage(offset int64) bool {
	const maxHead = 1024
	head := make([]byte, min(offset, maxHead))
	if _, err := s.ReaderAt.ReadAt(head, offset-int64(len(head))); err != nil {
		return false
	}
	return imageHead.Get().Match(head[max(bytes.LastIndex(head, []byte("obj")), 0):])
}
