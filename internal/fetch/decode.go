package fetch

import (
	"bufio"
	"compress/flate"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	acceptEncoding = "gzip, deflate, br, zstd"
	// maxCodings and maxZstdWindow bound the memory that a server can make a decoder take.
	maxCodings    = 3
	maxZstdWindow = 16 << 20
)

type decompressor func(*bufio.Reader) (io.ReadCloser, error)

var decompressors = map[string]decompressor{
	"gzip":    openGzip,
	"x-gzip":  openGzip,
	"deflate": openDeflate,
	"br":      func(r *bufio.Reader) (io.ReadCloser, error) { return io.NopCloser(brotli.NewReader(r)), nil },
	"zstd":    openZstd,
}

// A decoder undoes a body's Content-Encoding. It opens its decompressors on
// the first Read, since they block on the body's first bytes.
type decoder struct {
	reader  io.Reader
	codings []string // in the order of the header
	// innermost, if not nil, takes the place of the first coding's decompressor.
	innermost decompressor
	opened    []io.Closer
	err       error
}

// newDecoder passes over codings that it does not know: servers write
// "identity", "none" and even charsets there, for a body that has none.
func newDecoder(body io.Reader, header http.Header) decoder {
	d := decoder{reader: body}
	for coding := range strings.SplitSeq(strings.Join(header["Content-Encoding"], ","), ",") {
		if coding = strings.ToLower(strings.TrimSpace(coding)); decompressors[coding] != nil {
			d.codings = append(d.codings, coding)
		}
	}
	return d
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.err == nil && len(d.opened) < len(d.codings) {
		d.err = d.open()
	}
	if d.err != nil {
		return 0, d.err
	}
	return d.reader.Read(p)
}

// open returns io.EOF for an empty body, which is empty under any coding.
func (d *decoder) open() error {
	if len(d.codings) > maxCodings {
		return fmt.Errorf("it has more than %d layers of compression", maxCodings)
	}
	for i, coding := range slices.Backward(d.codings) {
		buffered := bufio.NewReader(d.reader)
		if _, err := buffered.Peek(1); err != nil {
			return err
		}
		open := decompressors[coding]
		if i == 0 && d.innermost != nil {
			open = d.innermost
		}
		layer, err := open(buffered)
		if err != nil {
			return err
		}
		d.reader, d.opened = layer, append(d.opened, layer)
	}
	return nil
}

func (d *decoder) close() {
	for _, layer := range d.opened {
		_ = layer.Close() // it only repeats an error that Read has returned
	}
}

// openDeflate reads zlib, as the standard says, and the bare deflate that some servers send.
func openDeflate(r *bufio.Reader) (io.ReadCloser, error) {
	if head, err := r.Peek(2); err == nil && isZlibHeader(head) {
		return zlib.NewReader(r)
	}
	return flate.NewReader(r), nil
}

func isZlibHeader(head []byte) bool {
	const deflate = 8
	return head[0]&0x0f == deflate && binary.BigEndian.Uint16(head)%31 == 0
}

func openZstd(r *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}
