package redact

import (
	"slices"
	"sync"
)

// How many learned secrets a [Set] remembers.
const (
	maxTokens  = 256
	maxCookies = 512
)

// A Set is the secrets of a running server. The zero value is empty. It is safe
// for concurrent use.
type Set struct {
	mu    sync.Mutex
	fixed *Redactor
	// tokens and cookies are kept apart, so that no number of cookies can push out a token.
	tokens, cookies []string // oldest first
	current         *Redactor
}

// Add adds secrets for good.
func (s *Set) Add(secrets ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fixed = s.fixed.With(secrets...)
	s.rebuild()
}

// Learn adds secrets that come and go, such as tokens. Those learned longest
// ago make room, so learn a secret again each time that it is used.
func (s *Set) Learn(secrets ...string) { s.learn(&s.tokens, maxTokens, secrets) }

// LearnCookies is [Set.Learn] for the secrets that a server chooses, in any number.
func (s *Set) LearnCookies(secrets ...string) { s.learn(&s.cookies, maxCookies, secrets) }

func (s *Set) learn(list *[]string, limit int, secrets []string) {
	if len(secrets) == 0 {
		return
	}
	secrets = slices.Compact(slices.Sorted(slices.Values(secrets)))
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < MinLength })
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(*list)
	*list = slices.DeleteFunc(*list, func(known string) bool {
		_, isRenewed := slices.BinarySearch(secrets, known)
		return isRenewed
	})
	*list = append(*list, secrets...)
	if len(*list) > before {
		*list = (*list)[max(len(*list)-limit, 0):]
		s.rebuild()
	}
}

func (s *Set) rebuild() { s.current = s.fixed.With(slices.Concat(s.tokens, s.cookies)...) }

// Redactor returns a redactor of the secrets so far.
func (s *Set) Redactor() *Redactor {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// WithoutCookies returns a redactor of the secrets so far, but for those of [Set.LearnCookies].
func (s *Set) WithoutCookies() *Redactor {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fixed.With(s.tokens...)
}
