// Package memory bounds what all calls together hold of their responses.
package memory

import (
	"context"
	"slices"
	"sync"
)

const (
	// Allowance is how much any call may hold without asking.
	Allowance = 1 << 20
	// DefaultSize is what all calls together may hold beyond their allowances.
	DefaultSize = 128 << 20
)

// A Budget is shared by leases, which claim bytes as they arrive. Half-read
// bodies could fill it and wait for each other, so one lease at a time may
// overdraw it, and so finish. It is safe for concurrent use.
type Budget struct {
	size int64

	mu        sync.Mutex
	used      int64
	overdrawn *Lease
	waiting   []*claim // in order of arrival
}

// NewBudget returns a budget of size bytes.
func NewBudget(size int64) *Budget { return &Budget{size: size} }

// Used returns how much of the budget is taken.
func (b *Budget) Used() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used
}

// A Lease is one call's part of a budget. It is safe for concurrent use, and a nil one bounds nothing.
type Lease struct {
	budget *Budget

	// The budget's lock guards the rest.
	bytes    int64
	hasEnded bool
}

type claim struct {
	lease   *Lease
	bytes   int64
	granted chan struct{}
}

type leaseKey struct{}

// Lend returns a context that carries a new lease. All that it holds is given back when ctx ends.
func (b *Budget) Lend(ctx context.Context) context.Context {
	lease := &Lease{budget: b}
	context.AfterFunc(ctx, lease.end)
	return context.WithValue(ctx, leaseKey{}, lease)
}

// LeaseOf returns the lease that ctx carries, or nil.
func LeaseOf(ctx context.Context) *Lease {
	lease, _ := ctx.Value(leaseKey{}).(*Lease)
	return lease
}

// Claim waits for n bytes, until ctx ends.
func (l *Lease) Claim(ctx context.Context, n int64) error {
	if l == nil {
		return nil
	}
	b, c := l.budget, &claim{lease: l, bytes: n}
	b.mu.Lock()
	if b.grant(c) {
		b.mu.Unlock()
		return nil
	}
	c.granted = make(chan struct{})
	b.waiting = append(b.waiting, c)
	b.mu.Unlock()
	select {
	case <-c.granted:
		return nil
	case <-ctx.Done():
		b.mu.Lock()
		defer b.mu.Unlock()
		b.waiting = slices.DeleteFunc(b.waiting, func(other *claim) bool { return other == c })
		return ctx.Err()
	}
}

// Advance claims n bytes that have not arrived yet, if memory is plentiful, and
// reports whether it did. Such promises never get more than half of the budget.
func (l *Lease) Advance(n int64) bool {
	if l == nil {
		return true
	}
	b := l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if cost := l.cost(n); cost > 0 && b.used+cost > b.size/2 {
		return false
	}
	l.charge(n)
	return true
}

// Release gives back n bytes.
func (l *Lease) Release(n int64) {
	if l == nil {
		return
	}
	l.budget.mu.Lock()
	defer l.budget.mu.Unlock()
	l.charge(-min(n, l.bytes))
	l.budget.serve()
}

func (l *Lease) end() {
	l.budget.mu.Lock()
	defer l.budget.mu.Unlock()
	l.charge(-l.bytes)
	l.hasEnded = true
	l.budget.serve()
}

// cost returns how much of the budget n more bytes would take.
func (l *Lease) cost(n int64) int64 {
	if l.hasEnded {
		return 0
	}
	return max(l.bytes+n-Allowance, 0) - max(l.bytes-Allowance, 0)
}

func (l *Lease) charge(n int64) {
	l.budget.used += l.cost(n)
	l.bytes += n
}

// grant charges c's bytes and returns true, unless c must wait.
func (b *Budget) grant(c *claim) bool {
	if cost := c.lease.cost(c.bytes); cost > 0 && b.used+cost > b.size {
		if b.overdrawn != nil && b.overdrawn != c.lease {
			return false
		}
		b.overdrawn = c.lease
	}
	c.lease.charge(c.bytes)
	return true
}

// serve grants what it can to those who wait, once bytes have come back.
func (b *Budget) serve() {
	if b.overdrawn != nil && (b.overdrawn.bytes <= Allowance || b.used <= b.size) {
		b.overdrawn = nil
	}
	var still []*claim
	for _, c := range b.waiting {
		if b.grant(c) {
			close(c.granted)
		} else {
			still = append(still, c)
		}
	}
	b.waiting = still
}
