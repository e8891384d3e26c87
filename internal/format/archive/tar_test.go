package archive

import (
	"archive/tar"
	"bytes"
	"slices"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestTarEntriesThatAreNotFiles(t *testing.T) {
	data := slices.Concat(
		tarHeader(t, &tar.Header{Typeflag: tar.TypeSymlink, Name: "soft", Linkname: "../a"}),
		tarHeader(t, &tar.Header{Typeflag: tar.TypeLink, Name: "hard", Linkname: "a"}),
		tarHeader(t, &tar.Header{Typeflag: tar.TypeFifo, Name: "pipe"}),
		tarHeader(t, &tar.Header{Typeflag: tar.TypeXGlobalHeader}),
		tarOf(t, file{"caf\xe9", "tea"}),
	)
	testkit.Equal(t, listing(t, Tar, data), "soft (a link to ../a)\nhard (a link to a)\npipe (a device or a pipe)\ncaf\\xe9 (3 bytes)")
	testkit.Fails(t, openError(Tar, data, "hard"), "it is a link to a")
	got, _, err := unpack(Tar, source(data), `caf\xe9`)
	testkit.Must(t, err)
	testkit.Equal(t, string(got.Data), "tea")
}

func TestTarBombIsRefusedByItsHeader(t *testing.T) {
	testkit.Fails(t, listError(Tar, gzipOf(t, "", tarHeader(t, &tar.Header{Name: "bomb", Size: 1 << 30}))), "limit of 512 MiB")
}

func TestTarBombOfFolders(t *testing.T) {
	folders := gzipOf(t, "", bytes.Repeat(tarHeader(t, &tar.Header{Typeflag: tar.TypeDir, Name: "a/"}), 1000))
	testkit.Fails(t, listError(Tar, bytes.Repeat(folders, 200)), "limit of 100000 files")
}

func TestTarBombAfterTheEnd(t *testing.T) {
	stream, err := newTarStream(source(gzipOfZeros(t, 2)))
	testkit.Must(t, err)
	stream.N = 1 << 20
	testkit.Fails(t, stream.finish(), "limit of 512 MiB")
}

func TestDamagedTar(t *testing.T) {
	data := tarOf(t, file{"a", "tea"}, file{"b", "milk"})
	packed := gzipOf(t, "", data)
	packed[len(packed)-8]++ // the checksum
	testkit.Fails(t, openError(Tar, packed, "a"), "damaged", "checksum")
	data[1024]++ // the second name
	testkit.Fails(t, listError(Tar, data), "damaged", "header")
}
