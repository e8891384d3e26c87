package archive

import (
	"compress/bzip2"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

// A bzip2 file declares no size and unpacks slowly, so a bomb is known by its ratio.
// Only a file that is nearly all runs of one byte passes maxBzip2Ratio.
const (
	minBzip2Limit = 128 << 20
	maxBzip2Ratio = 50_000
)

// isBzip2 looks past the level for a first block or the end, since text may start with "BZh".
func isBzip2(head []byte) bool {
	if len(head) < longestMagic || !startsWith(head, "BZh") {
		return false
	}
	return hasMagic("1AY&SY", "\x17\x72\x45\x38\x50\x90")(head[len("BZh9"):])
}

func openBzip2(src format.Source) (io.Reader, error) {
	return &bunzip{decoder: bzip2.NewReader(buffered(src)), limit: max(maxBzip2Ratio*src.Size(), minBzip2Limit)}, nil
}

// A bunzip fails once it has given more than its limit.
type bunzip struct {
	decoder     io.Reader
	size, limit int64
}

func (b *bunzip) Read(p []byte) (int, error) {
	if b.size > b.limit {
		return 0, fault.Limit.Errorf("it unpacks to more than the limit of %d MiB for a file of its size", b.limit>>20)
	}
	n, err := b.decoder.Read(p)
	b.size += int64(n)
	return n, err
}
