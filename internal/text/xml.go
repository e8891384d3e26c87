package text

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// longestDeclaration is how far into a document its XML declaration may reach.
const longestDeclaration = 256

// NewXMLReader returns a document of any size in UTF-8. It keeps its declaration.
func NewXMLReader(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, _ := buffered.Peek(longestDeclaration) // a source that failed fails again at the next read
	return newReader(buffered, xmlCharset(head))
}

// withXMLCharset returns contentType with the charset of body's XML declaration,
// unless it names another. Servers say UTF-8 of any file, so the bytes must bear that out.
func withXMLCharset(contentType string, body []byte, partial bool) string {
	declared := xmlCharset(body[:min(len(body), longestDeclaration)])
	if declared == "" {
		return contentType
	}
	_, named, isNamed := strings.Cut(strings.ToLower(contentType), "charset=")
	if isNamed && (!strings.Contains(named, content.UTF8) || utf8.Valid(wholeRunes(body, partial))) {
		return contentType
	}
	return "text/xml; charset=" + declared
}

var xmlDeclaration = lazy.Regexp(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)["']`)

// xmlCharset returns the encoding in an XML declaration. One that can be read as
// ASCII is not in UTF-16, whatever it says.
func xmlCharset(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("<\x00?\x00x\x00")):
		return "utf-16le"
	case bytes.HasPrefix(head, []byte("\x00<\x00?\x00x")):
		return "utf-16be"
	case !bytes.Contains(head, []byte("<?xml")):
		return ""
	}
	declared := xmlDeclaration.Get().FindSubmatch(head)
	if declared == nil || bytes.HasPrefix(bytes.ToLower(declared[1]), []byte("utf-16")) {
		return ""
	}
	return string(declared[1])
}
