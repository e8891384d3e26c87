package openapi

import (
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// indexFrom is the number of members from which a map beats a scan.
const indexFrom = 16

// A node is a JSON value whose members are split off only when asked for. Most
// of a large document describes responses, and is seldom looked at.
// Methods accept a nil node, which stands for a missing value.
type node struct {
	jsonx.Tree
	key  string // its name, or its index in an array
	file *file

	children []*node
	index    map[string]*node
	schema   *schema // set when the node is compiled as one
}

func (n *node) isObject() bool { return n != nil && strings.HasPrefix(n.Raw, "{") }
func (n *node) isArray() bool  { return n != nil && strings.HasPrefix(n.Raw, "[") }

// members returns an object's or an array's values, in order.
func (n *node) members() []*node {
	if !n.isObject() && !n.isArray() {
		return nil
	}
	if n.children == nil {
		n.children = make([]*node, 0, 4)
		for key, value := range n.Members() {
			n.children = append(n.children, &node{Tree: value, key: key, file: n.file})
		}
		if len(n.children) >= indexFrom {
			n.index = make(map[string]*node, len(n.children))
			for _, child := range n.children {
				n.index[child.key] = child
			}
		}
	}
	return n.children
}

// unsplit returns a copy of n whose members take no memory until they are asked for.
func (n *node) unsplit() *node { return &node{Tree: n.Tree, key: n.key, file: n.file} }

// get returns the member called key, or nil if it is missing or null.
func (n *node) get(key string) *node {
	var found *node
	if members := n.members(); len(members) >= indexFrom {
		found = n.index[key]
	} else {
		for _, member := range members {
			if member.key == key {
				found = member
			}
		}
	}
	if found == nil || found.Raw == "null" {
		return nil
	}
	return found
}

// scalar returns a string's content, or a number or boolean as written.
func (n *node) scalar() string {
	if n == nil || n.isObject() || n.isArray() {
		return ""
	}
	return n.Text()
}

func (n *node) text(key string) string { return n.get(key).scalar() }
func (n *node) flag(key string) bool   { return n.text(key) == "true" }

// texts returns the scalars in the member called key, which may be one or a list.
func (n *node) texts(key string) []string {
	member := n.get(key)
	if text := member.scalar(); text != "" {
		return []string{text}
	}
	var texts []string
	for _, item := range member.members() {
		texts = append(texts, item.scalar())
	}
	return texts
}

var pointerEscapes = &lazy.Replacer{Pairs: []string{"~1", "/", "~0", "~"}}

// at follows a JSON pointer, as it is written in a URL's fragment.
func (n *node) at(pointer string) *node {
	if pointer == "" || pointer == "/" {
		return n
	}
	for token := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		n = n.get(pointerEscapes.Replace(unescaped(token)))
	}
	return n
}
