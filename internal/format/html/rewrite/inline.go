package rewrite

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/html/formula"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// spellOut writes as text what an element shows by position or by a drawing.
func spellOut(n *html.Node) {
	switch n.DataAtom {
	case atom.Sup: // without a sign, 2³¹ would read as 231
		markScript(n, "^")
	case atom.Sub:
		markScript(n, "_")
	case atom.Span:
		if sign := scriptSigns[dom.Style(n, "vertical-align")]; sign != "" {
			markScript(n, sign)
		}
	case atom.Q:
		surround(n, "“", "”")
	case atom.Rt:
		if before := dom.Previous(n); before == nil || before.DataAtom != atom.Rp {
			surround(n, "(", ")")
		}
	case atom.Progress, atom.Meter:
		if value := dom.Attr(n, "value"); value != "" && !dom.HasText(n, 1) {
			dom.SetText(n, " "+value+"/"+cmp.Or(dom.Attr(n, "max"), "1")+" ")
		}
	case atom.Time:
		if !dom.HasText(n, 1) {
			dom.SetText(n, dom.Attr(n, "datetime"))
		}
	}
}

var scriptSigns = map[string]string{"super": "^", "sub": "_"}

// markScript groups a script of several terms, and one that the next character would join.
func markScript(n *html.Node, sign string) {
	text := dom.Text(n)
	if !strings.ContainsFunc(text, func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("+-−*∞", r) }) {
		return // such as ™
	}
	last, _ := utf8.DecodeLastRuneInString(text)
	next := nextRune(n)
	isWord := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	bare := strings.TrimLeft(text, "-−")
	isOneTerm := isWord || formula.Group(bare) == bare
	continues := unicode.IsDigit(next) || isWord && unicode.IsLetter(next)
	wouldJoin := isAlphanumeric(last) && continues
	if isOneTerm && !wouldJoin {
		surround(n, sign, "")
	} else {
		surround(n, sign+"(", ")")
	}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// nextRune returns the character that directly follows the text of n, or a space.
func nextRune(n *html.Node) rune {
	if last := n.LastChild; last.Type == html.TextNode && strings.HasSuffix(last.Data, " ") {
		return ' '
	}
	for n = n.NextSibling; n != nil && !dom.Is(atom.Sup, atom.Sub)(n) && !dom.IsBlock(n); n = n.FirstChild {
		if n.Type == html.TextNode {
			r, _ := utf8.DecodeRuneInString(n.Data)
			return r
		}
	}
	return ' '
}

// surround puts signs at the ends of n's text, with no space inside them.
func surround(n *html.Node, before, after string) {
	if first := n.FirstChild; first != nil && first.Type == html.TextNode {
		first.Data = strings.TrimLeftFunc(first.Data, markdown.IsSpace)
	}
	if last := n.LastChild; last != nil && last.Type == html.TextNode {
		text := strings.TrimRightFunc(last.Data, markdown.IsSpace)
		last.Data, after = text, after+last.Data[len(text):]
	}
	n.InsertBefore(dom.NewText(before), n.FirstChild)
	n.AppendChild(dom.NewText(after))
}

// iconLabel returns the words that a picture without text stands for. Those of
// a link's or a button's icon are wanted only in a table.
func (r rewriter) iconLabel(n *html.Node) string {
	if n.DataAtom == atom.Img {
		if dom.ClassHasWord(n, "emoji", "smiley") {
			return dom.FirstAttr(n, "alt")
		}
		return ""
	}
	label := dom.FirstAttr(n, "aria-label", "title")
	isLabelled := label != "" || n.DataAtom == atom.Svg
	if !isLabelled || !r.mayBeIcon(n) {
		return ""
	}
	if n.DataAtom != atom.Svg {
		if dom.HasText(n, 1) || dom.First(n, dom.Is(atom.Img, atom.Input, atom.Select, atom.Textarea, atom.Iframe, atom.Video, atom.A)) != nil {
			return ""
		}
		return label
	}
	if title := dom.First(n, dom.Is(atom.Title)); label == "" && title != nil && title.Parent == n {
		return dom.Collapsed(dom.RawText(title))
	}
	return label
}

func (r rewriter) mayBeIcon(n *html.Node) bool {
	const custom = atom.Atom(0)
	isInline := dom.Is(atom.Svg, atom.I, atom.Span, custom)(n) || dom.Attr(n, "role") == "img"
	if r.inCell {
		isBareAnchor := n.DataAtom == atom.A && !dom.Has(n, "href")
		return isInline || isBareAnchor || n.DataAtom == atom.Div
	}
	return isInline && !r.inControl && dom.Attr(n, "aria-hidden") != "true"
}

// isCaptioned reports whether the text just after an icon already says its label.
func isCaptioned(icon *html.Node, label string) bool {
	if next := icon.NextSibling; next != nil && dom.HasWords(next) {
		return strings.EqualFold(dom.Collapsed(next.Data), label)
	}
	next := dom.Next(icon)
	return next != nil && strings.EqualFold(firstWords(next), label)
}
