// Package exchange is the one path of a tool's requests. An [Exchange] sends
// one call's requests and gives back replies. It alone owns the call's deadline,
// its notes, its memory and what it may send, so a loop over it needs none of them.
package exchange

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// A Service is what all exchanges share.
type Service struct {
	Client  *fetch.Client
	Workers *worker.Pool
	Memory  *memory.Budget
}

// Terms say who calls, and on what conditions.
type Terms struct {
	// Tool names the caller in the audit log.
	Tool    string
	Timeout time.Duration
	// OnlyReads refuses every request, and every hop, that could write.
	OnlyReads bool
	// Twin is the tool to use for what OnlyReads refuses.
	Twin string
	// Doubt, if not nil, is what was not understood of the call. Every write fails with it.
	Doubt error
	// Ignored are the notes that a read gets instead.
	Ignored []string
	// Progress and Ask reach the MCP client, and are nil where they cannot.
	Progress func(message string)
	Ask      func(ctx context.Context, question string) (agreed bool, err error)
}

// An Exchange is one call's requests. It is safe for concurrent use.
type Exchange struct {
	service *Service
	terms   Terms
	// call is the caller's context, with its lease, and clock adds the deadline.
	call    context.Context
	clock   *clock
	consent consent

	mu     sync.Mutex
	notes  []string
	record Record
	// notBefore has the end of the wait that each busy server asked for.
	notBefore map[weburl.Origin]time.Time
}

// A Record is what may be logged of a call: its last request, and the bytes of all.
type Record struct {
	Method, Host string
	Status       int
	Bytes        int64
}

// Begin starts a call's time. The exchange holds its memory until ctx ends, which it must.
func (s *Service) Begin(ctx context.Context, terms Terms) *Exchange {
	ctx = s.Memory.Lend(ctx)
	return &Exchange{
		service: s, terms: terms, call: ctx, clock: newClock(ctx, terms.Timeout),
		consent: consent{agreed: map[fetch.Question]int{}}, notBefore: map[weburl.Origin]time.Time{},
	}
}

// Context ends when the call is cancelled, or its time is up.
func (x *Exchange) Context() context.Context { return x.clock }

// Workers returns the pool for the jobs of a loop.
func (x *Exchange) Workers() *worker.Pool { return x.service.Workers }

// Client returns the engine, for what it knows. Requests go through [Exchange.Send].
func (x *Exchange) Client() *fetch.Client { return x.service.Client }

// Left returns the time until the deadline.
func (x *Exchange) Left() time.Duration {
	deadline, _ := x.clock.Deadline()
	return time.Until(deadline)
}

// grace is the time for showing what a call has got, when getting it used up the call's own.
const grace = 3 * time.Second

// Grace is [Exchange.Context] with a little time left, even if the deadline has passed.
func (x *Exchange) Grace() (context.Context, context.CancelFunc) {
	return context.WithTimeout(x.call, max(x.Left(), grace))
}

// Wait reports whether it waited for d. It does not begin a wait that would outlast the call.
func (x *Exchange) Wait(d time.Duration) bool {
	if d >= x.Left() {
		return false
	}
	select {
	case <-time.After(d):
		return true
	case <-x.clock.Done():
		return false
	}
}

// Note adds sentences to the result, each once. They must hold no secret.
func (x *Exchange) Note(sentences ...string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, sentence := range sentences {
		if !slices.Contains(x.notes, sentence) {
			x.notes = append(x.notes, sentence)
		}
	}
}

// Notes returns the notes so far, the engine's among them.
func (x *Exchange) Notes() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Clone(x.notes)
}

// Progress tells the client how far the call has come, if it asked to be told.
func (x *Exchange) Progress(message string) {
	if x.terms.Progress != nil {
		x.terms.Progress(message)
	}
}

// Record returns what may be logged of the call so far.
func (x *Exchange) Record() Record {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.record
}
