package server

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A progress tells a client how far one call has come. It repeats its last
// message at intervals, which keeps a host from giving up on a long call.
// A nil progress tells nothing.
type progress struct {
	notify   func(*mcp.ProgressNotificationParams)
	began    time.Time
	interval time.Duration

	mu      sync.Mutex
	last    mcp.ProgressNotificationParams
	repeat  *time.Timer
	stopped bool
}

// startProgress returns nil if the client gave no token.
func startProgress(ctx context.Context, session *mcp.ServerSession, token any, interval time.Duration) *progress {
	if token == nil {
		return nil
	}
	p := &progress{
		// A notification that cannot be sent is no reason to fail the call.
		notify: func(params *mcp.ProgressNotificationParams) { _ = session.NotifyProgress(ctx, params) },
		began:  time.Now(), interval: interval,
		last: mcp.ProgressNotificationParams{ProgressToken: token, Message: "Waiting for the response"},
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.repeat = time.AfterFunc(interval, func() { p.report("") })
	return p
}

// report sends message, or the last one again if it is empty. The value is the
// call's age in seconds, and always grows, as the protocol demands.
func (p *progress) report(message string) {
	const leastStep = 0.001
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	if message != "" {
		p.last.Message = message
	}
	p.last.Progress = max(time.Since(p.began).Seconds(), p.last.Progress+leastStep)
	p.notify(new(p.last))
	p.repeat.Reset(p.interval)
}

// stop returns when no notification can follow the reply.
func (p *progress) stop() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.repeat.Stop()
}
