// Package redact replaces secrets in text and in streams.
package redact

import (
	"slices"
	"sort"
	"strings"
)

// Mask stands in the place of a secret.
const Mask = "[redacted]"

// MinLength is the length of the shortest secret that is redacted. A shorter
// one occurs in ordinary text by chance, and masking it would corrupt responses.
const MinLength = 6

// A Redactor finds secrets as they are written, in UTF-16, and under up to two
// layers of the escapes that a later step could undo: JSON, percent-encoding and
// HTML entities. A nil Redactor changes nothing. It is safe for concurrent use.
//
// Its cost hardly grows with the number of secrets: a filter rules out most places
// in a text, and from the rest all secrets are followed at once, as in a trie.
type Redactor struct {
	// secrets are sorted, so those that share a prefix stand together.
	secrets []string
	// byFirst has the secrets that begin with each byte.
	byFirst [256][]string
	filter  *filter
}

// New returns a Redactor for secrets, or nil if none is long enough.
func New(secrets ...string) *Redactor { return (*Redactor)(nil).With(secrets...) }

// With returns a Redactor for r's secrets and these. It leaves r unchanged.
func (r *Redactor) With(secrets ...string) *Redactor {
	var known []string
	if r != nil {
		known = r.secrets
	}
	secrets = slices.DeleteFunc(slices.Clone(secrets), func(secret string) bool {
		_, isKnown := slices.BinarySearch(known, secret)
		return isKnown || len(secret) < MinLength
	})
	if len(secrets) == 0 {
		return r
	}
	secrets = append(secrets, known...)
	slices.Sort(secrets)
	extended := &Redactor{secrets: slices.Compact(secrets)}
	extended.filter = newFilter(extended.secrets)
	for b := range extended.byFirst {
		extended.byFirst[b] = narrow(extended.secrets, 0, byte(b))
	}
	return extended
}

// narrow returns those of the sorted secrets that have b at an offset, before which they are all alike.
func narrow(secrets []string, offset int, b byte) []string {
	from := sort.Search(len(secrets), func(i int) bool { return len(secrets[i]) > offset && secrets[i][offset] >= b })
	secrets = secrets[from:]
	if len(secrets) == 0 || secrets[0][offset] != b {
		return nil
	}
	return secrets[:sort.Search(len(secrets), func(i int) bool { return secrets[i][offset] > b })]
}

// String returns text with its secrets masked.
func (r *Redactor) String(text string) string {
	spans, _ := r.scan(&scanner{text: text})
	return Apply(text, spans)
}

// Shown is [Redactor.String] for text that a reader will see. It also masks a
// secret that tags, emphasis or a line break have split.
func (r *Redactor) Shown(text string) string { return Apply(text, r.Spans(text)) }

// A Span is the place of a secret in a text, and what replaces it.
type Span struct {
	Start, End int
	Mask       string
}

// Spans returns what [Redactor.Shown] would replace, in order.
func (r *Redactor) Spans(text string) []Span {
	spans, _ := r.scan(&scanner{text: text, joins: true})
	return spans
}

// Apply returns text with its spans replaced.
func Apply(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	masked.Grow(len(text))
	copied := 0
	for _, span := range spans {
		masked.WriteString(text[copied:span.Start])
		masked.WriteString(span.Mask)
		copied = span.End
	}
	masked.WriteString(text[copied:])
	return masked.String()
}

// scan returns the secrets in s's text, and how much of the text is settled. If
// more may follow, it stops before a tail that could become a secret.
func (r *Redactor) scan(s *scanner) (spans []Span, settled int) {
	if r == nil {
		return nil, len(s.text)
	}
	s.redactor = r
	for at := r.filter.next(s.text, 0); at < len(s.text); at = r.filter.next(s.text, at) {
		span := s.secretAt(at)
		if s.starved && s.unfinished {
			return spans, at
		}
		if span.End > 0 {
			spans = append(spans, span)
		}
		at = max(at+1, span.End)
	}
	return spans, len(s.text)
}
