package body

import (
	"context"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/spool"
)

// A lifetime counts who uses a body, so that its files end as soon as nobody does.
type lifetime struct {
	mu          sync.Mutex
	pins, holds int
	files       []*spool.File
	// loans give back what views have taken, once no pin is left.
	loans []func()
}

// Pin keeps the body usable until [Body.Unpin]. It reports false if it is too
// late, because its file has ended or has made room for others.
func (b *Body) Pin() bool {
	l := &b.lifetime
	l.mu.Lock()
	defer l.mu.Unlock()
	for pinned, file := range l.files {
		if !file.Pin() {
			for _, other := range l.files[:pinned] {
				other.Unpin()
			}
			return false
		}
	}
	l.pins++
	return true
}

// Unpin undoes one pin. A body that is neither pinned nor held lets go of its files.
func (b *Body) Unpin() {
	l := &b.lifetime
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, file := range l.files {
		file.Unpin()
	}
	l.pins--
	b.settle()
}

// Hold keeps a pinned body's files until [Body.Drop], unless their room is needed while it has no pin.
func (b *Body) Hold() {
	b.lifetime.mu.Lock()
	defer b.lifetime.mu.Unlock()
	b.lifetime.holds++
}

// Drop undoes one [Body.Hold].
func (b *Body) Drop() {
	b.lifetime.mu.Lock()
	defer b.lifetime.mu.Unlock()
	b.lifetime.holds--
	b.settle()
}

func (b *Body) settle() {
	l := &b.lifetime
	if l.pins > 0 {
		return
	}
	for _, giveBack := range l.loans {
		giveBack()
	}
	l.loans = nil
	if l.holds == 0 {
		b.Forget()
		for _, file := range l.files {
			file.Close()
		}
	}
}

// borrow has giveBack called once b has no pin.
func (b *Body) borrow(giveBack func()) {
	b.lifetime.mu.Lock()
	defer b.lifetime.mu.Unlock()
	b.lifetime.loans = append(b.lifetime.loans, giveBack)
	b.settle() // a call that was cancelled may have lost its pin already
}

// claim waits for n bytes of the memory of ctx's call, and returns what gives them back.
func claim(ctx context.Context, n int64) (giveBack func(), _ error) {
	lease := memory.LeaseOf(ctx)
	if err := lease.Claim(ctx, n); err != nil {
		return nil, err
	}
	return func() { lease.Release(n) }, nil
}
