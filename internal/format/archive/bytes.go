package archive

import (
	"bufio"
	"bytes"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/format"
)

func startsWith(data []byte, signature string) bool { return bytes.HasPrefix(data, []byte(signature)) }

func buffered(src format.Source) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(src, 0, src.Size()), 64<<10)
}

// bytesAt returns as many of the n bytes at offset as can be read.
func bytesAt(src format.Source, offset int64, n int) []byte {
	data := make([]byte, n)
	n, _ = src.ReadAt(data, offset) // whoever serves the file reports its failure
	return data[:n]
}

// tail returns the last n bytes of src, or all of a shorter one.
func tail(src format.Source, n int) []byte { return bytesAt(src, max(src.Size()-int64(n), 0), n) }
