package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/fault"
)

// ErrNoTurn is wrapped by the error of a job whose context ended while it waited.
var ErrNoTurn = errors.New("it was waiting for other conversions to finish")

// A Pool runs jobs in workers, which it keeps warm for a while. It is safe for concurrent use.
type Pool struct {
	program program
	lanes   lanes
	// slowAfter is when a job leaves the quick lane, and idleFor how long a worker waits for another.
	slowAfter, idleFor time.Duration

	// open ends when the pool is closed.
	open      context.Context
	close     context.CancelFunc
	preparing sync.WaitGroup

	mu           sync.Mutex
	idle         []*process // the most recently used last
	preparations map[string]*preparation
}

// NewPool returns a pool with no workers yet. The caller must close it.
func NewPool() *Pool {
	p := &Pool{
		program: thisProgram(), lanes: newLanes(), slowAfter: time.Second, idleFor: 30 * time.Second,
		preparations: map[string]*preparation{},
	}
	p.open, p.close = context.WithCancel(context.Background())
	return p
}

// Close ends the idle workers, and the others when their jobs are done.
func (p *Pool) Close() {
	p.mu.Lock()
	p.close()
	idle := slices.Clone(p.idle)
	p.mu.Unlock()
	p.preparing.Wait()
	for _, worker := range idle {
		p.retire(worker)
	}
}

func (p *Pool) run(ctx context.Context, t *task) error {
	t.order.HasSecrets = redactorOf(ctx) != nil
	turn := turn{lanes: &p.lanes}
	defer turn.end()
	lane := quickLane
	if t.order.Limits.startsLarge() {
		lane = largeLane
	}
	for {
		if err := turn.await(ctx, lane); err != nil {
			return fmt.Errorf("%w: %w", ErrNoTurn, err)
		}
		err := p.attempt(ctx, t, &turn)
		full, ok := errors.AsType[laneFullError](err)
		if !ok {
			return err
		}
		lane = full.lane
	}
}

// attempt runs t in a warm worker, or in a new one if there is none or it has died.
func (p *Pool) attempt(ctx context.Context, t *task, turn *turn) error {
	if worker := p.takeIdle(t); worker != nil {
		err := p.supervise(ctx, worker, t, turn)
		if _, died := errors.AsType[crashError](err); !died {
			return err
		}
	}
	worker, err := start(p.program)
	if err != nil {
		return fault.System.Errorf("no worker process can be started: %w", err)
	}
	return p.supervise(ctx, worker, t, turn)
}

// supervise has worker run t, and then keeps or stops it.
func (p *Pool) supervise(ctx context.Context, worker *process, t *task, turn *turn) error {
	t.ranIn, worker.fileID, worker.kinds[t.Kind] = worker, cmp.Or(t.FileID, worker.fileID), true
	attempt, abandon := context.WithCancel(ctx)
	defer abandon()
	large, done := make(chan struct{}, 1), make(chan outcome, 1)
	go func() { done <- worker.exchange(attempt, t, large) }()
	var err error
	for slow := time.After(p.slowAfter); err == nil; {
		select {
		case result := <-done:
			return p.settle(ctx, worker, t, result)
		case <-slow:
			err = turn.move(t.slowLane())
		case <-large:
			err = turn.move(largeLane)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	abandon()
	_ = worker.stop() // it was killed
	<-done
	return err
}

func (p *Pool) settle(ctx context.Context, worker *process, t *task, result outcome) error {
	switch {
	case result.broken != nil:
		return worker.postMortem(t)
	case result.unserved != nil:
		_ = worker.stop() // it is in mid-job
		return fault.System.Assume(result.unserved)
	case result.ending.Spent || !p.keep(worker):
		_ = worker.stop() // its job is done
	}
	if end := result.ending; end.Error != "" {
		return end.Fault.Errorf("%s", redactorOf(ctx).Shown(end.Error))
	}
	return nil
}

// keep makes worker idle, unless the pool is closed.
func (p *Pool) keep(worker *process) (kept bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open.Err() != nil {
		return false
	}
	worker.expiry = time.AfterFunc(p.idleFor, func() { p.retire(worker) })
	p.idle = append(p.idle, worker)
	return true
}

// takeIdle returns the idle worker that is readiest for t, or nil.
func (p *Pool) takeIdle(t *task) *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, fits := range []func(*process) bool{
		func(worker *process) bool { return t.FileID != 0 && worker.fileID == t.FileID },
		func(worker *process) bool { return worker.kinds[t.Kind] },
		func(*process) bool { return true },
	} {
		for at, worker := range slices.Backward(p.idle) {
			if fits(worker) {
				return p.remove(at)
			}
		}
	}
	return nil
}

// retire stops worker if it is still idle.
func (p *Pool) retire(worker *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at := slices.Index(p.idle, worker); at >= 0 {
		_ = p.remove(at).stop() // it had nothing to do
	}
}

func (p *Pool) remove(at int) *process {
	worker := p.idle[at]
	worker.expiry.Stop()
	p.idle = slices.Delete(p.idle, at, at+1)
	return worker
}
