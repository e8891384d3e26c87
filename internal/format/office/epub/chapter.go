package epub

import (
	"bytes"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	webpage "github.com/fetchmcp/fetchmcp/internal/format/html"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/text"
)

// page parses a part as XHTML.
func (b *book) page(name string) *html.Node {
	const kind = "application/xhtml+xml"
	decoded, _, isText := text.Read(b.Bytes(name), kind, false)
	if !isText {
		b.Damaged(name, errors.New("not text"))
	}
	page, _, err := webpage.Parse(format.Source{Data: []byte(decoded.String), Type: kind})
	if err != nil {
		b.Damaged(name, err)
		return &html.Node{}
	}
	return page
}

// chapter converts a part as a web page, once it has been made to read as part of a book.
func (b *book) chapter(name string, options format.Options) *document.Document {
	page := b.page(name)
	title := detach(page)
	entries := b.contents[name]
	if len(b.contents) == 0 && title != "" {
		entries = []entry{{level: 1, title: title}}
	}
	addHeadings(page, entries)
	var source bytes.Buffer
	if err := html.Render(&source, page); err != nil {
		b.Damaged(name, err)
	}
	d, err := webpage.Format.Document(format.Source{Data: source.Bytes(), Type: "text/html"}, format.Options{Whole: true, Plain: options.Plain})
	if err != nil {
		b.Fail(err)
		return &document.Document{}
	}
	return d
}

// detach removes what ties a page to the book's other files, which have no URL, and returns its title.
func detach(page *html.Node) (title string) {
	marks := map[string]string{} // of notes, by id
	for _, n := range slices.Collect(page.Descendants()) {
		switch {
		case n.DataAtom == atom.Title && n.Parent.DataAtom == atom.Head:
			title = content.OneLine(dom.RawText(n))
			n.Parent.RemoveChild(n)
		case n.DataAtom == atom.Img && isInternal(dom.Attr(n, "src")):
			dom.RemoveAttrs(n, "src")
		case n.DataAtom == atom.A && isInternal(dom.Attr(n, "href")):
			// Without its link, the 1 of a footnote would join the number before it.
			if mark := strings.Trim(dom.RawText(n), "[] \n"); mark != "" && (hasRole(n, "noteref") || !strings.ContainsFunc(mark, notDigit)) {
				marks[fragment(dom.Attr(n, "href"))] = mark
				dom.SetText(n, "["+mark+"]")
			}
			dom.RemoveAttrs(n, "href")
		case hasRole(n, "pagebreak") && holdsOnlyANumber(n):
			dom.SetText(n, " [page "+dom.RawText(n)+"] ")
		case hasRole(n, "footnote") || hasRole(n, "endnote") || hasRole(n, "rearnote"):
			labelNote(n, marks[dom.Attr(n, "id")])
		}
	}
	return title
}

// holdsOnlyANumber tells the mark of a page from an element that wraps its text.
func holdsOnlyANumber(n *html.Node) bool {
	return n.FirstChild != nil && n.FirstChild == n.LastChild && len(dom.RawText(n)) < len("xxxviii ")
}

func notDigit(r rune) bool { return !unicode.IsDigit(r) }

// labelNote starts a note with its mark, unless it has it or a list counts it.
func labelNote(note *html.Node, mark string) {
	for n := range note.Descendants() {
		if words := strings.TrimLeft(n.Data, "[ \t\r\n"); n.Type == html.TextNode && words != "" {
			if mark != "" && note.DataAtom != atom.Li && strings.TrimRight(strings.Fields(words + " .")[0], "].):") != mark {
				n.Data = "[" + mark + "] " + n.Data
			}
			return
		}
	}
}

func isInternal(reference string) bool {
	u, err := url.Parse(strings.TrimSpace(reference))
	return reference != "" && (err != nil || u.Scheme == "")
}

// hasRole reports whether n is marked as a part of a book, in EPUB's way or in ARIA's.
func hasRole(n *html.Node, role string) bool {
	return dom.Attr(n, "role") == "doc-"+role || slices.Contains(strings.Fields(dom.Attr(n, "epub:type")), role)
}
