// Package format says what a file format is to fetchmcp. Each format is a
// package below this one, which exports a [Format].
package format

import (
	"bytes"
	"net/url"
	"path"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
)

// A Source is a body to read.
type Source struct {
	// Data is UTF-8 with no byte order mark for a textual format, and otherwise as it came.
	Data []byte
	// Type is the declared media type, which may be empty or wrong.
	Type content.MediaType
	// URL is the base of links, and its path names the file.
	URL string
}

// Size returns the number of bytes in the source.
func (s Source) Size() int64 { return int64(len(s.Data)) }

// ReadAt implements [io.ReaderAt]. A format that can be read in part reads through it.
func (s Source) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(s.Data).ReadAt(p, offset)
}

// Head returns the source's first n bytes, or all of a shorter one.
func (s Source) Head(n int) []byte { return s.Data[:min(n, len(s.Data))] }

// Ext returns the extension of the source's name, in lower case and with its dot.
func (s Source) Ext() string {
	u, err := url.Parse(s.URL)
	if err != nil {
		return ""
	}
	return strings.ToLower(path.Ext(u.Path))
}

// IsProse reports whether the source's type or name is that of Markdown or a log,
// which may look like data by chance.
func (s Source) IsProse() bool {
	ext := s.Ext()
	return s.Type == "text/markdown" || ext == ".md" || ext == ".markdown" || ext == ".log"
}

// Options say what a reader asked for. A format ignores those that mean nothing to it.
type Options struct {
	// Whole keeps menus, banners and footers.
	Whole bool
	// Plain leaves out link targets and images.
	Plain bool
	// Selector is a CSS selector, and is set only for a format that has Markup.
	Selector string
	// Section is set only for Section, Outline and Picture.
	Section string
}

// A Conversion reads a source as text. Its error gives the cause as a clause,
// such as "it is protected by a password".
type Conversion func(Source, Options) (*document.Document, error)

// A Format is the ways in which one kind of file can be read. Each function but
// Is may be nil. They run in a worker process, one at a time, so they need not
// bound their time or memory, though they should refuse a bomb by its cause.
type Format struct {
	// Name is how messages call it, and is unique.
	Name string
	// Textual marks a format that people read as it is. It is tried only on text,
	// and the others on any body.
	Textual bool
	// Is reports whether a source is of this format. Its bytes outrank its type
	// and its name. On text it runs in the server, and must be quick.
	Is func(Source) bool

	// Document gives Markdown. Without it, text is shown as it is.
	Document Conversion
	// Section gives just Options.Section, where cutting it from Document would cost too much.
	Section Conversion
	// Outline replaces the list of Document's headings, or the shape of JSON.
	Outline Conversion
	// JSON gives jq's input: one or more JSON values, one a line.
	JSON Conversion
	// Markup gives the source of what Options.Selector matches.
	Markup Conversion
	// Picture gives an image that hosts accept.
	Picture func(Source, Options) (*Picture, error)
	// Member returns the file that the start of name picks from a container, and
	// the rest of name, which is a section of that file. A format with Member and
	// no Document wraps one file, which an empty name picks.
	Member func(src Source, name string) (member Source, rest string, err error)
}
