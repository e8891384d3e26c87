package archive

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/fetchmcp/fetchmcp/internal/format"
)

// These formats unwrap the one file that a compressed file holds.
var (
	Gzip  = gzipCompression.format()
	XZ    = xzCompression.format()
	Bzip2 = bzip2Compression.format()
	Zstd  = zstdCompression.format()
)

// A compression is a way of packing one stream of bytes.
type compression struct {
	name, extension string
	// starts reports whether a file that begins with head is packed in this way.
	starts func(head []byte) bool
	// open returns what a file unpacks to, which may pass the limit.
	open func(format.Source) (io.Reader, error)
}

var (
	gzipCompression  = &compression{name: "gzip", extension: ".gz", starts: hasMagic(gzipMagic), open: openGzip}
	xzCompression    = &compression{name: "xz", extension: ".xz", starts: hasMagic("\xfd7zXZ\x00"), open: openXZ}
	bzip2Compression = &compression{name: "bzip2", extension: ".bz2", starts: isBzip2, open: openBzip2}
	// The second magic is that of a frame to skip, with which a parallel compressor starts.
	zstdCompression = &compression{name: "zstd", extension: ".zst", starts: hasMagic("\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"), open: openZstd}
)

const (
	// longestMagic is enough of a file to tell how it is packed.
	longestMagic = 10
	// maxWindow is the most history that zstd keeps without being told to.
	maxWindow = 128 << 20
)

func hasMagic(magics ...string) func([]byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return startsWith(head, magic) })
	}
}

// openZstd starts no goroutine, so its reader need not be closed.
func openZstd(src format.Source) (io.Reader, error) {
	return zstd.NewReader(buffered(src), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
}

// compressionOf returns how src is packed, or nil if it is not.
func compressionOf(src format.Source) *compression {
	head := src.Head(longestMagic)
	for _, c := range []*compression{gzipCompression, xzCompression, bzip2Compression, zstdCompression} {
		if c.starts(head) {
			return c
		}
	}
	return nil
}

func (c *compression) format() *format.Format {
	return &format.Format{
		Name:   c.name,
		Is:     func(src format.Source) bool { return c.starts(src.Head(longestMagic)) },
		Unpack: c.unwrap,
	}
}

// unwrap passes name on as a section of the file, less the file's own name.
func (c *compression) unwrap(src format.Source, name string) (*format.Member, error) {
	r, err := c.open(src)
	if err != nil {
		return nil, damaged(err)
	}
	u := location(src)
	if src.Ext() == c.extension {
		u.Path = u.Path[:len(u.Path)-len(c.extension)]
	} else if g, ok := r.(*gunzip); ok && g.name != "" {
		u.Path = strings.TrimSuffix(u.Path, "/") + "/" + cleanPath(g.name)
	}
	if file, section, _ := strings.Cut(name, "#"); file == path.Base(u.Path) {
		name = section
	}
	return &format.Member{Content: explained{r, damaged}, URL: u.String(), Rest: name}, nil
}
