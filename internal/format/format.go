// Package format says what a file format is to fetchmcp. Each format is a
// package below this one, which exports a [Format].
package format

import "github.com/fetchmcp/fetchmcp/internal/document"

// Options say what a reader asked for. A format ignores those that mean nothing to it.
type Options struct {
	// Whole keeps menus, banners and footers.
	Whole bool
	// Plain leaves out link targets and images.
	Plain bool
	// PixelsOnly leaves out of a picture whatever else its file holds.
	PixelsOnly bool
	// Selector is a CSS selector, and is set only for a format that has Markup.
	Selector string
	// Section is set only for Section, Outline and Picture.
	Section string
}

// A Conversion reads a source as text. Its error gives the cause as a clause,
// such as "it is protected by a password". That is the body's fault unless
// package fault says otherwise.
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

	// Prepare does slow work that the other hooks would otherwise do on their first
	// use in a process. It runs to its end even if the call that needed it has given up.
	Prepare func() error
	// Document gives Markdown. Without it, text is shown as it is.
	Document Conversion
	// Section gives just Options.Section, where cutting it from Document would cost too much.
	Section Conversion
	// Outline replaces the list of Document's headings, or the shape of JSON.
	Outline Conversion
	// JSON gives jq's input: one or more JSON values, one a line. Without it, or
	// without a selector if there is Markup, jq gets the tables of a document.
	JSON Conversion
	// Markup gives the source of what Options.Selector matches.
	Markup Conversion
	// Picture gives an image that hosts accept.
	Picture func(Source, Options) (*Picture, error)
	// Unpack opens the file that the start of name picks from a container.
	Unpack func(src Source, name string) (*Member, error)

	// The rest take linear time and run in the server, for text that needs no conversion.

	// Headings maps the sections of a text.
	Headings func(text string) *document.Document
	// Values stands in for JSON.
	Values func(text string) string
	// Compact gives a text that is one JSON value without its white space.
	Compact func(text string) string
}

// IsData reports whether f is for values rather than for prose, so that its outline is their shape.
func (f *Format) IsData() bool {
	hasValues := f.JSON != nil || f.Values != nil
	return hasValues && f.Markup == nil && f.Headings == nil
}

// HasProse reports whether f gives a document, with sections.
func (f *Format) HasProse() bool { return f.Document != nil || f.Headings != nil }

// IsWrapping reports whether f only wraps one file, which an empty name picks.
func (f *Format) IsWrapping() bool { return f.Unpack != nil && f.Document == nil }
