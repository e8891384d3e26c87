package xml

import (
	"encoding/xml"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// A node is an element, an attribute or the document.
type node struct {
	*place
	// text comes before the first child element, and tail after the node's end.
	text, tail string
	// children start with the attributes.
	children []*node
}

// A place is what the nodes with one path from the root share.
type place struct {
	// name has the prefix that the document wrote, and @ before it for an attribute.
	name string
	// rank orders the places under one parent as they first appear.
	rank  int
	below map[string]*place
	// repeats says that some parent has several nodes here, and parent is the last to have one.
	repeats bool
	parent  *node
}

// add gives n a last child, and reports whether that parts it from others of its name.
func (n *node) add(name string) (child *node, parted bool) {
	p := n.below[name]
	if p == nil {
		if n.below == nil {
			n.below = map[string]*place{}
		}
		p = &place{name: name, rank: len(n.below)}
		n.below[name] = p
	}
	if p.parent == n {
		p.repeats, parted = true, n.children[len(n.children)-1].place != p
	}
	p.parent, child = n, &node{place: p}
	n.children = append(n.children, child)
	return child, parted
}

func spell(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

func (p *place) isAttribute() bool { return strings.HasPrefix(p.name, "@") }

// local returns an element's name without its prefix, and nothing for an attribute.
func (p *place) local() string {
	if p.isAttribute() {
		return ""
	}
	return p.name[strings.IndexByte(p.name, ':')+1:]
}

// first returns the first child that has a name, or else an empty node.
func (n *node) first(name string) *node {
	for _, child := range n.children {
		if child.name == name {
			return child
		}
	}
	return &node{place: &place{}}
}

// words returns all the text inside n, in order and on one line.
func (n *node) words() string {
	var text strings.Builder
	n.writeText(&text)
	return content.OneLine(text.String())
}

func (n *node) writeText(text *strings.Builder) {
	text.WriteString(n.text)
	for _, child := range n.children {
		if !child.isAttribute() {
			child.writeText(text)
			text.WriteString(child.tail)
		}
	}
}
