// Package spool keeps large bodies in temporary files, within a bound. A file
// has no name once it is open, so nobody else can read it and it ends with the process.
package spool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// ErrFull is wrapped by the error of a write whose context ended while it waited for room.
var ErrFull = errors.New("the large responses of other calls have all the room for temporary files")

// A Space bounds the size of its files together. Those that are not pinned make
// room, the least recently used first. If that is not enough, writers wait.
// It is safe for concurrent use, and so are its files.
type Space struct {
	limit, reserve int64

	mu   sync.Mutex
	used int64
	// writing is in order of age, and idle in order of last use.
	writing, idle []*File
	// changed is closed, and replaced, when a writer that waits may be able to go on.
	changed chan struct{}
}

// NewSpace returns a space of limit bytes. The last reserve bytes are only for the
// oldest writer, so that half-written files cannot fill it and wait for each other.
func NewSpace(limit, reserve int64) *Space {
	return &Space{limit: limit, reserve: reserve, changed: make(chan struct{})}
}

// claim waits until f may grow by n bytes.
func (s *Space) claim(ctx context.Context, f *File, n int64) error {
	for {
		granted, changed := s.grant(f, n)
		if granted {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", ErrFull, ctx.Err())
		}
	}
}

func (s *Space) grant(f *File, n int64) (granted bool, changed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	room := s.limit
	if s.writing[0] != f {
		room -= s.reserve
	}
	for s.used+n > room && len(s.idle) > 0 {
		s.remove(s.idle[0])
	}
	if s.used+n > room {
		return false, s.changed
	}
	s.used, f.size = s.used+n, f.size+n
	return true, nil
}

func (s *Space) remove(f *File) {
	s.used, s.idle, f.gone = s.used-f.size, without(s.idle, f), true
	_ = f.disk.Close() // its content is not wanted
	s.wake()
}

func (s *Space) wake() {
	close(s.changed)
	s.changed = make(chan struct{})
}

func without(files []*File, f *File) []*File {
	return slices.DeleteFunc(files, func(other *File) bool { return other == f })
}
