package html

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// hiddenMark is on each line of text that a reader cannot see, so that no excerpt lacks it.
var hiddenMark = markdown.Mark{Open: "[Hidden: ", Close: "]"}

// hiddenIf runs write, and marks what it writes if isHidden is set.
func (c *converter) hiddenIf(isHidden bool, write func()) {
	if !isHidden || c.inHidden {
		write()
		return
	}
	c.inHidden = true
	c.Marked(hiddenMark, write)
	c.inHidden = false
}

func liesHidden(n *html.Node) bool { return dom.Closest(n, dom.IsHidden) != nil }

// enclosed escapes the brackets with which hidden text could end its own mark.
func enclosed(text string) string { return strings.ReplaceAll(text, "]", `\]`) }

// markedHidden marks each line of text, where the writer does not: in code, and in the title of a section.
func markedHidden(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) != "" {
			lines[i] = hiddenMark.Open + enclosed(line) + hiddenMark.Close
		}
	}
	return strings.Join(lines, "\n")
}

// titleText returns the text of a heading or a term, as an outline shows it.
func (c *converter) titleText(n *html.Node) string {
	switch {
	case c.inHidden:
		return markedHidden(dom.Text(n))
	case dom.First(n, dom.IsHidden) != nil:
		return dom.Collapsed(sourceText(n, nil))
	}
	return dom.Text(n)
}
