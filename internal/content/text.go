package content

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// UTF8 is the name of the default charset.
const UTF8 = "utf-8"

// Text is a body decoded to UTF-8.
type Text struct {
	// String is valid UTF-8 with no byte order mark.
	String string
	// Charset names the encoding that the bytes were in.
	Charset string
	// Lossy reports that the bytes were not valid UTF-8, and that String has
	// replacement characters for some of them.
	Lossy bool
}

// LooksLikeText reports whether a body is worth decoding: its type is textual,
// or it has no type and no NUL byte.
func LooksLikeText(body []byte, t MediaType) bool {
	return t.IsText() || t == "" && bytes.IndexByte(body, 0) < 0
}

// Decode reads body in the charset that its byte order mark, its Content-Type
// or an HTML meta tag declares, and otherwise as UTF-8. If the body is
// partial, a character that its end splits is left out.
func Decode(body []byte, contentType string, partial bool) Text {
	whole := body
	if partial {
		whole = withoutSplitRune(body)
	}
	valid := utf8.Valid(whole)
	encoding, name, certain := charset.DetermineEncoding(body, contentType)
	// With nothing declared, the library guesses windows-1252 from the first kilobyte.
	guessed := !certain && (!TypeOf(contentType).IsHTML() || valid && name == "windows-1252")
	text := Text{Charset: name}
	if name == UTF8 || guessed {
		text = Text{String: string(whole), Charset: UTF8, Lossy: !valid}
		if !valid {
			text.String = strings.ToValidUTF8(text.String, "\uFFFD")
		}
	} else {
		decoded, _ := encoding.NewDecoder().Bytes(body) // decoders substitute; they do not fail
		if text.String = string(decoded); partial {
			text.String = strings.TrimSuffix(text.String, "\uFFFD")
		}
	}
	text.String = strings.TrimPrefix(text.String, "\uFEFF")
	return text
}

// SourceBytes returns how much of a body must be read to have n bytes of its
// text: more than n for a declared charset such as UTF-16.
func SourceBytes(n int, contentType string) int {
	if _, name, declared := charset.DetermineEncoding(nil, contentType); declared && name != UTF8 {
		return 2*n + utf8.UTFMax
	}
	return n
}

func withoutSplitRune(body []byte) []byte {
	for i := len(body) - 1; i >= 0 && i > len(body)-utf8.UTFMax; i-- {
		if utf8.RuneStart(body[i]) && !utf8.FullRune(body[i:]) {
			return body[:i]
		}
	}
	return body
}

// Cut returns the longest prefix of text that has at most n bytes and splits no character.
func Cut(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for end := n; end >= 0 && end > n-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:n] // it is not UTF-8 here
}

// SafeCut returns where [Abridge] cuts text, given where it would. A worker, which
// knows no secret, sets it to ask its server.
var SafeCut = func(_ string, at int) int { return at }

// Abridge is [Cut] that ends a shortened text with an ellipsis.
func Abridge(text string, n int) string {
	const ellipsis = "…"
	if len(text) <= n {
		return text
	}
	return text[:SafeCut(text, len(Cut(text, n-len(ellipsis))))] + ellipsis
}

// Size spells a limit for people: in MiB when it is a whole number of them.
func Size(n int64) string {
	if n >= 1<<20 && n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}
