package archive

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestRecognition(t *testing.T) {
	one := file{"a.txt", "tea"}
	for name, test := range map[string]struct {
		src  format.Source
		want string
	}{
		"zip":                    {source(zipOf(t, one)), "zip"},
		"empty zip":              {source(zipOf(t)), "zip"},
		"zip after a program":    {format.Source{Data: append([]byte("MZ\x00"), zipOf(t, one)...), URL: "/a.ZIP"}, "zip"},
		"tar":                    {source(tarOf(t, one)), "tar"},
		"tar with a long name":   {source(tarOf(t, file{strings.Repeat("é", 200), ""})), "tar"},
		"gzipped tar":            {source(gzipOf(t, "", tarOf(t, one))), "tar"},
		"gzip declared as a zip": {format.Source{Data: gzipOf(t, "", []byte("tea")), Type: "application/zip"}, "gzip"},
		"login page for a zip":   {format.Source{Data: []byte("<html>Sign in"), URL: "/a.zip"}, ""},
		"text with tar's magic":  {source([]byte(strings.Repeat(" ", 256) + "mustard" + strings.Repeat(" ", 300))), ""},
		"text like bzip2":        {source([]byte("BZh9 is a magic number")), ""},
		"xz declared as a zip":   {format.Source{Data: xzOf(t, []byte("tea")), Type: "application/zip"}, "xz"},
		"tar in zstd":            {source(zstdOf(t, tarOf(t, one))), "tar"},
		"zeros":                  {source(make([]byte, 2048)), ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			for _, f := range []*format.Format{Zip, Tar, Gzip, XZ, Bzip2, Zstd} {
				if got == "" && f.Is(test.src) {
					got = f.Name
				}
			}
			testkit.Equal(t, got, test.want)
		})
	}
}

func TestListing(t *testing.T) {
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			data := kind.pack(t, file{"./", ""}, file{"./logs/", ""}, file{"./logs/a.txt", "tea"}, file{".env", ""}, file{"two\nlines", "x"})
			doc, err := kind.format.Document(source(data), format.Options{})
			testkit.Must(t, err)
			testkit.Equal(t, doc.Text, "logs/a.txt (3 bytes)\n.env (0 bytes)\ntwo\\nlines (1 bytes)")
			testkit.Has(t, strings.Join(doc.Notes, " "), "3 files", "find sees only this list")
			outline, err := kind.format.Outline(source(data), format.Options{})
			testkit.Must(t, err)
			testkit.Equal(t, outline.Text, doc.Text)
		})
	}
	testkit.Equal(t, listing(t, Zip, zipOf(t)), "The archive has no files.")
}

func TestPicking(t *testing.T) {
	files := []file{
		{"a.txt", "top"}, {"logs/a.txt", "log"}, {"v1/docs/b.pdf", "manual"}, {"v1/x/c", "one"}, {"v1/y/c", "two"},
		{"C#/job #2.txt", "sharp"}, {"again", "old"}, {"again", "new"},
	}
	for _, kind := range kinds {
		data := kind.pack(t, files...)
		for name, want := range map[string][3]string{
			"a.txt":              {"top", "", "a.txt"},
			"./logs/a.txt":       {"log", "", "logs/a.txt"},
			"/logs/a.txt":        {"log", "", "logs/a.txt"},
			"b.pdf#page=7":       {"manual", "page=7", "v1/docs/b.pdf"},
			"docs/b.pdf#in#ner":  {"manual", "in#ner", "v1/docs/b.pdf"},
			"C#/job #2.txt#Step": {"sharp", "Step", "C%23/job%20%232.txt"},
			"again":              {"new", "", "again"},
		} {
			t.Run(kind.name+" "+name, func(t *testing.T) {
				got, rest, err := unpack(kind.format, source(data), name)
				testkit.Must(t, err)
				testkit.Equal(t, got, format.Source{Data: []byte(want[0]), URL: "https://example.test/a/" + want[2]})
				testkit.Equal(t, rest, want[1])
			})
		}
		testkit.Fails(t, openError(kind.format, data, "c"), "several", "\nv1/x/c\nv1/y/c")
		testkit.Fails(t, openError(kind.format, data, "V1/x/"), "no file", "close:\nv1/x/c")
		testkit.Fails(t, openError(kind.format, data, "nope#a"), `no file "nope#a"`, "\nlogs/a.txt")
	}
}

