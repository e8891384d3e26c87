// Package redact replaces secrets in text and in streams.
package redact

import (
	"cmp"
	"slices"
)

// Mask stands in the place of a secret.
const Mask = "[redacted]"

// MinLength is the length of the shortest secret that is redacted. A shorter
// one occurs in ordinary text by chance, and masking it would corrupt responses.
const MinLength = 6

// A Redactor finds secrets as they are written, and under the escapes that a
// later step could undo: JSON, percent-encoding, HTML entities and UTF-16.
// A nil Redactor changes nothing. It is safe for concurrent use.
type Redactor struct {
	needles []needle
	starts  [256]bool // the bytes with which a needle can begin
}

// With returns a Redactor for r's secrets and these. It leaves r unchanged.
func (r *Redactor) With(secrets ...string) *Redactor {
	var added []needle
	for _, secret := range secrets {
		if len(secret) >= MinLength {
			added = append(added, escapable(secret), wide(secret))
		}
	}
	if added == nil {
		return r
	}
	if r != nil {
		added = append(added, r.needles...)
	}
	// Longest first, so that a secret that starts with another is masked whole.
	slices.SortStableFunc(added, func(a, b needle) int { return cmp.Compare(b.length, a.length) })
	extended := &Redactor{needles: added}
	for _, n := range added {
		for _, spelling := range n.chars[0] {
			extended.starts[spelling[0]] = true
		}
	}
	return extended
}

// String returns text with its secrets masked.
func (r *Redactor) String(text string) string {
	if r == nil {
		return text
	}
	masked, _, _ := r.mask(nil, []byte(text), true)
	return string(masked)
}

// mask appends src to dst with its secrets masked, and counts them. Unless src
// is final, it stops before a tail that more input could make a secret.
func (r *Redactor) mask(dst, src []byte, final bool) (masked, tail []byte, count int) {
	copied := 0
	for i := 0; i < len(src); i++ {
		if !r.starts[src[i]] {
			continue
		}
		for _, n := range r.needles {
			length, undecided := match(n.chars, src[i:])
			if undecided && !final {
				return append(dst, src[copied:i]...), src[i:], count
			}
			if length > 0 {
				dst = append(append(dst, src[copied:i]...), n.mask...)
				copied = i + length
				i = copied - 1
				count++
				break
			}
		}
	}
	return append(dst, src[copied:]...), nil, count
}
