package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

func isShadowRoot(n *html.Node) bool {
	return n.DataAtom == atom.Template && (dom.Has(n, "shadowrootmode") || dom.Has(n, "shadowroot"))
}

// attachShadow shows a declarative shadow root, with its host's children in its
// slots. A child that no slot takes stays where it is.
func attachShadow(root *html.Node) {
	if root.Parent == nil { // it was a slot's default, which has been replaced
		return
	}
	slots := map[string]*html.Node{}
	for _, slot := range slices.Backward(dom.Outermost(root, dom.Is(atom.Slot))) {
		slots[dom.Attr(slot, "name")] = slot
	}
	dom.Rename(root, atom.Span)
	filled := map[*html.Node]bool{}
	for _, child := range slices.Collect(root.Parent.ChildNodes()) {
		slot := slots[dom.Attr(child, "slot")]
		fills := dom.IsElement(child) || dom.HasWords(child) || filled[slot]
		if slot == nil || child == root || !fills {
			continue
		}
		if !filled[slot] {
			dom.Empty(slot)
			filled[slot] = true
		}
		slot.AppendChild(dom.Detach(child))
	}
}

// isSegment picks a part that React streams in hidden, as S:1, for a script to move to B:1 or P:1.
func isSegment(n *html.Node) bool {
	if !strings.Contains(dom.Attr(n, "id"), "S:") {
		return false
	}
	return dom.IsHidden(n) || dom.IsHidden(n.Parent) || n.DataAtom == atom.Tr
}

func placeSegment(segment *html.Node, ids map[string]*html.Node) {
	dom.RemoveAttrs(segment, "hidden")
	id := dom.Attr(segment, "id")
	place := cmp.Or(ids[strings.Replace(id, "S:", "B:", 1)], ids[strings.Replace(id, "S:", "P:", 1)])
	isWaiting := place != nil && place.DataAtom == atom.Template && place.Parent != nil
	if !isWaiting || !canHold(place, segment) {
		return
	}
	removeFallback(place)
	dom.Empty(place)
	dom.Rename(place, atom.Span)
	if segment.DataAtom == atom.Div {
		dom.Rename(segment, atom.Span) // it is only an envelope
		place.AppendChild(dom.Detach(segment))
	} else {
		dom.MoveChildren(place, segment)
	}
}

// maxDepth is the parser's limit on nesting, which moving segments into one another must not undo.
const maxDepth = 512

func canHold(place, segment *html.Node) bool {
	depth := 0
	for ancestor := range place.Ancestors() {
		if depth++; ancestor == segment || depth > maxDepth {
			return false
		}
	}
	return fitsIn(maxDepth-depth, segment)
}

func fitsIn(depth int, n *html.Node) bool {
	for child := range n.ChildNodes() {
		if depth == 0 || !fitsIn(depth-1, child) {
			return false
		}
	}
	return true
}

// removeFallback takes away the "Loading…" that runs from a placeholder to the comment /$.
func removeFallback(place *html.Node) {
	var fallback []*html.Node
	for n := place.NextSibling; n != nil && n.DataAtom != atom.Template; n = n.NextSibling {
		if n.Type != html.CommentNode || !strings.Contains(n.Data, "$") {
			fallback = append(fallback, n)
			continue
		}
		if n.Data == "/$" && place.PrevSibling != nil && place.PrevSibling.Data == "$?" {
			for _, n := range fallback {
				dom.Detach(n)
			}
		}
		return
	}
}

// inlineFrame shows the page that a frame carries in srcdoc.
func inlineFrame(frame *html.Node) {
	source := dom.Attr(frame, "srcdoc")
	if source == "" || dom.Closest(frame, func(n *html.Node) bool { return dom.Has(n, "srcdoc") }) != nil {
		return
	}
	if page, err := html.Parse(strings.NewReader(source)); err == nil && dom.HasText(page, 1) {
		dom.Rename(frame, atom.Div)
		applyStyles(page, survey(page))
		dom.Empty(frame)
		dom.MoveChildren(frame, page)
	}
}
