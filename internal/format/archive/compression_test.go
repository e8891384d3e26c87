package archive

import (
	"bytes"
	"encoding/hex"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestGzipNamesWhatItHolds(t *testing.T) {
	for _, test := range []struct{ url, header, name, wantURL, wantRest string }{
		{"/d/a.csv.GZ?key=1", "other", "", "/d/a.csv", ""},
		{"/download", "a.csv", "", "/download/a.csv", ""},
		{"/download", "", "Usage#1", "/download", "Usage#1"},
		{"/a.pdf.gz", "", "page=7", "/a.pdf", "page=7"},
		{"/a.pdf.gz", "", "a.pdf#page=7", "/a.pdf", "page=7"},
	} {
		src := format.Source{Data: gzipOf(t, test.header, []byte("tea")), Type: "application/gzip", URL: test.url}
		got, rest, err := unpack(Gzip, src, test.name)
		testkit.Must(t, err)
		testkit.Equal(t, got, format.Source{Data: []byte("tea"), URL: test.wantURL})
		testkit.Equal(t, rest, test.wantRest)
	}
}

func TestGzipStreamsAreJoined(t *testing.T) {
	data := slices.Concat(gzipOf(t, "", []byte("one ")), gzipOf(t, "", nil), gzipOf(t, "", []byte("two")), make([]byte, 100))
	got, _, err := unpack(Gzip, source(data), "")
	testkit.Must(t, err)
	testkit.Equal(t, string(got.Data), "one two")
	testkit.Fails(t, openError(Gzip, append(data, "a third part"...), ""), "damaged")
}

// packed is the same words in each compression. Go has no writer of bzip2.
func packed(t *testing.T) map[*compression][]byte {
	const words = "the lid no longer sticks"
	bzip2, err := hex.DecodeString("425a68393141592653598a817cb200000b118040000eed9c00200031000006a0f48f53689b92d049d8a6c4e60ba363e2ee48a70a1211502f9640")
	testkit.Must(t, err)
	return map[*compression][]byte{
		gzipCompression:  gzipOf(t, "", []byte(words)),
		xzCompression:    xzOf(t, []byte(words)),
		bzip2Compression: bzip2,
		zstdCompression:  zstdOf(t, []byte(words)),
	}
}

func TestEveryCompressionUnwraps(t *testing.T) {
	for c, data := range packed(t) {
		src := format.Source{Data: slices.Concat(data, data), URL: "/a.txt" + c.extension}
		testkit.Equal(t, compressionOf(src).name, c.name)
		got, _, err := unpack(c.format(), src, "")
		testkit.Must(t, err)
		testkit.Equal(t, got, format.Source{Data: []byte("the lid no longer sticksthe lid no longer sticks"), URL: "/a.txt"})
	}
}

func TestACutStreamNeverPassesForWhole(t *testing.T) {
	for c, data := range packed(t) {
		for size := longestMagic; size < len(data); size++ {
			if err := openError(c.format(), data[:size], ""); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Errorf("%d of %d bytes of %s: %v", size, len(data), c.name, err)
			}
		}
	}
}

func TestAnXZBombIsRefusedByItsIndex(t *testing.T) {
	stream := xzOf(t, make([]byte, 1<<20))
	_, err := openXZ(source(bytes.Repeat(stream, format.MaxSize>>20)))
	testkit.Must(t, err)
	_, err = XZ.Unpack(source(append(bytes.Repeat(stream, format.MaxSize>>20+1), 0, 0, 0, 0)), "")
	testkit.Fails(t, err, "limit of 512 MiB")
	testkit.Equal(t, fault.Of(err), fault.Limit)
}

func TestABzip2BombIsRefusedByItsRatio(t *testing.T) {
	r := &bunzip{decoder: bytes.NewReader(make([]byte, 2<<20)), limit: 1 << 20}
	_, err := io.Copy(io.Discard, explained{r, damaged})
	testkit.Equal(t, err.Error(), "it unpacks to more than the limit of 1 MiB for a file of its size")
}
