package session

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"sync"
)

const (
	maxJarBytes = 64 << 10
	// cookieOverhead is charged for each cookie, so that tiny ones cannot pile up.
	cookieOverhead = 64
)

// A Jar is a cookie jar of bounded size. Unlike net/http's, it knows which cookies
// a credential earned, and keeps each owner's apart. It is safe for concurrent use.
type Jar struct {
	mu      sync.Mutex
	cookies []Cookie // oldest first
	refused int
}

// NewJar returns an empty jar that belongs to no session.
func NewJar() *Jar { return &Jar{} }

// Keep takes in c if it fits. It replaces a cookie in its place that has its
// owner or none. One that has expired deletes every cookie in its place.
func (j *Jar) Keep(c Cookie) {
	if c.domain == "" {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.cookies = slices.DeleteFunc(j.cookies, Cookie.IsExpired)
	if c.IsExpired() {
		j.cookies = slices.DeleteFunc(j.cookies, c.hasPlaceOf)
		return
	}
	isReplaced := func(old Cookie) bool { return old.hasPlaceOf(c) && (old.Owner == c.Owner || old.Owner == "") }
	total := c.size()
	for _, old := range j.cookies {
		if !isReplaced(old) {
			total += old.size()
		}
	}
	if total > maxJarBytes {
		j.refused++
		return
	}
	at := slices.IndexFunc(j.cookies, isReplaced)
	if at < 0 {
		at = len(j.cookies)
	}
	j.cookies = slices.Insert(slices.DeleteFunc(j.cookies, isReplaced), at, c)
}

func (c Cookie) size() int {
	return cookieOverhead + len(c.domain) + len(c.path) + len(c.Name) + len(c.Value)
}

// For returns the cookies that go to u, in the order in which they are sent: those of
// owners, and those with none. Of several in one place, the earliest owner's is sent.
func (j *Jar) For(u *url.URL, owners ...string) []Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	owners = append(slices.Clip(owners), "")
	var candidates, sent []Cookie
	for _, c := range j.cookies {
		if slices.Contains(owners, c.Owner) && c.IsFor(u) && !c.IsExpired() {
			candidates = append(candidates, c)
		}
	}
	for _, c := range candidates {
		before := owners[:slices.Index(owners, c.Owner)]
		hides := func(other Cookie) bool { return other.hasPlaceOf(c) && slices.Contains(before, other.Owner) }
		if !slices.ContainsFunc(candidates, hides) {
			sent = append(sent, c)
		}
	}
	slices.SortStableFunc(sent, func(a, b Cookie) int { return cmp.Compare(len(b.path), len(a.path)) })
	return sent
}

// Owned returns the cookies that credentials earned.
func (j *Jar) Owned() []Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(j.cookies), func(c Cookie) bool { return c.Owner == "" })
}

// Notes reports the cookies that did not fit since it was last called.
func (j *Jar) Notes() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	refused := j.refused
	j.refused = 0
	if refused == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d cookie(s) were not kept: a session holds at most %d KiB. Start another.", refused, maxJarBytes>>10)}
}
