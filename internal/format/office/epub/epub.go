// Package epub turns a book into Markdown, with a section for each chapter.
package epub

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// container is the part that says where a book's list of files is.
const container = "META-INF/container.xml"

// Is reports whether a zip file is a book. Other formats use the same container.
func Is(archive *parts.Archive) bool {
	if !archive.Has(container) {
		return false
	}
	list := archive.Tree(container).Find("rootfile")
	return list.Attr("media-type") == "application/oebps-package+xml" || strings.HasSuffix(list.Attr("full-path"), ".opf")
}

// A book is a file's chapters and its table of contents.
type book struct {
	*parts.Archive
	// list is the name of the part that lists the others, and root is its XML.
	list  string
	root  *parts.Node
	items map[string]*parts.Node
	// contents has the entries that lead to each part.
	contents map[string][]entry
}

// Document converts a book, in the order of its spine.
func Document(src format.Source, options format.Options) (*document.Document, error) {
	b := open(src)
	var out binding
	out.add(&document.Document{Text: b.titlePage()})
	var unread []string
	read := map[string]bool{}
	for reference := range b.root.Child("spine").All("itemref") {
		item := b.items[reference.Attr("idref")]
		name := b.partOf(item)
		switch kind := item.Attr("media-type"); {
		case !b.Has(name) || strings.HasPrefix(kind, "image/") && kind != "image/svg+xml":
			unread = append(unread, cmp.Or(name, reference.Attr("idref")))
		case read[name]: // some spines list a file again for each of its sections
		case out.text.Len() > markdown.MaxOutput:
			b.Fail(markdown.ErrTooLarge())
		default:
			read[name] = true
			out.add(b.chapter(name, options))
		}
		if b.Err() != nil {
			break
		}
	}
	if err := b.Err(); err != nil {
		return nil, err
	}
	d := out.document()
	if len(unread) > 0 {
		d.Notes = []string{fmt.Sprintf("These parts of the book are missing or are pictures: %s.", content.Abridge(strings.Join(unread, ", "), 200))}
	}
	return d, nil
}

// open reads what a book says of itself. A failure is left in its archive.
func open(src format.Source) *book {
	b := &book{Archive: parts.Open(src), items: map[string]*parts.Node{}, contents: map[string][]entry{}}
	b.list = b.Resolve("", b.Tree(container).Find("rootfile").Attr("full-path"))
	b.root = b.Tree(b.list)
	for item := range b.root.Child("manifest").All("item") {
		b.items[item.Attr("id")] = item
	}
	if b.isLocked() {
		b.Fail(errors.New("it is protected by DRM"))
	}
	b.readContents()
	return b
}

// partOf returns the name of an item of the manifest, or "" for none.
func (b *book) partOf(item *parts.Node) string {
	if item.Attr("href") == "" {
		return ""
	}
	return b.Resolve(b.list, item.Attr("href"))
}

// isLocked reports whether a chapter is encrypted. Free books encrypt their fonts in the same way.
func (b *book) isLocked() bool {
	const list = "META-INF/encryption.xml"
	if !b.Has(list) {
		return false
	}
	encrypted := map[string]bool{}
	for reference := range b.Tree(list).All("CipherReference") {
		encrypted[b.Resolve("", reference.Attr("URI"))] = true
	}
	return slices.ContainsFunc(b.root.Child("spine").Children(), func(reference *parts.Node) bool {
		return encrypted[b.partOf(b.items[reference.Attr("idref")])]
	})
}

func (b *book) titlePage() string {
	var lines []string
	for _, fact := range [][2]string{{"title", "Title"}, {"creator", "Author"}, {"publisher", "Publisher"}, {"description", "Description"}} {
		for n := range b.root.Child("metadata").All(fact[0]) {
			if text := content.OneLine(n.Text()); text != "" {
				lines = append(lines, fact[1]+": "+text)
			}
		}
	}
	return strings.Join(lines, "\n")
}
