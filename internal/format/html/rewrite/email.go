package rewrite

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// unmaskEmail undoes Cloudflare's masking of whatever looks like an email address, in a text or in a link.
func unmaskEmail(n *html.Node) {
	if text := unmasked(dom.Attr(n, "data-cfemail")); text != "" {
		dom.Rename(n, atom.Span)
		dom.SetText(n, text)
	}
	if _, mask, found := strings.Cut(dom.Attr(n, "href"), "/cdn-cgi/l/email-protection#"); found && unmasked(mask) != "" {
		dom.SetAttr(n, "href", "mailto:"+unmasked(mask))
	}
}

// unmasked decodes hexadecimal bytes, of which the first is XORed with each other. It returns "" for anything else.
func unmasked(mask string) string {
	data, err := hex.DecodeString(mask)
	if err != nil || len(data) == 0 {
		return ""
	}
	key, text := data[0], data[1:]
	for i := range text {
		text[i] ^= key
	}
	if !utf8.Valid(text) {
		return ""
	}
	return string(text)
}
