package parts

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/text"
)

const (
	// maxDepth bounds the recursion of whatever walks a tree.
	maxDepth = 256
	// maxNodes is the most elements of one part that are in memory at once.
	maxNodes = 2_000_000
)

// Tree returns the root element of a part.
func (a *Archive) Tree(name string) *Node { return a.Stream(name, "", nil) }

// Stream is [Archive.Tree] for a large part: each child of the element called
// parent goes to visit as soon as it is read, and is left out of the tree.
func (a *Archive) Stream(name, parent string, visit func(*Node)) *Node {
	b := builder{archive: a, parent: parent, visit: visit}
	var root *Node
	a.read(name, func(r io.Reader) error {
		b.decoder = newDecoder(r)
		start, err := rootElement(b.decoder)
		if err != nil {
			return err
		}
		if root, err = b.element(start, 1); err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, r) // the checksum is compared at the end
		return err
	})
	return root
}

// RootName returns the name of a part's root element, and reads no further.
func (a *Archive) RootName(name string) string {
	var root xml.StartElement
	a.read(name, func(r io.Reader) (err error) {
		root, err = rootElement(newDecoder(r))
		return err
	})
	return root.Name.Local
}

func newDecoder(r io.Reader) *xml.Decoder {
	d := xml.NewDecoder(text.NewXMLReader(r))
	d.Entity = xml.HTMLEntity
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return d
}

func rootElement(d *xml.Decoder) (xml.StartElement, error) {
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			err = errors.New("no XML")
		}
		if start, ok := token.(xml.StartElement); ok || err != nil {
			return start, err
		}
	}
}

// A builder makes the tree of one part.
type builder struct {
	archive *Archive
	decoder *xml.Decoder
	parent  string
	visit   func(*Node)
	nodes   int
	text    []byte // since the last start tag
}

func (b *builder) element(start xml.StartElement, depth int) (*Node, error) {
	b.nodes++
	switch {
	case depth > maxDepth:
		b.archive.Fail(fault.Limit.Errorf("its XML is nested deeper than the limit of %d", maxDepth))
	case b.nodes > maxNodes:
		b.archive.Fail(fault.Limit.Errorf("one of its tables or parts is over the limit of %d XML elements", maxNodes))
	}
	n, leaf := &Node{Name: start.Name.Local, attrs: start.Attr}, true
	b.text = b.text[:0]
	for b.archive.err == nil {
		token, err := b.decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			leaf, err = false, b.child(n, token, depth+1)
		case xml.CharData:
			b.text = append(b.text, token...)
		case xml.EndElement:
			if leaf {
				n.text = string(b.text)
			}
			return n, nil
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, b.archive.err
}

func (b *builder) child(parent *Node, start xml.StartElement, depth int) error {
	before := b.nodes
	child, err := b.element(start, depth)
	if err != nil {
		return err
	}
	children := []*Node{child}
	if child.Name == "AlternateContent" {
		children = chosen(child).Children()
	}
	if parent.Name != b.parent {
		parent.children = append(parent.children, children...)
		return nil
	}
	for _, child := range children {
		b.visit(child)
	}
	b.nodes = before
	return nil
}

// chosen picks one of the forms in which a file repeats something for old and
// new programs: the first that has text, or else the first.
func chosen(alternatives *Node) *Node {
	forms := alternatives.children
	if len(forms) == 0 {
		return nil
	}
	return forms[max(slices.IndexFunc(forms, func(form *Node) bool { return form.Find("t") != nil }), 0)]
}
