package text

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// Read decodes a body if it is text, and returns the type to take it for. Unlike
// [Decode], it heeds an XML declaration, and may assume a charset for any text.
// It trusts the bytes over the label, since servers mislabel both ways: valid
// UTF-8 with no NUL is text whatever its type.
func Read(body []byte, contentType string, partial bool) (_ Decoded, t content.MediaType, isText bool) {
	t = content.TypeOf(contentType)
	sniffed := content.TypeOf(http.DetectContentType(body))
	if t.IsUnlabelled() && sniffed.IsHTML() {
		_, parameters, _ := strings.Cut(contentType, ";")
		t, contentType = sniffed, string(sniffed)+";"+parameters
	}
	// Windows gives CSV the type of the program that opens it.
	looksText := sniffed.IsText() && (t.IsUnlabelled() || t == "application/vnd.ms-excel")
	if !t.IsText() && !looksText && bytes.IndexByte(body, 0) >= 0 {
		return Decoded{}, t, false
	}
	d := decode(body, withXMLCharset(contentType, body, partial), partial, true)
	isExact := !d.Assumed && !d.Lossy
	if strings.Contains(d.String, "\x00") {
		return d, t, t.IsText() && d.Charset == content.UTF8 && isExact
	}
	// A few random bytes can look like text, but seldom like lines of it.
	hasLines := strings.Contains(d.String, "\n") || strings.Contains(d.String, "\r")
	isLinedText := looksText && hasLines
	return d, t, t.IsText() || isExact || isLinedText
}
