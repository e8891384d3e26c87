package redact

import (
	"strings"
	"unicode/utf8"
)

// A filter rules out most places in a text at a glance. It never rules out one where a secret begins.
type filter struct {
	// pairs has the two bytes with which some spelling of a secret begins.
	pairs bitSet
	// prefixes has the hashes of each secret's first bytes, from one of them to [MinLength].
	prefixes bitSet
	// isASCII says that every secret is.
	isASCII bool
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
	f := &filter{isASCII: true}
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
		if strings.ContainsFunc(secret, func(r rune) bool { return r >= utf8.RuneSelf }) {
			f.isASCII = false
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
		if isInexact[text[i]] && !f.isForeignEscape(text[i:]) {
			return true
		}
		if hash = extendHash(hash, text[i]); !f.prefixes.has(hash) {
			return false
		}
	}
	return true
}

// isForeignEscape reports whether text begins with JSON's escape for a character
// that no secret has. Most of a document in another script may be such escapes.
func (f *filter) isForeignEscape(text string) bool {
	if !f.isASCII || len(text) < len(`\u00`) || text[:2] != `\u` {
		return false
	}
	return text[2:4] != "00" && !isInexact[text[2]] && !isInexact[text[3]]
}
