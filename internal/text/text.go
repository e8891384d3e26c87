// Package text turns bytes into text. Nothing else decides in which charset a body is.
package text

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// assumedCharset is what package charset answers for bytes that declare nothing and are not UTF-8.
const assumedCharset = "windows-1252"

const byteOrderMark = "\uFEFF"

// Decoded is bytes as text.
type Decoded struct {
	// String is valid UTF-8 with no byte order mark.
	String string
	// Charset names the encoding in which the bytes were read.
	Charset string
	// Assumed reports that the bytes are not UTF-8, and that nothing declared Charset.
	Assumed bool
	// Lossy reports that the bytes were read as UTF-8, and that String has
	// replacement characters for those that were not.
	Lossy bool
}

// Note returns what a reader must be told about the decoding, or "".
func (d Decoded) Note() string {
	switch {
	case d.Assumed:
		return "The body is not UTF-8 and declares no known charset, so " + d.Charset + " was assumed: letters outside ASCII may be wrong."
	case d.Lossy:
		return "The body is not valid UTF-8 and declares no other known charset: bad bytes are shown as \uFFFD."
	}
	return ""
}

// Reader returns the text of a whole stream, of which d was the start. UTF-8 is not checked.
func (d Decoded) Reader(r io.Reader) io.Reader { return newReader(r, d.Charset) }

// newReader reads a stream in the charset of its byte order mark, or else in the one named, or else as UTF-8.
func newReader(r io.Reader, name string) io.Reader {
	var decoder transform.Transformer = transform.Nop
	if named, err := htmlindex.Get(name); err == nil && named != unicode.UTF8 {
		decoder = named.NewDecoder()
	}
	return transform.NewReader(r, unicode.BOMOverride(decoder))
}

// Plain returns the text of a file or of a command's output, which is UTF-8
// unless it has a byte order mark.
func Plain(data []byte) string { return Decode(data, "", false).String }

// Decode is for callers that must not guess: it assumes a charset only for HTML, as browsers
// do, and reads other text that declares none as UTF-8. If data is partial, a character
// that its end splits is left out.
func Decode(data []byte, contentType string, partial bool) Decoded {
	return decode(data, contentType, partial, content.TypeOf(contentType).IsHTML())
}

// SourceBytes returns how much of a body must be read to have n bytes of its
// text: more than n for a declared charset such as UTF-16.
func SourceBytes(n int, contentType string) int {
	if Decode(nil, contentType, false).Charset != content.UTF8 {
		return 2*n + utf8.UTFMax
	}
	return n
}

// decode reads data in the charset that package charset names. That looks at only a
// kilobyte, so it is shown the part that tells, and its default is not taken for valid UTF-8.
func decode(data []byte, contentType string, partial, mayAssume bool) Decoded {
	sample := firstAccent(data)
	if content.TypeOf(contentType).IsHTML() {
		sample = data[:min(len(data), 1024)] // a meta tag would be here
	}
	encoding, name, certain := charset.DetermineEncoding(sample, contentType)
	isDefault := !certain && name == assumedCharset
	overrulesDefault := isDefault && (!mayAssume || utf8.Valid(wholeRunes(data, partial)))
	if name == content.UTF8 || overrulesDefault {
		return asUTF8(data, partial)
	}
	decoded, _ := encoding.NewDecoder().Bytes(data) // decoders substitute; they do not fail
	text := strings.TrimPrefix(string(decoded), byteOrderMark)
	if partial {
		text = strings.TrimSuffix(text, "\uFFFD")
	}
	// The answer is the same when a meta tag has named this charset.
	return Decoded{String: text, Charset: name, Assumed: isDefault && !bytes.Contains(bytes.ToLower(sample), []byte("charset"))}
}

func asUTF8(data []byte, partial bool) Decoded {
	text := strings.TrimPrefix(string(wholeRunes(data, partial)), byteOrderMark)
	if utf8.ValidString(text) {
		return Decoded{String: text, Charset: content.UTF8}
	}
	return Decoded{String: strings.ToValidUTF8(text, "\uFFFD"), Charset: content.UTF8, Lossy: true}
}

// firstAccent returns the first run of bytes outside ASCII, with the byte on each side of it.
func firstAccent(data []byte) []byte {
	start := slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })
	if start < 0 {
		return nil
	}
	end := start
	for end < len(data) && data[end] >= utf8.RuneSelf {
		end++
	}
	return data[max(start-1, 0):min(end+1, len(data))]
}

// wholeRunes returns partial data without a UTF-8 character that its end splits.
func wholeRunes(data []byte, partial bool) []byte {
	if !partial {
		return data
	}
	for i := len(data) - 1; i >= 0 && i > len(data)-utf8.UTFMax; i-- {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return data[:i]
		}
	}
	return data
}
