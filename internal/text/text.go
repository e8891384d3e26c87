// Package text turns bytes into text. Nothing else decodes a charset.
package text

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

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
func (d Decoded) Reader(r io.Reader) io.Reader {
	return determine(nil, "text/plain; charset="+d.Charset, false).reader(r)
}

// Plain returns the text of a file or of a command's output, which is UTF-8
// unless it has a byte order mark.
func Plain(data []byte) string { return Decode(data, "", false).String }

// Decode reads data in the charset that its byte order mark, its Content-Type or
// an HTML meta tag declares. It assumes one only for HTML, as browsers do, and
// reads anything else as UTF-8. If data is partial, a character that its end splits is left out.
func Decode(data []byte, contentType string, partial bool) Decoded {
	c := determine(data, contentType, partial)
	if c.assumed && !content.TypeOf(contentType).IsHTML() {
		c = choice{name: content.UTF8}
	}
	return c.decode(data, partial)
}

// SourceBytes returns how much of a body must be read to have n bytes of its
// text: more than n for a declared charset such as UTF-16.
func SourceBytes(n int, contentType string) int {
	if determine(nil, contentType, false).name != content.UTF8 {
		return 2*n + utf8.UTFMax
	}
	return n
}

// A choice is the charset in which some bytes are to be read.
type choice struct {
	name string
	// encoding is not used for UTF-8.
	encoding encoding.Encoding
	assumed  bool
}

// determine asks package charset, which looks at only a kilobyte. Of a page that
// is its head, where a meta tag would be, and of other text its first accent.
func determine(data []byte, contentType string, partial bool) choice {
	const kilobyte = 1024
	sample := data[:min(len(data), kilobyte)]
	if !content.TypeOf(contentType).IsHTML() {
		sample = firstAccent(data)
	}
	found, name, certain := charset.DetermineEncoding(sample, contentType)
	if certain || name != assumedCharset {
		return choice{name: name, encoding: found}
	}
	if utf8.Valid(wholeRunes(data, partial)) {
		return choice{name: content.UTF8}
	}
	// The answer is the same when a meta tag has named this charset.
	return choice{name: name, encoding: found, assumed: !bytes.Contains(bytes.ToLower(sample), []byte("charset"))}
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

func (c choice) decode(data []byte, partial bool) Decoded {
	d := Decoded{Charset: c.name, Assumed: c.assumed}
	if c.name == content.UTF8 {
		d.String = string(wholeRunes(data, partial))
		d.Lossy = !utf8.ValidString(d.String)
		if d.Lossy {
			d.String = strings.ToValidUTF8(d.String, "\uFFFD")
		}
	} else {
		decoded, _ := c.encoding.NewDecoder().Bytes(data) // decoders substitute; they do not fail
		d.String = string(decoded)
		if partial {
			d.String = strings.TrimSuffix(d.String, "\uFFFD")
		}
	}
	d.String = strings.TrimPrefix(d.String, byteOrderMark)
	return d
}

// reader is [choice.decode] for a stream.
func (c choice) reader(r io.Reader) io.Reader {
	if c.name != content.UTF8 {
		r = c.encoding.NewDecoder().Reader(r)
	}
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = buffered.Discard(len(start)) // they are in the buffer
	}
	return buffered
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
