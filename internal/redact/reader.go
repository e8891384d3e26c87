package redact

import (
	"errors"
	"io"
	"strings"
)

// A Reader masks the secrets in a stream. It holds back only bytes that could
// be the start of a secret, so a live stream is not delayed.
type Reader struct {
	redactor *Redactor
	source   io.Reader
	joins    bool
	isFile   bool
	start    string // of a file
	held     string // read, and not yet known to be harmless
	ready    string // masked, and not yet returned
	block    string // of a file: masked, and waiting for the rest of its tar block
	err      error
	masked   int
}

// Reader returns a reader of source with its secrets masked.
func (r *Redactor) Reader(source io.Reader) *Reader {
	return &Reader{redactor: r, source: source}
}

// ShownReader is [Redactor.Shown] for a stream.
func (r *Redactor) ShownReader(source io.Reader) *Reader {
	return &Reader{redactor: r, source: source, joins: true}
}

// FileReader is [Redactor.Reader] for a file that is saved. In a tar or zip archive
// each mask has the length of its secret, so that the members stay where they are said to be.
func (r *Redactor) FileReader(source io.Reader) *Reader {
	return &Reader{redactor: r, source: source, isFile: true}
}

// knowsKind reports whether enough of a file has been read to tell an archive. It keeps the file's start.
func (r *Reader) knowsKind(read []byte) bool {
	const enough = tarMagicAt + len(tarMagic)
	r.start += string(read[:min(len(read), enough-len(r.start))])
	return len(r.start) == enough || r.err != nil
}

func (r *Reader) isZip() bool { return strings.HasPrefix(r.start, "PK\x03\x04") }

func (r *Reader) isTar() bool { return len(r.start) > tarMagicAt && r.start[tarMagicAt:] == tarMagic }

// releaseBlocks leaves only whole blocks ready until the file ends, so that a tar's headers can be mended.
func (r *Reader) releaseBlocks() {
	text := r.block + r.ready
	whole := len(text)
	if r.err == nil {
		whole -= whole % tarBlock
	}
	r.ready, r.block = text[:whole], text[whole:]
	if r.masked > 0 && r.isTar() {
		r.ready = withTarChecksums(r.ready)
	}
}

// Masked returns the number of secrets masked so far.
func (r *Reader) Masked() int { return r.masked }

func (r *Reader) Read(p []byte) (int, error) {
	if r.redactor == nil || len(p) == 0 {
		return r.source.Read(p)
	}
	for len(r.ready) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		var n int
		n, r.err = r.source.Read(p)
		// After a failure the held bytes stay held: they may be most of a secret.
		text := r.held + string(p[:n])
		if r.isFile && !r.knowsKind(p[:n]) {
			r.held = text
			continue
		}
		spans, settled := r.redactor.scan(&scanner{text: text, joins: r.joins, unfinished: !errors.Is(r.err, io.EOF)})
		if r.isTar() || r.isZip() {
			for i, span := range spans {
				spans[i].Mask = (span.Mask + strings.Repeat("*", span.End-span.Start))[:span.End-span.Start]
			}
		}
		r.ready, r.held, r.masked = Apply(text[:settled], spans), text[settled:], r.masked+len(spans)
		if r.isFile {
			r.releaseBlocks()
		}
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}
