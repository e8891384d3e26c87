package auth

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// renewalTimeout bounds a command, or the requests for a token.
	renewalTimeout = 30 * time.Second
	// renewalMargin is how long before its end a token is renewed, unless that is over half its life.
	renewalMargin = time.Minute
	// renewalPatience is how long after a renewal began a call waits for it, if its token is still good.
	renewalPatience = 500 * time.Millisecond
	// closingGrace is how long the program's end waits for a renewal whose loss would cost a login.
	closingGrace = 3 * time.Second
)

// A token is a credential that may have to be replaced. The zero value is none.
// Its times are the wall clock's, which goes on while a laptop sleeps.
type token struct {
	Access  string    `json:"access_token"`
	Refresh string    `json:"refresh_token,omitempty"`
	Issued  time.Time `json:"issued"`
	// Expires is zero if the token's end is not known.
	Expires time.Time `json:"expires,omitzero"`
}

func (t token) lasts(margin time.Duration) bool {
	return t.Access != "" && (t.Expires.IsZero() || time.Until(t.Expires) > margin)
}

func (t token) isFresh() bool { return t.lasts(min(renewalMargin, t.Expires.Sub(t.Issued)/2)) }

// id tells two grants apart even if they gave the same text.
func (t token) id() string { return t.Issued.UTC().Format(time.RFC3339Nano) + t.Access }

// replaces reports whether t makes it needless to renew old.
func (t token) replaces(old token) bool { return t.id() != old.id() && t.isFresh() }

func (t token) secrets() []string { return append(secretsIn(t.Access), t.Refresh) }

// A tokenSource holds a token and gets the next.
type tokenSource interface {
	// held returns the token that there is, which may be none, without waiting.
	held(Link) (token, error)
	// next returns a token other than old. Calls do not overlap.
	next(ctx context.Context, link Link, old token) (token, error)
}

// inMemory is a source whose tokens end with the process.
type inMemory struct {
	obtain func(context.Context, Link) (token, error)
	last   atomic.Value // a token
}

func (m *inMemory) held(Link) (token, error) {
	last, _ := m.last.Load().(token)
	return last, nil
}

func (m *inMemory) next(ctx context.Context, link Link, old token) (token, error) {
	if last, _ := m.last.Load().(token); last.replaces(old) {
		return last, nil
	}
	obtained, err := m.obtain(ctx, link)
	if err == nil {
		m.last.Store(obtained)
	}
	return obtained, err
}

// A renewer renews a source's token once for all the calls that wait. A renewal
// outlives a call that gives up: its answer may hold the only valid refresh token.
type renewer struct {
	source  tokenSource
	flights singleflight.Group
	turn    chan struct{} // full during a renewal
	// began is when the renewal that is under way did, or nil.
	began atomic.Pointer[time.Time]
	life  context.Context
	end   context.CancelFunc
}

func newRenewer(s tokenSource) *renewer {
	life, end := context.WithCancel(context.Background())
	return &renewer{source: s, turn: make(chan struct{}, 1), life: life, end: end}
}

func (r *renewer) current(ctx context.Context, link Link) (token, error) {
	held, err := r.source.held(link)
	if err != nil {
		return token{}, err
	}
	link.Learn(held.secrets()...)
	if held.isFresh() {
		return held, nil
	}
	if !held.lasts(2 * renewalPatience) {
		renewed, err := r.replace(ctx, link, held)
		if err != nil && held.lasts(0) {
			return held, nil
		}
		return renewed, err
	}
	// The renewal goes on beside the call.
	began := cmp.Or(r.began.Load(), new(time.Now()))
	briefly, cancel := context.WithDeadline(ctx, began.Add(renewalPatience))
	defer cancel()
	if renewed, err := r.replace(briefly, link, held); err == nil {
		return renewed, nil
	}
	return held, nil
}

func (r *renewer) replace(ctx context.Context, link Link, old token) (token, error) {
	flight := r.flights.DoChan(old.id(), func() (any, error) {
		r.turn <- struct{}{}
		defer func() { <-r.turn }()
		r.began.Store(new(time.Now()))
		defer r.began.Store(nil)
		ctx, cancel := context.WithTimeout(r.life, renewalTimeout)
		defer cancel()
		next, err := r.source.next(ctx, link, old)
		link.Learn(next.secrets()...)
		return next, err
	})
	select {
	case result := <-flight:
		next, _ := result.Val.(token)
		return next, result.Err
	case <-ctx.Done():
		return token{}, ctx.Err()
	}
}

// close returns once no renewal runs. With grace, it first lets one finish.
func (r *renewer) close(grace bool) {
	if grace {
		defer time.AfterFunc(closingGrace, r.end).Stop()
	} else {
		r.end()
	}
	r.turn <- struct{}{}
	r.end()
	<-r.turn
}
