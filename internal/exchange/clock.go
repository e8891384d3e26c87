package exchange

import (
	"context"
	"errors"
	"sync"
	"time"
)

// A clock is a context with a deadline that moves on while the clock is stopped.
type clock struct {
	// running ends with parent, or with the cause [context.DeadlineExceeded].
	parent, running context.Context
	timer           *time.Timer

	mu       sync.Mutex
	deadline time.Time
	// stopped is zero while the clock runs.
	stopped time.Time
}

func newClock(parent context.Context, timeout time.Duration) *clock {
	running, cancel := context.WithCancelCause(parent)
	c := &clock{parent: parent, running: running, deadline: time.Now().Add(timeout)}
	c.timer = time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) })
	context.AfterFunc(running, func() { c.timer.Stop() })
	return c
}

// stop holds the time that is left until resume is called. Stops must not overlap.
func (c *clock) stop() (resume func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer.Stop()
	c.stopped = time.Now()
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.deadline, c.stopped = c.deadline.Add(time.Since(c.stopped)), time.Time{}
		if c.running.Err() == nil {
			c.timer.Reset(time.Until(c.deadline))
		}
	}
}

func (c *clock) Deadline() (time.Time, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped.IsZero() {
		return c.deadline, true
	}
	return c.deadline.Add(time.Since(c.stopped)), true
}

func (c *clock) Done() <-chan struct{} { return c.running.Done() }

func (c *clock) Err() error {
	err := c.running.Err()
	if err != nil && errors.Is(context.Cause(c.running), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return err
}

// Value passes over running, so that a derived context takes its error from [clock.Err].
func (c *clock) Value(key any) any { return c.parent.Value(key) }

// AfterFunc spares each derived context a goroutine.
func (c *clock) AfterFunc(f func()) (stop func() bool) { return context.AfterFunc(c.running, f) }
