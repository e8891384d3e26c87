package redact

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A filter rules out most places in a text at a glance. It never rules out one where a secret begins.
type filter struct {
	// pairs has the two bytes with which some spelling of a secret begins.
	pairs bitSet
	// prefixes has the hashes of each secret's first bytes, from one of them to [MinLength].
	prefixes bitSet
}

type bitSet [1 << 16 / 64]uint64

func (s *bitSet) add(n uint16)      { s[n/64] |= 1 << (n % 64) }
func (s *bitSet) has(n uint16) bool { return s[n/64]&(1<<(n%64)) != 0 }

func pair(a, b byte) uint16 { return uint16(a)<<8 | uint16(b) }

func extendHash(hash uint16, b byte) uint16 { return hash*293 + uint16(b) + 1 }

// inexact has the bytes that may stand in a secret's spelling for another, or for none.
const inexact = escapeOpeners + jointOpeners + "+\x00"

var isInexact = func() (table [256]bool) {
	for _, b := range []byte(inexact) {
		table[b] = true
	}
	return table
}()

func newFilter(secrets []string) *filter {
	f := &filter{}
	for b := range 256 {
		for _, opener := range []byte(escapeOpeners) {
			f.pairs.add(pair(opener, byte(b)))
		}
	}
	for _, secret := range secrets {
		f.pairs.add(pair(secret[0], secret[1]))
		for _, b := range []byte(inexact) {
			f.pairs.add(pair(secret[0], b))
		}
		var hash uint16
		for i := range MinLength {
			hash = extendHash(hash, secret[i])
			f.prefixes.add(hash)
		}
	}
	return f
}

// next returns the first offset from at where a secret may begin. The last byte always may.
func (f *filter) next(text string, at int) int {
	for ; at+1 < len(text); at++ {
		if f.pairs.has(pair(text[at], text[at+1])) && f.mayBegin(text[at:]) {
			break
		}
	}
	return at
}

func (f *filter) mayBegin(text string) bool {
	var hash uint16
	for i := range min(len(text), MinLength) {
		if isInexact[text[i]] && f.mayStandFor(text[i:], hash) {
			return true
		}
		if hash = extendHash(hash, text[i]); !f.prefixes.has(hash) {
			return false
		}
	}
	return true
}

// mayStandFor reports whether the start of text may spell some other character that
// goes on from the prefix with this hash. Most of a document may be escapes that do not.
func (f *filter) mayStandFor(text string, hash uint16) bool {
	if rest, isDoubled := strings.CutPrefix(text, `\\`); isDoubled && !f.prefixes.has(extendHash(hash, '\\')) {
		if strings.HasPrefix(rest, `\\`) { // a backslash in every reading
			return false
		}
		if !strings.HasPrefix(rest, `\`) { // an escape in JSON within JSON
			text = text[1:]
		}
	}
	first, ok := plainEscape(text)
	if !ok || strings.IndexByte(escapeOpeners+"+", first) >= 0 {
		return true
	}
	return f.prefixes.has(extendHash(hash, first))
}

// plainEscape returns the first byte of what text begins with, if that is a common escape of one layer.
func plainEscape(text string) (first byte, ok bool) {
	var digits string
	switch {
	case len(text) < len(`\u002f`):
		return 0, false
	case text[0] == '%':
		digits = text[1:3]
	case text[:2] == `\u`:
		digits = text[2:6]
	case text[0] == '\\':
		return jsonEscapes[text[1]], jsonEscapes[text[1]] != 0
	default:
		return 0, false
	}
	code, err := strconv.ParseUint(digits, 16, 16)
	if text[0] == '%' {
		return byte(code & 0xff), err == nil
	}
	var encoded [utf8.UTFMax]byte
	utf8.EncodeRune(encoded[:], rune(code))
	return encoded[0], err == nil && !utf16.IsSurrogate(rune(code))
}
