package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/format"
)

// Tar reads tar files, compressed or not. It must be tried before [Gzip] and its like.
var Tar = &format.Format{
	Name:     "tar",
	Is:       isTar,
	Document: lister(listTar).document,
	Outline:  lister(listTar).document,
	Unpack:   lister(listTar).unpack,
}

func isTar(src format.Source) bool {
	const blockSize, magicField = 512, 257
	stream, err := newTarStream(src)
	if err != nil {
		return false
	}
	block := make([]byte, blockSize)
	if _, err := io.ReadFull(stream, block); err != nil {
		return false
	}
	if magic := block[magicField:]; startsWith(magic, "ustar\x00") || startsWith(magic, "ustar  \x00") {
		return true
	}
	_, err = tar.NewReader(bytes.NewReader(block)).Next() // the oldest form has only a checksum
	return err == nil
}

func listTar(src format.Source) (*index, error) {
	stream, err := newTarStream(src)
	if err != nil {
		return nil, damaged(err)
	}
	var x index
	r := tar.NewReader(stream)
	for position := 0; ; position++ {
		header, err := r.Next()
		switch {
		case errors.Is(err, io.EOF):
			return &x, stream.finish()
		case err != nil:
			return nil, stream.explain(err)
		case header.Size > stream.N:
			return nil, errTooLarge
		case position == maxMembers: // folders take as long to read
			return nil, errTooMany
		case header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader:
			continue
		}
		open := func() (io.Reader, error) { return openTar(src, position) }
		size := uint64(max(header.Size, 0))
		if err := x.add(member{path: cleanPath(header.Name), size: size, obstacle: tarObstacle(header), open: open}); err != nil {
			return nil, err
		}
	}
}

// openTar starts again, since which member a name picks is known only at the end.
func openTar(src format.Source, position int) (io.Reader, error) {
	stream, err := newTarStream(src)
	if err != nil {
		return nil, err
	}
	r := tar.NewReader(stream)
	for range position + 1 {
		if _, err := r.Next(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func tarObstacle(header *tar.Header) string {
	switch header.Typeflag {
	case tar.TypeLink, tar.TypeSymlink:
		return linkTo(header.Linkname)
	case tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
		return "a device or a pipe"
	}
	return ""
}

// A tarStream is the unpacked bytes of a tar, up to format.MaxSize. It never returns
// io.EOF, because package tar would take a cut between two members for the end.
type tarStream struct{ io.LimitedReader }

func newTarStream(src format.Source) (_ *tarStream, err error) {
	var r io.Reader = io.NewSectionReader(src, 0, src.Size())
	if c := compressionOf(src); c != nil {
		r, err = c.open(src)
	}
	return &tarStream{io.LimitedReader{R: r, N: format.MaxSize + 1}}, err
}

// Seek lets package tar pass over the members of a tar that is not compressed. It reads through the others.
func (s *tarStream) Seek(offset int64, whence int) (int64, error) {
	if seeker, ok := s.R.(io.Seeker); ok {
		return seeker.Seek(offset, whence)
	}
	return 0, errors.ErrUnsupported
}

func (s *tarStream) Read(p []byte) (int, error) {
	n, err := s.LimitedReader.Read(p)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// finish reads what follows the end of the tar, and so verifies the checksum of a compressed one.
func (s *tarStream) finish() error {
	if _, err := io.Copy(io.Discard, &s.LimitedReader); err != nil || s.N == 0 {
		return s.explain(err)
	}
	return nil
}

// explain gives the cause of a failed read.
func (s *tarStream) explain(err error) error {
	if s.N == 0 {
		return errTooLarge
	}
	return damaged(err)
}