func TestAMissingFileListsOnlyTheFirst(t *testing.T) {
	var files []file
	for i := range maxSuggested + 5 {
		files = append(files, file{path: fmt.Sprint("f", i)})
	}
	testkit.Fails(t, openError(Zip, zipOf(t, files...), "g"), "f19\n… and 5 more")
}

func TestLimitsOfAnIndex(t *testing.T) {
	full := index{members: make([]member, maxMembers-1)}
	testkit.Must(t, full.add(member{}))
	testkit.Fails(t, full.add(member{}), "limit of 100000 files")
	testkit.Fails(t, new(index).add(member{path: strings.Repeat("a", maxNames+1)}), "limit of 16 MiB")
}

func TestACutArchiveNeverPassesForWhole(t *testing.T) {
	inner := string(zipOf(t, file{"inner.txt", "leaf"}))
	for _, kind := range kinds {
		data := kind.pack(t, file{"a.txt", "tea"}, file{"inner.zip", inner}, file{"zeros", string(make([]byte, 1024))})
		for size := 4; size < len(data); size++ {
			testkit.Fails(t, listError(kind.format, data[:size]), "cut short")
			testkit.Fails(t, openError(kind.format, data[:size], "a.txt"), "cut short")
		}
	}
}

func TestEveryListedPathOpens(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		paths := rapid.SliceOfNDistinct(rapid.StringMatching(`([ab#é]{1,2}/){0,2}[ab#% ]{1,3}\n?`), 1, 5, rapid.ID).Draw(t, "paths")
		kind := rapid.SampledFrom(kinds[:2]).Draw(t, "kind")
		var files []file
		for i, path := range paths {
			files = append(files, file{path, fmt.Sprint(i)})
		}
		data := kind.pack(t, files...)
		for i, line := range strings.Split(listing(t, kind.format, data), "\n") {
			got, rest, err := unpack(kind.format, source(data), strings.TrimSuffix(line, " (1 bytes)"))
			testkit.Must(t, err)
			testkit.Equal(t, [2]string{string(got.Data), rest}, [2]string{files[i].text, ""})
		}
	})
}

// A counter counts the bytes that are read from a file.
type counter struct {
	io.ReaderAt
	read int
}

func (c *counter) ReadAt(p []byte, offset int64) (int, error) {
	c.read += len(p)
	return c.ReaderAt.ReadAt(p, offset)
}

func TestOnlyWhatIsNeededIsRead(t *testing.T) {
	for i, kind := range kinds[:2] {
		data := kind.pack(t, file{"large", strings.Repeat("a", 4<<20)}, file{"small", "tea"})
		counted := &counter{ReaderAt: bytes.NewReader(data)}
		src := format.Source{File: io.NewSectionReader(counted, 0, int64(len(data))), ID: uint64(i + 1)}
		for _, most := range []int{128 << 10, 2 << 10} { // the second time, the index is known
			counted.read = 0
			got, _, err := unpack(kind.format, src, "small")
			testkit.Must(t, err)
			testkit.Equal(t, string(got.Data), "tea")
			if counted.read > most {
				t.Errorf("%d bytes of a %s were read, and not at most %d", counted.read, kind.name, most)
			}
		}
	}
}

func TestWhoseFaultItIs(t *testing.T) {
	data := zipOf(t, file{"a", "Assam"})
	for want, err := range map[fault.Kind]error{
		fault.Argument: openError(Zip, data, "b"),
		fault.Part:     openError(Zip, bytes.Replace(data, []byte("Assam"), []byte("Asxam"), 1), "a"),
		fault.Unknown:  openError(Zip, data[:40], "a"),
		fault.Limit:    listError(Tar, tarHeader(t, &tar.Header{Name: "bomb", Size: 1 << 30})),
	} {
		testkit.Fails(t, err)
		testkit.Equal(t, fault.Of(err), want)
	}
}

func FuzzArchive(f *testing.F) {
	for _, kind := range kinds {
		f.Add(kind.pack(f, file{"logs/a.txt", "tea"}), "a.txt#b")
	}
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		for _, kind := range []*format.Format{Zip, Tar, Gzip, XZ, Bzip2, Zstd} {
			if !kind.Is(source(data)) {
				continue
			}
			_, _, err := unpack(kind, source(data), name)
			if err == nil && kind.Document != nil {
				testkit.Must(t, listError(kind, data))
			}
		}
	})
}
