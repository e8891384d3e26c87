// Package session keeps named cookie jars in memory, apart for each client.
package session

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	maxJars = 1000
	maxIdle = 30 * time.Minute
	// MaxName is the length of the longest name that a caller may choose.
	MaxName = 100
)

// A Store holds the jars of a server. The zero value is empty. It is safe for concurrent use.
type Store struct {
	mu    sync.Mutex
	byKey map[key]*entry
}

type key struct{ client, name string }

type entry struct {
	jar      Jar
	lastUsed time.Time
}

// Open returns a client's jar of that name and, if it is new, a note that says so.
// Where clients cannot be told apart, client is empty: a new jar then gets a
// name that nobody can guess, which the note gives.
func (s *Store) Open(client, name string) (_ *Jar, note string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(s.byKey, func(_ key, e *entry) bool { return now.Sub(e.lastUsed) > maxIdle })
	if e := s.byKey[key{client, name}]; e != nil {
		e.lastUsed = now
		return &e.jar, ""
	}
	note = "The session is new, and began with no cookies."
	if client == "" {
		name = rand.Text()
		note = fmt.Sprintf("The session is new. This server is shared, so from now on call it %q: any other name starts afresh.", name)
	}
	if len(s.byKey) == maxJars {
		byUse := func(a, b key) int { return s.byKey[a].lastUsed.Compare(s.byKey[b].lastUsed) }
		delete(s.byKey, slices.MinFunc(slices.Collect(maps.Keys(s.byKey)), byUse))
	}
	if s.byKey == nil {
		s.byKey = map[key]*entry{}
	}
	e := &entry{lastUsed: now}
	s.byKey[key{client, name}] = e
	return &e.jar, note
}
