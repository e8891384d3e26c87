package worker

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// maxPreparation bounds a preparation that nobody waits for any more.
const maxPreparation = 5 * time.Minute

// ErrPreparing is wrapped by the error of a call whose context ended during [Job.Prepare].
var ErrPreparing = errors.New("its reader is still being compiled")

// A preparation is slow work that leaves one worker ready for a kind of job.
type preparation struct {
	done chan struct{}
	// These are set when it is done.
	err    error
	worker *process
}

// isLost reports whether it failed, or its worker has ended since.
func (p *preparation) isLost() bool {
	select {
	case <-p.done:
		return p.err != nil || p.worker.stopped.Load()
	default:
		return false
	}
}

// Prepare runs the job to make a worker ready for jobs whose [Attachments] have
// this Kind, unless one is ready. The job goes on when ctx ends, so that calls
// which are each too short for it still get there.
func (j Job[In, Out]) Prepare(ctx context.Context, pool *Pool, kind string, in In) error {
	p := pool.prepare(j.task(in, new(Out), Limits{}, Attachments{Kind: kind}))
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", ErrPreparing, ctx.Err())
	}
}

func (p *Pool) prepare(t *task) *preparation {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.preparations[t.Kind]; known != nil && !known.isLost() {
		return known
	}
	started := &preparation{done: make(chan struct{})}
	p.preparations[t.Kind] = started
	p.preparing.Go(func() {
		defer close(started.done)
		ctx, cancel := context.WithTimeout(p.open, maxPreparation)
		defer cancel()
		started.err = p.run(ctx, t)
		started.worker = t.ranIn
	})
	return started
}
