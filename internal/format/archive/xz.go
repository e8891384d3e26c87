package archive

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/ulikunitz/xz"

	"github.com/fetchmcp/fetchmcp/internal/format"
)

// A stream of xz is a header, blocks, an index of their sizes and a footer.
const (
	xzHeaderSize, xzFooterSize = 12, 12
	xzEnd                      = "YZ"
)

// openXZ looks at the end first. Package xz would take a cut between two blocks
// for the end, and would need many seconds to reach the limit.
func openXZ(src format.Source) (io.Reader, error) {
	last := tail(src, 64<<10)
	unpadded := bytes.TrimRight(last, "\x00")
	if !bytes.HasSuffix(unpadded, []byte(xzEnd)) {
		return nil, io.ErrUnexpectedEOF
	}
	if declaresTooMuch(src, src.Size()-int64(len(last)-len(unpadded))) {
		return nil, errTooLarge
	}
	return xz.NewReader(buffered(src))
}

// declaresTooMuch adds up the indexes of the streams before end, as far back as they can be read.
func declaresTooMuch(src format.Source, end int64) bool {
	const longestIndex = 1 << 20
	var total uint64
	for end > xzFooterSize {
		footer := bytesAt(src, end-xzFooterSize, xzFooterSize)
		if len(footer) < xzFooterSize || !bytes.HasSuffix(footer, []byte(xzEnd)) {
			return false
		}
		indexSize := 4 * (int64(binary.LittleEndian.Uint32(footer[4:])) + 1)
		if indexSize > min(longestIndex, end-xzFooterSize) {
			return false
		}
		end -= xzFooterSize + indexSize
		index := bytes.NewReader(bytesAt(src, end+1, int(indexSize)-1)) // after the zero that marks it
		blocks, _ := binary.ReadUvarint(index)                          // if a read fails, so do those after it
		for range blocks {
			packed, _ := binary.ReadUvarint(index)
			size, err := binary.ReadUvarint(index)
			if err != nil || packed > format.MaxSize {
				return false
			}
			total += min(size, format.MaxSize+1)
			end -= (int64(packed) + 3) / 4 * 4
		}
		if total > format.MaxSize {
			return true
		}
		end -= xzHeaderSize
	}
	return false
}
