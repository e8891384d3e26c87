package fetch

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/redact"
)

const gzipMagic = "\x1f\x8b"

// A gzipReader reads one gzip member after another, and stops at anything else:
// some servers pad a stream, or end it with a line break.
type gzipReader struct {
	*gzip.Reader
	source *bufio.Reader
}

func openGzip(source *bufio.Reader) (io.ReadCloser, error) {
	member, err := gzip.NewReader(source)
	if err != nil {
		return nil, err
	}
	return gzipReader{member, source}, nil
}

func (g gzipReader) Read(p []byte) (int, error) {
	for {
		g.Multistream(false)
		n, err := g.Reader.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if n > 0 { // looking for another member may wait
			return n, nil
		}
		if next, _ := g.source.Peek(len(gzipMagic)); string(next) != gzipMagic {
			return 0, io.EOF
		}
		if err := g.Reset(g.source); err != nil {
			return 0, err
		}
	}
}

// isGzipFile reports whether a response's type, its file name, or a URL on the way to it says that it is one.
func isGzipFile(header http.Header, hops []Hop) bool {
	isNamed := func(name string) bool {
		extension := strings.ToLower(path.Ext(name))
		return extension == ".gz" || extension == ".tgz"
	}
	mediaType := content.TypeOf(header.Get("Content-Type"))
	_, disposition, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	hasType := mediaType == "application/gzip" || mediaType == "application/x-gzip"
	return hasType || isNamed(disposition["filename"]) ||
		slices.ContainsFunc(hops, func(hop Hop) bool {
			u, err := url.Parse(hop.URL)
			return err == nil && isNamed(u.Path)
		})
}

// openGzipFile reads a gzip file that was sent with a gzip Content-Encoding.
// Mostly that coding is the file's own, and must stay. If another gzip stream
// lies within, it was added for the transfer.
func openGzipFile(source io.Reader, redactor *redact.Redactor) (io.ReadCloser, error) {
	sent := &backlog{}
	outer, err := openGzip(bufio.NewReader(io.TeeReader(source, sent)))
	if err != nil {
		return nil, err
	}
	inflated := bufio.NewReader(outer)
	if start, _ := inflated.Peek(len(gzipMagic)); string(start) == gzipMagic {
		return openGzip(bufio.NewReader(io.MultiReader(sent, source)))
	}
	if redactor == nil {
		return io.NopCloser(io.MultiReader(sent, source)), nil
	}
	checked := &checkedGzip{sent: sent, inflated: redactor.Reader(inflated), scratch: make([]byte, 32<<10)}
	return io.NopCloser(io.MultiReader(checked, source)), nil
}

const maxBacklog = 1 << 20

// A backlog holds compressed bytes until they have yielded something.
type backlog struct{ bytes.Buffer }

func (b *backlog) Write(p []byte) (int, error) {
	n, _ := b.Buffer.Write(p) // it never fails
	if b.Len() > maxBacklog {
		return n, errors.New("it goes on and on, and holds nothing")
	}
	return n, nil
}

// A checkedGzip passes on compressed bytes while it searches what they hold. A
// secret cannot be masked in them, so finding one fails the body.
type checkedGzip struct {
	sent     *backlog // reading inflated fills it
	inflated *redact.Reader
	scratch  []byte
	err      error
}

func (c *checkedGzip) Read(p []byte) (int, error) {
	for c.sent.Len() == 0 && c.err == nil {
		_, c.err = c.inflated.Read(c.scratch)
	}
	switch {
	case c.inflated.Masked() > 0:
		return 0, errclass.HTTP.Errorf("The compressed file holds a secret, which cannot be masked in it; read it without saving it")
	case c.sent.Len() > 0:
		return c.sent.Read(p)
	}
	return 0, c.err
}
