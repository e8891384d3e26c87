package archive

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/fetchmcp/fetchmcp/internal/format"
)

const gzipMagic = "\x1f\x8b\x08"

// A gunzip reads gzip streams that follow each other as one. Unlike package
// gzip, it accepts the zeros with which tar pads its output.
type gunzip struct {
	// name is the file name in the first stream's header.
	name   string
	rest   *bufio.Reader
	stream gzip.Reader
	err    error
}

func openGzip(src format.Source) (io.Reader, error) {
	g := &gunzip{rest: buffered(src)}
	g.err = g.nextStream()
	g.name = g.stream.Name
	return g, g.err
}

func (g *gunzip) Read(p []byte) (n int, _ error) {
	for n == 0 && len(p) > 0 && g.err == nil {
		n, g.err = g.stream.Read(p)
		if errors.Is(g.err, io.EOF) {
			g.err = g.nextStream()
		}
	}
	return n, g.err
}

// nextStream returns io.EOF if nothing but zeros is left.
func (g *gunzip) nextStream() error {
	if err := skipZeros(g.rest); err != nil {
		return err
	}
	err := g.stream.Reset(g.rest)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF // a header had begun
	}
	g.stream.Multistream(false)
	return err
}

func skipZeros(r *bufio.Reader) error {
	for {
		next, err := r.ReadByte()
		if err != nil {
			return err
		}
		if next != 0 {
			return r.UnreadByte()
		}
	}
}
