// Package body shows any part of a response's body, whatever its format. It
// converts in a worker, and masks secrets in all that comes back from one,
// before anything is searched, filtered or cut.
package body

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/text"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// An Arrival is a body as it arrived.
type Arrival struct {
	// Data is kept, and must not change afterwards.
	Data             []byte
	ContentType, URL string
	// Partial says that the body went on after what arrived.
	Partial  bool
	Redactor *redact.Redactor
	// Unmasked says that nothing has been masked in it yet, so a mask in it is its own text.
	Unmasked bool
}

// A Body is a response body that can be viewed again and again. It remembers
// its conversions and its last result, so that paging repeats no work. It is
// safe for concurrent use, and may be used while it is pinned: see [Body.Pin].
type Body struct {
	pool             *worker.Pool
	redactor         *redact.Redactor
	id               uint64
	url, contentType string
	mediaType        content.MediaType
	partial          bool

	// original is the bytes as they came, with any secret. They go only to workers.
	original *io.SectionReader
	// A body that is text has it, decoded and masked, in text or else in textFile.
	isText       bool
	text         string
	textFile     *io.SectionReader
	decodingNote string
	unfinished   int
	// survey looks through all of the body, once.
	survey func() survey
	// size is the memory that it holds.
	size int

	lifetime lifetime
	cache    cache
}

type survey struct {
	holdsSecret bool
	// digest gives the size and the hash of a body that is not text.
	digest string
}

func surveyed(holdsSecret bool) func() survey {
	return func() survey { return survey{holdsSecret: holdsSecret} }
}

var lastID atomic.Uint64

// New returns a pinned body whose conversions run in pool.
func New(pool *worker.Pool, a Arrival) *Body {
	b, decoded := sniff(pool, a, a.Data, a.Partial)
	b.original, b.size = sectionOf(bytes.NewReader(a.Data)), cap(a.Data)
	if !b.isText {
		return b
	}
	b.text = decoded.String
	if a.Redactor != nil && decoded.Charset != content.UTF8 {
		// In this charset a secret's bytes would read as something else.
		b.text = text.Decode([]byte(a.Redactor.String(string(a.Data))), "text/plain; charset="+decoded.Charset, a.Partial).String
	}
	b.text = a.Redactor.Shown(b.text)
	wasMasked := !a.Unmasked && a.Redactor != nil && strings.Contains(b.text, redact.Mask)
	b.survey = surveyed(wasMasked || b.text != decoded.String)
	if a.Partial && a.Unmasked {
		b.text = withoutCutSecret(b.text, a.Redactor)
	}
	src := b.source(a.Data)
	if b.text == string(a.Data) {
		b.original, b.size = sectionOf(strings.NewReader(b.text)), 0
	} else {
		src.Data = []byte(b.text)
	}
	b.size += len(b.text)
	b.cache.format = convert.OfText(src)
	if a.Partial && b.cache.format == plain.JSONLines {
		if last := b.text[strings.LastIndexByte(b.text, '\n')+1:]; !jsonx.IsContainer(last) {
			b.text, b.unfinished = strings.TrimSuffix(b.text, last), len(last)
		}
	}
	return b
}

// UnfinishedLine returns the size of the last line of partial JSON lines, if that
// was left out because it would fail every filter.
func (b *Body) UnfinishedLine() int { return b.unfinished }

// sniff returns a body with no content yet, but for knowing from its start whether it is text.
func sniff(pool *worker.Pool, a Arrival, start []byte, goesOn bool) (*Body, text.Decoded) {
	decoded, mediaType, isText := text.Read(start, a.ContentType, goesOn)
	b := &Body{
		pool: pool, redactor: a.Redactor, id: lastID.Add(1), url: a.URL, contentType: a.ContentType,
		mediaType: mediaType, partial: a.Partial, lifetime: lifetime{pins: 1},
	}
	// A PDF can be all ASCII.
	b.isText = isText && convert.OfBinary(b.source(start)) == plain.Binary
	if b.isText {
		b.decodingNote = decoded.Note()
	} else {
		b.survey = sync.OnceValue(b.surveyBinary)
	}
	return b, decoded
}

func (b *Body) source(data []byte) format.Source {
	return format.Source{Data: data, Type: b.mediaType, URL: b.url}
}

func sectionOf(r interface {
	io.ReaderAt
	Size() int64
}) *io.SectionReader {
	return io.NewSectionReader(r, 0, r.Size())
}

// surveyBinary gives no hash of a secret, since that would let it be guessed at leisure.
func (b *Body) surveyBinary() survey {
	hash, masked := sha256.New(), b.redactor.Reader(sectionOf(b.original))
	size := fmt.Sprintf("%d bytes", b.original.Size())
	if _, err := io.Copy(hash, masked); err != nil || masked.Masked() > 0 {
		return survey{holdsSecret: true, digest: size}
	}
	return survey{digest: fmt.Sprintf("%s, sha256 %x", size, hash.Sum(nil))}
}

// IsText reports whether the body is text.
func (b *Body) IsText() bool { return b.isText }

// Text returns the body decoded, and whether it is text at all. It is empty for a text that is too large for memory.
func (b *Body) Text() (_ string, isText bool) { return b.text, b.isText }

// JSON returns the body if it is one JSON value, and otherwise "".
func (b *Body) JSON() string {
	if !b.isText || b.cache.knownFormat().Compact == nil {
		return ""
	}
	return b.text
}

// HoldsSecret reports whether the body has a secret, which every view of it masks.
func (b *Body) HoldsSecret() bool { return b.survey().holdsSecret }

// Original returns the body as it came, with its Content-Type. It must not be shown,
// nor be sent if [Body.HoldsSecret].
func (b *Body) Original() (_ *io.SectionReader, contentType string) {
	return sectionOf(b.original), b.contentType
}

// Description says what a body that is not text is, without showing it.
func (b *Body) Description() string { return "Binary content, not shown: " + b.survey().digest }

// Size returns the memory that b needs, without what it remembers.
func (b *Body) Size() int { return b.size }

// format returns the body's format. Recognising binary data is work for a worker: it may mean opening a zip file.
func (b *Body) format(ctx context.Context) (*format.Format, error) {
	if f := b.cache.knownFormat(); f != nil {
		return f, nil
	}
	out, err := b.run(ctx, plain.Binary, convert.Recognize, format.Options{})
	if err != nil {
		return nil, err
	}
	f := convert.Named(out.Format)
	b.cache.setFormat(f)
	return f, nil
}
