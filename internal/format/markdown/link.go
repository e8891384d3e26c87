package markdown

import (
	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// Link returns words as a link to target.
func (w *Writer) Link(words, target string) string {
	if w.plain || target == "" || target == words {
		return words
	}
	return "[" + words + "](" + EscapeTarget(target) + ")"
}

var breaksLink = &lazy.Replacer{Pairs: []string{"(", "%28", ")", "%29", "|", "%7C", " ", "%20", "\n", ""}}

// EscapeTarget spells an address so that it ends neither its link nor its cell.
func EscapeTarget(address string) string { return breaksLink.Replace(address) }

// WithFragment returns a link to a place in another file. One within this file leads nowhere.
func WithFragment(link, fragment string) string {
	if link == "" || fragment == "" {
		return link
	}
	return link + "#" + fragment
}

// Target returns a link that has no words of its own.
func (w *Writer) Target(link string) string {
	if w.plain || link == "" {
		return ""
	}
	return "<" + link + ">"
}

// Image returns what stands for a picture.
func (w *Writer) Image(description string) string {
	if w.plain {
		return ""
	}
	return Label("Image", description)
}

// Label returns what stands for something that is not text: "[Chart: Sales]".
func Label(kind, name string) string {
	if name = content.OneLine(name); name != "" {
		kind += ": " + name
	}
	return "[" + kind + "]"
}

// Comment returns a remark with the name of its author, which may be unknown.
func Comment(author, text string) string {
	if author = content.OneLine(author); author != "" {
		author = " by " + author
	}
	return "Comment" + author + ": " + Clean(text)
}
