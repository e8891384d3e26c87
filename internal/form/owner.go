package form

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// pointerAttribute stands for the HTML parser's form element pointer. A control
// belongs to the form whose tags it was written between, even where a div or a
// table has closed that form's element, and the tree does not show this.
const pointerAttribute = "data-form-pointer"

// withPointers marks each form and control of a page with the number of the form
// that is open where it is written, or with 0.
func withPointers(source []byte) []byte {
	var marked bytes.Buffer
	var forms, open, templates int
	tokens := html.NewTokenizer(bytes.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		start := marked.Len()
		marked.Write(tokens.Raw())
		name, _ := tokens.TagName()
		tag := atom.Lookup(name)
		switch closes := kind == html.EndTagToken; {
		case tag == atom.Template && closes:
			templates = max(templates-1, 0)
		case tag == atom.Template:
			templates++
		case tag == atom.Form && closes && templates == 0:
			open = 0
		case tag == atom.Form && open == 0 && templates == 0:
			forms++
			open = forms
		case tag == atom.Noscript, kind == html.SelfClosingTagToken && tag != atom.Textarea:
			tokens.NextIsNotRawText() // no script runs, and SVG may close a title or a style so
		}
		if kind != html.EndTagToken && (tag == atom.Form || isControl(tag)) {
			nameEnd := start + len("<") + len(name)
			rest := bytes.Clone(marked.Bytes()[nameEnd:])
			marked.Truncate(nameEnd)
			fmt.Fprintf(&marked, ` %s="%d"%s`, pointerAttribute, open, rest)
		}
	}
	return marked.Bytes()
}

func pointerOf(n *html.Node) int {
	pointer, _ := strconv.Atoi(dom.Attr(n, pointerAttribute))
	return pointer
}

// formsOf finds the forms of a page that [withPointers] marked, and gives each its controls.
func formsOf(page *html.Node) []*form {
	var forms []*form
	var controls []*control
	byNode, byPointer := map[*html.Node]*form{}, map[int]*form{}
	byID, labels := map[string]*html.Node{}, map[string]string{}
	for n := range page.Descendants() {
		id := dom.Attr(n, "id")
		matters := id != "" || dom.Is(atom.Form, atom.Label)(n) || isControl(n.DataAtom)
		if !matters || n.Namespace != "" || ancestor(n, atom.Template) != nil {
			continue
		}
		if id != "" && byID[id] == nil {
			byID[id] = n
		}
		switch c := controlOf(n); {
		case n.DataAtom == atom.Form:
			f := &form{node: n}
			forms, byNode[n], byPointer[pointerOf(n)] = append(forms, f), f, f
		case n.DataAtom == atom.Label && dom.Has(n, "for"):
			labels[dom.Attr(n, "for")] = words(n)
		case c != nil:
			controls = append(controls, c)
		}
	}
	delete(byPointer, 0)
	for _, c := range controls {
		owner := cmp.Or(byPointer[pointerOf(c.node)], byNode[ancestor(c.node, atom.Form)])
		if dom.Has(c.node, "form") {
			owner = byNode[byID[dom.Attr(c.node, "form")]]
		}
		if owner != nil {
			c.takeLabel(labels)
			owner.add(c)
		}
	}
	return forms
}
