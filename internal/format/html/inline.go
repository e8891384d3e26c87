package html

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func (c *converter) emphasis(sign string, inside func()) {
	if c.InTitle() {
		inside()
		return
	}
	c.Marked(markdown.Mark{Open: sign, Close: sign}, inside)
}

// spaced keeps what write writes from touching its neighbours.
func (c *converter) spaced(write func()) {
	c.Space()
	write()
	c.Space()
}

func (c *converter) link(n *html.Node, inside func()) {
	href := dom.Attr(n, "href")
	// A heading that links into its own page is a permalink.
	if c.textOnly || c.InTitle() && strings.HasPrefix(href, "#") {
		if before := n.PrevSibling; before != nil && before.DataAtom == atom.A && dom.HasText(before, 1) {
			c.Space()
		}
		inside()
		return
	}
	if target := c.absolute(href); target != "" {
		c.Marked(markdown.Mark{Open: "[", Close: "](" + target + ")", Once: true}, inside)
	} else {
		inside()
	}
}

// image leaves out decoration, which has an empty alt, and keeps only the description of an inline image.
func (c *converter) image(n *html.Node) {
	alt := dom.FirstAttr(n, "alt")
	if !dom.Has(n, "alt") || alt == "" && c.InCell() {
		alt = dom.FirstAttr(n, "aria-label", "title")
	}
	isDecoration := alt == "" && (dom.Has(n, "alt") || isSpeck(n))
	if isDecoration || c.textOnly && !c.InCell() {
		return
	}
	if c.inHidden {
		alt = enclosed(alt)
	}
	source, next := c.imageSource(n), dom.Next(n)
	isInline := alt != "" && strings.HasPrefix(dom.Attr(n, "src"), "data:")
	switch {
	case source == "" && next != nil && next.DataAtom == atom.Noscript: // that has the real image
	case source == "" && isInline && !c.InCell(): // its words are not the page's text
		c.Word("![" + alt + "](inline)")
	case source == "" || c.textOnly:
		c.spaced(func() { c.Text(alt) })
	case source != c.lastImage.source || c.Len() != c.lastImage.end: // noscript repeats a lazy image
		c.Word("![" + alt + "](" + source + ")")
		c.lastImage.source, c.lastImage.end = source, c.Len()
	}
}

// isSpeck reports whether n is too small to see, as trackers are.
func isSpeck(n *html.Node) bool {
	width := dom.Attr(n, "width")
	return width == "0" || width == "1"
}

// imageSource prefers the address that a script would put in the place of src.
func (c *converter) imageSource(n *html.Node) string {
	for _, key := range []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "src"} {
		if source := c.absolute(dom.Attr(n, key)); source != "" {
			return source
		}
	}
	set := dom.FirstAttr(n, "data-srcset", "data-lazy-srcset", "srcset")
	if before := dom.Previous(n); set == "" && before != nil && before.DataAtom == atom.Source {
		set = dom.FirstAttr(before, "data-srcset", "srcset")
	}
	first, _, _ := strings.Cut(set, " ")
	return c.absolute(strings.TrimSuffix(first, ","))
}

func embeddedKind(n *html.Node) string {
	switch n.DataAtom {
	case atom.Iframe, atom.Frame:
		return "Frame"
	case atom.Video:
		return "Video"
	case atom.Audio:
		return "Audio"
	}
	return "Embedded"
}

// embedded writes a link to what a frame or a player would show.
func (c *converter) embedded(n *html.Node) {
	reference := dom.FirstAttr(n, "data-src", "data-lazy-src", "src", "data")
	if source := dom.First(n, dom.Is(atom.Source)); reference == "" && source != nil {
		reference = dom.FirstAttr(source, "data-src", "src")
	}
	if target := c.absolute(reference); target != "" && !isSpeck(n) && !dom.IsHidden(n) {
		label := embeddedKind(n)
		if title := dom.FirstAttr(n, "title", "aria-label"); title != "" {
			label += ": " + title
		}
		c.reference(label, target)
	}
	if n.DataAtom == atom.Object {
		c.children(n)
	}
}

// reference writes a link whose label is ours, and not the page's.
func (c *converter) reference(label, target string) {
	if label = "[" + label + "]"; !c.textOnly && target != "" {
		label += "(" + target + ")"
	}
	c.spaced(func() { c.Word(label) })
}

// absolute returns where a reference leads, or "" for one that leads nowhere, such as data: or javascript:.
func (c *converter) absolute(reference string) string {
	if target, isKnown := c.targets[reference]; isKnown {
		return target
	}
	c.targets[reference] = resolve(c.base, reference)
	return c.targets[reference]
}

func resolve(base *url.URL, reference string) string {
	scheme, _, _ := strings.Cut(strings.TrimSpace(reference), ":")
	switch strings.ToLower(scheme) {
	case "", "data":
		return ""
	case "mailto", "tel", "ftp":
		return markdown.EscapeTarget(dom.Collapsed(reference))
	}
	target, err := weburl.Resolve(base, dom.Collapsed(reference))
	if err != nil {
		return ""
	}
	return markdown.EscapeTarget(target.String())
}
