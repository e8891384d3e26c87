package html

import (
	"fmt"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// scriptData is the JSON that a page carries for its scripts. Its selector is empty if there is none.
type scriptData struct {
	selector string
	size     int
}

// A selector is made only of names that need no escaping, and that cannot carry a sentence into a note.
var (
	plainID  = lazy.Regexp(`^[A-Za-z_][\w-]{0,63}$`)
	jsonType = lazy.Regexp(`(?i)^(application|text)/([\w.-]{1,40}[+-])?json(; ?charset=[\w-]{1,20})?$`)
)

// largestData finds the largest of a page's JSON scripts.
func (m metadata) largestData() (data scriptData) {
	for _, n := range m[atom.Script] {
		if !jsonType.MatchString(dom.Attr(n, "type")) {
			continue
		}
		size := 0
		if n.FirstChild != nil {
			size = len(n.FirstChild.Data)
		}
		if data.selector != "" && size <= data.size {
			continue
		}
		data = scriptData{fmt.Sprintf("script[type='%s']", dom.Attr(n, "type")), size}
		if id := dom.Attr(n, "id"); plainID.MatchString(id) {
			data.selector = "script#" + id
		}
	}
	return data
}

// outweighs reports whether there is much data, and little text beside it.
func (d scriptData) outweighs(page *html.Node) bool {
	const muchData, timesText, someText = 1000, 3, 1500
	return d.size >= muchData && !dom.HasText(page, min(d.size/timesText, someText))
}

func (c *converter) noteData(d scriptData) {
	if d.selector != "" {
		c.Note(fmt.Sprintf(`The page has %s of data in a script, which jq reads with selector "%s".`, content.Size(int64(d.size)), d.selector))
	}
}
