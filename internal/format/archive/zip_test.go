package archive

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestZipMembersThatCannotBeOpened(t *testing.T) {
	data := writeZip(t, func(w *zip.Writer) {
		link := &zip.FileHeader{Name: "link", Method: zip.Deflate}
		link.SetMode(fs.ModeSymlink)
		addToZip(t, w, link, "../a.txt")
		for _, header := range []*zip.FileHeader{
			{Name: "secret", Flags: 1},
			{Name: "lzma", Method: 14},
			{Name: "bomb", Method: zip.Deflate, UncompressedSize64: 1 << 40},
		} {
			_, err := w.CreateRaw(header)
			testkit.Must(t, err)
		}
	})
	testkit.Has(t, listing(t, Zip, data), "link (a link to ../a.txt)", "secret (encrypted", "bomb (1099511627776 bytes)")
	for name, cause := range map[string]string{"link": "link to ../a.txt", "secret": "password", "lzma": "method 14", "bomb": "limit of 512 MiB"} {
		testkit.Fails(t, openError(Zip, data, name), name+" cannot be opened", cause)
	}
}

func TestZipMemberThatIsNotWhatItDeclares(t *testing.T) {
	changed := bytes.Replace(zipOf(t, file{"a", "Assam"}), []byte("Assam"), []byte("Asxam"), 1)
	testkit.Fails(t, openError(Zip, changed, "a"), "damaged", "checksum")

	larger := writeZip(t, func(w *zip.Writer) {
		member, err := w.CreateRaw(&zip.FileHeader{Name: "a", CompressedSize64: 5, UncompressedSize64: 2})
		testkit.Must(t, err)
		_, err = member.Write([]byte("Assam"))
		testkit.Must(t, err)
	})
	testkit.Fails(t, openError(Zip, larger, "a"), "damaged")
}

func TestZipNamesFromWindows(t *testing.T) {
	testkit.Equal(t, listing(t, Zip, zipOf(t, file{`menu\`, ""}, file{"menu\\caf\x82.txt", "tea"})), "menu/café.txt (3 bytes)")
}

func TestZipUnicodePath(t *testing.T) {
	const local = "\xb2\xe8.txt"
	for checked, want := range map[string]string{local: "茶.txt (0 bytes)", "renamed": "▓Φ.txt (0 bytes)"} {
		extra := []byte("\xfe\xca\x01\x00x" + "up\x0c\x00\x01")
		extra = append(binary.LittleEndian.AppendUint32(extra, crc32.ChecksumIEEE([]byte(checked))), "茶.txt"...)
		data := writeZip(t, func(w *zip.Writer) { addToZip(t, w, &zip.FileHeader{Name: local, NonUTF8: true, Extra: extra}, "") })
		testkit.Equal(t, listing(t, Zip, data), want)
	}
}

func TestZipWithBytesAroundIt(t *testing.T) {
	data := zipOf(t, file{"a", "tea"})
	testkit.Equal(t, listing(t, Zip, append([]byte("MZ\x00"), data...)), "a (3 bytes)")
	testkit.Equal(t, listing(t, Zip, append(data, "\r\n"...)), "a (3 bytes)")
}
