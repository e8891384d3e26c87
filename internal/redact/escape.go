package redact

import (
	"encoding/hex"
	"html"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// maxLayers is how many times over a character may be escaped.
	maxLayers = 2
	maxEntity = 32
	// escapeOpeners begin the escapes of URLs, JSON and HTML.
	escapeOpeners = `%\&`
)

func opensEscape(char string) bool { return char == "%" || char == `\` || char == "&" }

// A reading is a character that a text may spell, and where its spelling ends.
type reading struct {
	char string
	end  int
}

// read reads one character, undoing up to the given layers of escapes. Each
// layer reads its escape from the characters of the layer below.
func (s *scanner) read(at, layers int) reading {
	bare := reading{s.byteAt(at), at + 1}
	if layers == 0 || !opensEscape(bare.char) {
		return bare
	}
	first := s.read(at, layers-1)
	if !opensEscape(first.char) {
		return first
	}
	escape, end := append(make([]byte, 0, maxEntity), first.char...), first.end
	for isUnfinished(escape) {
		switch next := s.byteAt(end); {
		case next == "":
			return first
		case opensEscape(next):
			inner := s.read(end, layers-1)
			escape, end = append(escape, inner.char...), inner.end
		default:
			escape, end = append(escape, next[0]), end+1
		}
	}
	if char := unescape(escape); char != "" {
		return reading{char, end}
	}
	return first
}

func isWordByte(b byte) bool {
	lower := b | 0x20
	isDigit, isLetter := '0' <= b && b <= '9', 'a' <= lower && lower <= 'z'
	return isDigit || isLetter || b == '#'
}

// isUnfinished reports whether escape needs another character.
func isUnfinished(escape []byte) bool {
	var length int
	switch {
	case len(escape) == 1:
		return true
	case escape[0] == '%':
		length = len("%2F")
	case escape[0] == '&':
		length = maxEntity
	case escape[1] != 'u':
		return false
	case len(escape) >= len(`\ud83d`) && escape[2]|0x20 == 'd' && strings.IndexByte("89abAB", escape[3]) >= 0:
		return len(escape) < len(`\ud83d\ude00`)
	default:
		length = len(`\u002f`)
	}
	return isWordByte(escape[len(escape)-1]) && len(escape) < length
}

// unescape returns what escape stands for, or "" if it is not an escape.
func unescape(escape []byte) (char string) {
	switch {
	case escape[0] == '%':
		var decoded [utf8.UTFMax]byte
		if n, err := hex.Decode(decoded[:], escape[1:]); err == nil {
			return string(decoded[:n])
		}
	case escape[0] == '&' && escape[len(escape)-1] == ';':
		if char = html.UnescapeString(string(escape)); utf8.RuneCountInString(char) == 1 {
			return char
		}
	case escape[0] == '\\':
		return unescapeJSON(escape)
	}
	return ""
}

// jsonEscapes has what each byte stands for after a backslash, or zero.
var jsonEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func unescapeJSON(escape []byte) string {
	if b := jsonEscapes[escape[1]]; b != 0 {
		return string([]byte{b})
	}
	r := codeUnit(escape)
	if utf16.IsSurrogate(r) {
		r = utf16.DecodeRune(r, codeUnit(escape[len(`\ud83d`):]))
	}
	if r == utf8.RuneError {
		return ""
	}
	return string(r)
}

// codeUnit reads the \uXXXX at the start of escape, or returns [utf8.RuneError].
func codeUnit(escape []byte) rune {
	var unit [2]byte
	if len(escape) < len(`\u002f`) || string(escape[:2]) != `\u` {
		return utf8.RuneError
	}
	if _, err := hex.Decode(unit[:], escape[2:6]); err != nil {
		return utf8.RuneError
	}
	return rune(unit[0])<<8 | rune(unit[1])
}
