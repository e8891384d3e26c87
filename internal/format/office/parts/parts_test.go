package parts_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/office/officetest"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

type files = officetest.Files

func texts(n *parts.Node) (all []string) {
	for t := range n.All("t") {
		all = append(all, t.Text())
	}
	return all
}

func TestEncodings(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?><t>thé</t>`)
	testkit.Must(t, err)
	for _, xml := range []string{
		"\ufeff<t>thé</t>", wide, "<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<t>th\xe9</t>", "<t>th&eacute;</t>", "<t>t<![CDATA[h]]>é</t>",
	} {
		testkit.Equal(t, officetest.Tree(t, xml).Text(), "thé")
	}
}

func TestAnIDIsNotARelation(t *testing.T) {
	n := officetest.Tree(t, `<p:sldId xmlns:p="p" xmlns:x="http://purl.oclc.org/ooxml/officeDocument/relationships" x:id="rId2" id="256"/>`)
	testkit.Equal(t, []string{n.Name, n.Attr("id"), n.Ref("id")}, []string{"sldId", "256", "rId2"})
}

func TestOneOfTheAlternativesIsRead(t *testing.T) {
	root := officetest.Tree(t, `<p>
		<AlternateContent><Choice><t>new</t></Choice><Fallback><t>old</t></Fallback></AlternateContent>
		<AlternateContent><Choice><ink/></Choice><Fallback><t>only old</t></Fallback></AlternateContent>
		<AlternateContent/></p>`)
	testkit.Equal(t, texts(root), []string{"new", "only old"})
}

func TestStreamKeepsOnlyTheRest(t *testing.T) {
	archive := files{"a": "<a><rows><t>1</t><t>2</t></rows><t>3</t></a>"}.Open(t)
	var visited []string
	root := archive.Stream("a", "rows", func(n *parts.Node) { visited = append(visited, n.Text()) })
	testkit.Must(t, archive.Err())
	testkit.Equal(t, visited, []string{"1", "2"})
	testkit.Equal(t, texts(root), []string{"3"})
}

func TestRelations(t *testing.T) {
	archive := files{
		"a/_rels/main.xml.rels": officetest.Relations("1 notes ../b/Notes.xml", "2 image /c/x%20y.png", "3 hyperlink https://example.test/"),
		`B\notes.xml`:           "<notes/>", "c/x y.png": "", "a/styles.xml": "<styles/>",
	}.Open(t)
	part := archive.Part("a/main.xml")
	testkit.Equal(t, part.Related("notes").Name, "notes")
	testkit.Equal(t, []string{part.Target("2"), part.Link("3"), part.Target("3"), part.OfKind("styles"), part.OfKind("theme")},
		[]string{"c/x y.png", "https://example.test/", "", "a/styles.xml", ""})
	testkit.Must(t, archive.Err())
}

func TestRefusals(t *testing.T) {
	part := func(xml string) []byte { return files{"a": xml}.Zip(t) }
	// edited changes a byte of the part's entry in the zip directory.
	edited := func(offset int) []byte {
		data := part("<a/>")
		data[bytes.LastIndex(data, []byte("PK\x01\x02"))+offset] ^= 1
		return data
	}
	const flags, checksum = 8, 16
	for cause, data := range map[string][]byte{
		"cut short":                    part("<a/>")[:40],
		"part a: missing":              files{"b": ""}.Zip(t),
		"no XML":                       part(""),
		"unexpected EOF":               part("<a><b>"),
		"checksum":                     edited(checksum),
		"password":                     edited(flags),
		"entity &x;":                   part(`<!DOCTYPE a [<!ENTITY x SYSTEM "other.xml">]><a>&x;</a>`),
		"deeper than the limit of 256": part(strings.Repeat("<a>", 257)),
	} {
		archive := parts.Open(format.Source{Data: data})
		archive.Tree("a")
		testkit.Fails(t, archive.Err(), cause)
	}
}

func TestEachReadingCountsAsUnpacked(t *testing.T) {
	archive := files{"a": strings.Repeat(" ", 12<<20)}.Open(t)
	sizes := []int{len(archive.Bytes("a")), len(archive.Bytes("a")), len(archive.Bytes("a"))}
	testkit.Equal(t, sizes, []int{12 << 20, 12 << 20, 0})
	testkit.Fails(t, archive.Err(), "limit of 32 MiB")
}

func FuzzStream(f *testing.F) {
	f.Add(`<a><rows><t k="v">1</t><AlternateContent><Choice><t>2</t></Choice></AlternateContent></rows></a>`)
	f.Fuzz(func(t *testing.T, xml string) {
		data := files{"a": xml}.Zip(t)
		whole, streamed := parts.Open(format.Source{Data: data}), parts.Open(format.Source{Data: data})
		root := whole.Tree("a")
		streamed.Stream("a", "rows", func(*parts.Node) {})
		if failed := []bool{whole.Err() != nil, streamed.Err() != nil, root == nil}; len(slices.Compact(failed)) > 1 {
			t.Errorf("as a tree: %v, %v; as a stream: %v", root, whole.Err(), streamed.Err())
		}
	})
}
