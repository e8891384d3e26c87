package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

type file struct{ path, text string }

// kinds are the archives that have members, each with a way to write one.
var kinds = []struct {
	name   string
	format *format.Format
	pack   func(testkit.T, ...file) []byte
}{
	{"zip", Zip, zipOf},
	{"tar", Tar, tarOf},
	{"tar.gz", Tar, func(t testkit.T, files ...file) []byte { return gzipOf(t, "", tarOf(t, files...)) }},
}

func writeZip(t testkit.T, fill func(*zip.Writer)) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	fill(w)
	testkit.Must(t, w.Close())
	return out.Bytes()
}

func addToZip(t testkit.T, w *zip.Writer, header *zip.FileHeader, text string) {
	member, err := w.CreateHeader(header)
	testkit.Must(t, err)
	_, err = io.WriteString(member, text)
	testkit.Must(t, err)
}

// zipOf stores its files, so that a test can find and change their bytes.
func zipOf(t testkit.T, files ...file) []byte {
	return writeZip(t, func(w *zip.Writer) {
		for _, f := range files {
			addToZip(t, w, &zip.FileHeader{Name: f.path}, f.text)
		}
	})
}

func tarOf(t testkit.T, files ...file) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, f := range files {
		testkit.Must(t, w.WriteHeader(&tar.Header{Name: f.path, Size: int64(len(f.text))}))
		_, err := io.WriteString(w, f.text)
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	return out.Bytes()
}

// tarHeader returns the start of a tar: one header, with no content after it.
func tarHeader(t testkit.T, header *tar.Header) []byte {
	var out bytes.Buffer
	testkit.Must(t, tar.NewWriter(&out).WriteHeader(header))
	return out.Bytes()
}

func gzipOf(t testkit.T, name string, data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Name = name
	_, err := w.Write(data)
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	return out.Bytes()
}

func xzOf(t testkit.T, data []byte) []byte {
	var out bytes.Buffer
	w, err := xz.WriterConfig{DictCap: 4096}.NewWriter(&out)
	testkit.Must(t, err)
	_, err = w.Write(data)
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	return out.Bytes()
}

func zstdOf(t testkit.T, data []byte) []byte {
	w, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	testkit.Must(t, err)
	return w.EncodeAll(data, nil)
}

// gzipOfZeros unpacks to so many mebibytes, and costs the compression of one.
func gzipOfZeros(t testkit.T, mebibytes int) []byte {
	return bytes.Repeat(gzipOf(t, "", make([]byte, 1<<20)), mebibytes)
}

func source(data []byte) format.Source {
	return format.Source{File: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), URL: "https://example.test/a?key=1"}
}

func listing(t testkit.T, f *format.Format, data []byte) string {
	t.Helper()
	doc, err := f.Document(source(data), format.Options{})
	testkit.Must(t, err)
	return doc.Text
}

func listError(f *format.Format, data []byte) error {
	_, err := f.Document(source(data), format.Options{})
	return err
}

// unpack reads a member to its end, where its checksum is verified.
func unpack(f *format.Format, src format.Source, name string) (_ format.Source, rest string, _ error) {
	m, err := f.Unpack(src, name)
	if err != nil {
		return format.Source{}, "", err
	}
	data, err := io.ReadAll(io.LimitReader(m.Content, format.MaxWhole))
	return format.Source{Data: data, URL: m.URL}, m.Rest, err
}

func openError(f *format.Format, data []byte, name string) error {
	_, _, err := unpack(f, source(data), name)
	return err
}
