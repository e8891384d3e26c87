// Package officetest makes the small files that the tests of Office formats read.
package officetest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// Files are the parts of a zip file, by name.
type Files map[string]string

// With returns f with more parts, which replace those of the same name.
func (f Files) With(more Files) Files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// Zip packs the parts.
func (f Files) Zip(t testing.TB) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		header := &zip.FileHeader{Name: name}
		if len(f[name]) > 1<<16 { // a compressor takes longer to start than a fuzz case to run
			header.Method = zip.Deflate
		}
		w, err := archive.CreateHeader(header)
		testkit.Must(t, err)
		_, err = io.WriteString(w, f[name])
		testkit.Must(t, err)
	}
	testkit.Must(t, archive.Close())
	return out.Bytes()
}

// Open packs the parts, and opens them again.
func (f Files) Open(t testing.TB) *parts.Archive {
	t.Helper()
	return parts.Open(format.Source{Data: f.Zip(t)})
}

// Try converts the parts, and checks what must hold for any document.
func (f Files) Try(t testing.TB, convert format.Conversion, options format.Options) (*document.Document, error) {
	t.Helper()
	d, err := convert(format.Source{Data: f.Zip(t)}, options)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(d.Text) {
		t.Errorf("the text is not UTF-8: %q", d.Text)
	}
	for _, s := range slices.AppendSeq(slices.Concat(d.Headings, d.Terms), maps.Values(d.Anchors)) {
		if s.Start < 0 || s.End < s.Start || len(d.Text) < s.End {
			t.Errorf("section %+v lies outside a text of %d bytes", s, len(d.Text))
		}
	}
	return d, nil
}

// Read is [Files.Try] for a conversion that must succeed, with no options.
func (f Files) Read(t testing.TB, convert format.Conversion) *document.Document {
	t.Helper()
	d, err := f.Try(t, convert, format.Options{})
	testkit.Must(t, err)
	return d
}

// Relations returns a list of relations, each given as "id kind target". A target with a scheme is external.
func Relations(relations ...string) string {
	var out strings.Builder
	for _, relation := range relations {
		fields, mode := strings.Fields(relation), "Internal"
		if strings.Contains(fields[2], ":") {
			mode = "External"
		}
		fmt.Fprintf(&out, `<Relationship Id=%q Type="relationships/%s" Target=%q TargetMode=%q/>`, fields[0], fields[1], fields[2], mode)
	}
	return "<Relationships>" + out.String() + "</Relationships>"
}

// Tree parses some XML.
func Tree(t testing.TB, xml string) *parts.Node {
	t.Helper()
	archive := Files{"part": xml}.Open(t)
	root := archive.Tree("part")
	testkit.Must(t, archive.Err())
	return root
}

// Section returns the text of a section that d must have.
func Section(t testing.TB, d *document.Document, name string) string {
	t.Helper()
	s, ok := d.Section(name)
	if !ok {
		t.Fatalf("no section %q in:\n%s", name, d.Text)
	}
	return strings.TrimSpace(d.Text[s.Start:s.End])
}

// Noted checks that d's notes have some words, or that it has no notes if words is empty.
func Noted(t testing.TB, d *document.Document, words string) {
	t.Helper()
	if words == "" {
		testkit.Equal(t, d.Notes, nil)
	}
	testkit.Has(t, strings.Join(d.Notes, "\n"), words)
}

// Fuzz changes one part of f at a time, since changes to the zip file would
// seldom get past its checksums.
func (f Files) Fuzz(fuzzer *testing.F, check func(*testing.T, Files)) {
	names := slices.Sorted(maps.Keys(f))
	for at, name := range names {
		fuzzer.Add(uint(at), f[name])
	}
	fuzzer.Fuzz(func(t *testing.T, at uint, text string) {
		check(t, f.With(Files{names[at%uint(len(names))]: text}))
	})
}
