// Package body shows any part of a response's body, whatever its format. It
// converts in a worker, and masks secrets in all that comes back from one,
// before anything is searched, filtered or cut.
package body

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

type kind int

const (
	kindText kind = iota
	kindJSON
	kindJSONLines
	kindBinary
)

// A Source is a body as it arrived.
type Source struct {
	// Data is kept, and must not change afterwards.
	Data             []byte
	ContentType, URL string
	// Partial says that the body goes on after Data.
	Partial  bool
	Redactor *redact.Redactor
}

// A Body is a response body that can be viewed again and again. It remembers
// its conversions and its last result, so that paging repeats no work. It is
// safe for concurrent use.
type Body struct {
	pool      *worker.Pool
	redactor  *redact.Redactor
	url       string
	mediaType content.MediaType
	partial   bool

	kind  kind
	text  string // unless it is binary
	lossy bool
	data  []byte // if it is binary
	// digest gives the size and the hash of data.
	digest func() string

	cache cache
}

// plain is the format of a body that has no other.
var plain = &format.Format{}

// New returns a body whose conversions run in pool.
func New(pool *worker.Pool, src Source) *Body {
	text, mediaType, isText := content.Read(src.Data, src.ContentType, src.Partial)
	b := &Body{pool: pool, redactor: src.Redactor, url: src.URL, mediaType: mediaType, partial: src.Partial}
	if isText {
		// A PDF can be all ASCII.
		raw := format.Source{Data: src.Data, Type: mediaType, URL: src.URL}
		b.cache.format = convert.First(func(f *format.Format) bool { return !f.Textual && f.Is(raw) })
	}
	if !isText || b.cache.format != nil {
		b.kind, b.data = kindBinary, src.Data
		b.digest = sync.OnceValue(func() string { return fmt.Sprintf("%d bytes, sha256 %x", len(b.data), sha256.Sum256(b.data)) })
		return b
	}
	b.text, b.lossy = src.Redactor.Shown(text.String), text.Lossy
	b.kind = kindOf(b.text, mediaType)
	return b
}

func kindOf(text string, t content.MediaType) kind {
	firstLine, _, _ := strings.Cut(text, "\n")
	switch {
	case t.IsNDJSON():
		return kindJSONLines
	case (t.IsJSON() || jsonx.OpensContainer(text)) && jsonx.Valid(text):
		return kindJSON
	case t.IsJSON() && jsonx.IsContainer(firstLine):
		return kindJSONLines
	}
	return kindText
}

// Text returns the body decoded, and whether it is text at all.
func (b *Body) Text() (text string, isText bool) { return b.text, b.kind != kindBinary }

// JSON returns the body if it is one JSON value, and otherwise "".
func (b *Body) JSON() string {
	if b.kind != kindJSON {
		return ""
	}
	return b.text
}

// Description says what a body that is not text is, without showing it.
func (b *Body) Description() string { return "Binary content, not shown: " + b.digest() }

// Size returns the memory that b needs, without what it remembers.
func (b *Body) Size() int { return len(b.text) + cap(b.data) }

func (b *Body) source() format.Source {
	src := format.Source{Data: b.data, Type: b.mediaType, URL: b.url}
	if b.kind != kindBinary {
		src.Data = []byte(b.text)
	}
	return src
}

func (b *Body) input() convert.Input {
	return convert.Input{Data: b.source().Data, Type: b.mediaType, URL: b.url}
}

// format recognises the body, on first use. For binary data even that is work
// for a worker: it may mean opening a zip file.
func (b *Body) format(ctx context.Context) (*format.Format, error) {
	if f := b.cache.knownFormat(); f != nil {
		return f, nil
	}
	var f *format.Format
	switch src := b.source(); b.kind {
	case kindBinary:
		out, err := convert.Run(ctx, b.pool, convert.Task{Hook: convert.Recognize, Source: b.input()})
		if err != nil {
			return nil, err
		}
		f = convert.Named(out.Format)
	case kindText:
		f = convert.First(func(f *format.Format) bool { return f.Textual && f.Is(src) })
	case kindJSON: // it needs no conversion, but may have sections
		f = convert.First(func(f *format.Format) bool { return f.Textual && f.Section != nil && f.Is(src) })
	}
	if f == nil {
		f = plain
	}
	b.cache.setFormat(f)
	return f, nil
}
