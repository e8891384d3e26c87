package format

import (
	"bytes"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

const (
	// MaxSize bounds a file that is read in part, as it was sent or unpacked.
	MaxSize = 512 << 20
	// MaxWhole bounds what must be in memory whole.
	MaxWhole = 32 << 20
)

// A Source is a body to read. Textual formats read Data. The others use only
// the methods, which are safe for concurrent use, since their bytes may be in File.
type Source struct {
	// Data is UTF-8 with no byte order mark for a textual format, and otherwise as it came.
	Data []byte
	// File, if it is not nil, stands in for Data.
	File *io.SectionReader
	// ID, unless it is zero, is the same just when the bytes are. A format may keep
	// a source open between calls, and read from it during any call with its ID.
	ID uint64
	// Type is the declared media type, which may be empty or wrong.
	Type content.MediaType
	// URL is the base of links, and its path names the file.
	URL string
}

// Size returns the number of bytes in the source.
func (s Source) Size() int64 {
	if s.File != nil {
		return s.File.Size()
	}
	return int64(len(s.Data))
}

// ReadAt implements [io.ReaderAt].
func (s Source) ReadAt(p []byte, offset int64) (int, error) {
	if s.File != nil {
		return s.File.ReadAt(p, offset)
	}
	return bytes.NewReader(s.Data).ReadAt(p, offset)
}

// Head returns the source's first n bytes, or as many as can be read.
func (s Source) Head(n int) []byte {
	if s.File == nil {
		return s.Data[:min(n, len(s.Data))]
	}
	head := make([]byte, min(int64(n), s.Size()))
	n, _ = s.ReadAt(head, 0) // whoever serves the file reports its failure
	return head[:n]
}

// Ext returns the extension of the source's name, in lower case and with its dot.
func (s Source) Ext() string {
	u, err := url.Parse(s.URL)
	if err != nil {
		return ""
	}
	return strings.ToLower(path.Ext(u.Path))
}

// IsMarkdown reports whether the source's type or name says that it is Markdown.
func (s Source) IsMarkdown() bool {
	switch s.Ext() {
	case ".md", ".markdown", ".mdx":
		return true
	}
	return s.Type == "text/markdown" || s.Type == "text/x-markdown"
}

// IsProse reports whether the source's type or name is that of Markdown or a log,
// which may look like data by chance.
func (s Source) IsProse() bool { return s.IsMarkdown() || s.Ext() == ".log" }

// A Member is a file in a container.
type Member struct {
	// Content is unpacked as it is read, so a large member is never in memory.
	// Its errors are worded and have their kind, as those of a hook.
	Content io.Reader
	URL     string
	// Rest is what is left of the name that picked it, which is a section of it.
	Rest string
}
