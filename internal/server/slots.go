package server

import (
	"context"
	"sync"
)

const (
	// maxCalls is how many calls run at once. The rest wait.
	maxCalls = 128
	// Over HTTP each client has ownCalls to itself, and past them competes for
	// sharedCalls. What is left of maxCalls is thus kept for clients with few calls.
	ownCalls, sharedCalls = 4, 96
)

// A semaphore holds a value for each place that is taken.
type semaphore chan struct{}

// slots bounds the calls that run at once, and shares them out among clients.
type slots struct {
	all, shared semaphore

	mu     sync.Mutex
	shares map[string]*share
}

// A share is kept for a client while it has calls that run or wait.
type share struct {
	own   semaphore
	calls int
}

func newSlots() *slots {
	return &slots{all: make(semaphore, maxCalls), shared: make(semaphore, sharedCalls), shares: map[string]*share{}}
}

// take waits for a slot until wait ends, and holds it until hold ends. An empty
// client competes with no one, and may take every slot.
func (s *slots) take(wait, hold context.Context, client string) error {
	if client != "" {
		own := s.join(client)
		context.AfterFunc(hold, func() { s.leave(client) })
		if err := takeEither(wait, hold, own, s.shared); err != nil {
			return err
		}
	}
	return takeEither(wait, hold, s.all, nil)
}

// takeEither takes a place in first if it can, or else in whichever has one next.
func takeEither(wait, hold context.Context, first, second semaphore) error {
	if err := wait.Err(); err != nil {
		return err
	}
	taken := first
	select {
	case first <- struct{}{}:
	default:
		select {
		case first <- struct{}{}:
		case second <- struct{}{}:
			taken = second
		case <-wait.Done():
			return wait.Err()
		}
	}
	context.AfterFunc(hold, func() { <-taken })
	return nil
}

func (s *slots) join(client string) semaphore {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shares[client] == nil {
		s.shares[client] = &share{own: make(semaphore, ownCalls)}
	}
	s.shares[client].calls++
	return s.shares[client].own
}

func (s *slots) leave(client string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shares[client].calls--
	if s.shares[client].calls == 0 {
		delete(s.shares, client)
	}
}
