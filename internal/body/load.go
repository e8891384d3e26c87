package body

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/spool"
	"github.com/fetchmcp/fetchmcp/internal/text"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

const (
	// headSize is how much of a large body decides what it is.
	headSize = 1 << 20
	// pieceSize is how much of one is searched for secrets at a time.
	pieceSize = 64 << 10
)

// What is made from a response has temporary files of its own, or else
// responses could take all the room and then wait for each other.
var (
	responseFiles = spool.NewSpace(2<<30, format.MaxSize)
	derivedFiles  = spool.NewSpace(1<<30, format.MaxSize)
)

// NewBuffer returns a buffer for [Load], whose writes wait for room until ctx ends.
func NewBuffer(ctx context.Context) *spool.Buffer { return responseFiles.NewBuffer(ctx) }

// Load is [New] for a body whose bytes are in a buffer, which it finishes. The
// memory that it needs is claimed from the lease of ctx, while the body is pinned.
func Load(ctx context.Context, pool *worker.Pool, a Arrival, buffer *spool.Buffer) (*Body, error) {
	data, file := buffer.Finish()
	if file == nil {
		return loadWhole(ctx, pool, a, sectionOf(bytes.NewReader(data)))
	}
	head := format.Source{File: file.Reader()}.Head(headSize)
	b, decoded := sniff(pool, a, head, true)
	b.original, b.lifetime.files = file.Reader(), []*spool.File{file}
	if !b.isText {
		return b, nil
	}
	b.cache.format = convert.OfText(b.source([]byte(decoded.String)))
	if b.cache.format != plain.Text && b.original.Size() <= format.MaxWhole {
		defer b.Unpin()
		return loadWhole(ctx, pool, a, b.original)
	}
	if err := b.spoolText(ctx, decoded, head); err != nil {
		b.Unpin()
		return nil, err
	}
	return b, nil
}

// loadWhole returns a body that has all its bytes in memory.
func loadWhole(ctx context.Context, pool *worker.Pool, a Arrival, whole *io.SectionReader) (*Body, error) {
	giveBack, err := claim(ctx, whole.Size())
	if err != nil {
		return nil, err
	}
	a.Data = make([]byte, whole.Size())
	if _, err := io.ReadFull(sectionOf(whole), a.Data); err != nil {
		giveBack()
		return nil, fault.System.Assume(err)
	}
	b := New(pool, a)
	b.borrow(giveBack)
	return b, nil
}

// spoolText sets the file of the body's text. That is a second one only if decoding or masking changes something.
func (b *Body) spoolText(ctx context.Context, decoded text.Decoded, head []byte) error {
	b.textFile, b.survey = b.original, surveyed(false)
	isDecoded := decoded.Charset == content.UTF8 && !bytes.HasPrefix(head, []byte("\uFEFF"))
	if isDecoded && b.redactor == nil {
		return nil
	}
	if isDecoded {
		if size, holdsSecret, err := b.searchText(ctx); err != nil || !holdsSecret {
			b.textFile = io.NewSectionReader(b.original, 0, size)
			return err
		}
	}
	buffer := derivedFiles.NewBuffer(ctx)
	defer buffer.Discard()
	size, holdsSecret, err := b.copyText(ctx, buffer, decoded)
	if err != nil {
		return err
	}
	copied, file := finish(buffer)
	b.textFile, b.survey = copied, surveyed(holdsSecret)
	if file == nil {
		b.size = int(size)
	} else {
		b.lifetime.files = append(b.lifetime.files, file)
	}
	return nil
}

// searchText reads UTF-8 up to its first secret. If it has none, size is how much of it may be shown as it is.
func (b *Body) searchText(ctx context.Context) (size int64, holdsSecret bool, err error) {
	masked, piece := b.shown(interruptible{ctx, sectionOf(b.original)}), make([]byte, pieceSize)
	for err == nil && masked.Masked() == 0 {
		var n int
		n, err = masked.Read(piece)
		size += int64(n)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, errCut) {
		err = nil
	}
	return size, masked.Masked() > 0, fault.System.Assume(err)
}

// copyText writes the body's text, decoded and masked.
func (b *Body) copyText(ctx context.Context, to io.Writer, decoded text.Decoded) (size int64, holdsSecret bool, err error) {
	// In another charset a secret's bytes would read as something else, so they are masked first too.
	var ofBytes *redact.Redactor
	if decoded.Charset != content.UTF8 {
		ofBytes = b.redactor
	}
	raw := ofBytes.Reader(interruptible{ctx, sectionOf(b.original)})
	masked := b.shown(decoded.Reader(raw))
	size, err = io.Copy(to, masked)
	if errors.Is(err, errCut) {
		err = nil
	}
	return size, raw.Masked()+masked.Masked() > 0, fault.System.Assume(err)
}

// shown masks the body's text. If that is partial, the reader ends with errCut.
func (b *Body) shown(source io.Reader) *redact.Reader {
	if b.partial {
		source = io.MultiReader(source, cutEnd{})
	}
	return b.redactor.ShownReader(source)
}

// finish returns a buffer's content, and its file if it has one.
func finish(buffer *spool.Buffer) (*io.SectionReader, *spool.File) {
	data, file := buffer.Finish()
	if file != nil {
		return file.Reader(), file
	}
	return sectionOf(bytes.NewReader(data)), nil
}

// An interruptible reader fails once its context has ended.
type interruptible struct {
	ctx    context.Context
	source io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.source.Read(p)
}

// CheckSize refuses a body that is declared to be larger than what can be read of it, if a
// part would be of no use: a binary file, or JSON that is to be parsed. Its start may be empty.
func CheckSize(start Arrival, size int64, parses bool) error {
	b := New(nil, start)
	isBinary, isJSON := !b.isText, b.cache.format == plain.BrokenJSON
	if len(start.Data) == 0 {
		isBinary, isJSON = !b.mediaType.IsText() && !b.mediaType.IsUnlabelled(), false
	}
	switch {
	case isBinary && size > format.MaxSize:
		return fault.Limit.Errorf("it has %d bytes, which is over the limit of %s for a file that cannot be read in part; "+
			"look for a smaller one, or download it with save_to",
			size, content.Size(format.MaxSize))
	case isJSON && parses && size > format.MaxWhole:
		return errTooLargeToParse(size)
	}
	return nil
}
