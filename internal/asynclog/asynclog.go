// Package asynclog keeps a log that nobody reads from stopping the program that writes it.
package asynclog

import (
	"bytes"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// patience is how long the log may stand still before it counts as unread.
	patience = 500 * time.Millisecond
	// maxBacklog is how many bytes may wait behind those that are being written.
	maxBacklog = 4 << 20
)

// A Writer passes on lines, each given in one Write. While they are read, Write
// returns when its line is out. While they are not, it returns at once: lines
// are kept up to a bound, and the log later says how many more were dropped.
// It is safe for concurrent use.
type Writer struct {
	out     io.Writer
	written atomic.Int64 // lines

	mu      sync.Mutex
	waiting *batch        // nil if no line waits
	idle    chan struct{} // closed when all is written, and nil while it is
	stalled bool          // from a wait that ran out until all is written
}

// A batch is the lines that came while the batch before it was written.
type batch struct {
	lines         [][]byte
	size, dropped int
	done          chan struct{}
}

// New returns a Writer to out, which it never uses concurrently.
func New(out io.Writer) *Writer { return &Writer{out: out} }

// Write never fails, as there is nowhere to report a log's failure.
func (w *Writer) Write(line []byte) (int, error) {
	if done, stalled := w.enqueue(line); !stalled && !closesInTime(done) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.stalled = w.idle != nil
	}
	return len(line), nil
}

// Flush waits for the lines that are left, for as long as they are being read.
func (w *Writer) Flush() {
	w.mu.Lock()
	idle := w.idle
	w.mu.Unlock()
	for idle != nil {
		before := w.written.Load()
		if closesInTime(idle) || w.written.Load() == before {
			return
		}
	}
}

func closesInTime(done <-chan struct{}) bool {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-done:
		return true
	case <-timer.C:
		return false
	}
}

func (w *Writer) enqueue(line []byte) (done <-chan struct{}, stalled bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.waiting == nil {
		w.waiting = &batch{done: make(chan struct{})}
	}
	if b := w.waiting; b.size < maxBacklog {
		b.lines, b.size = append(b.lines, bytes.Clone(line)), b.size+len(line)
	} else {
		b.dropped++
	}
	if w.idle == nil {
		w.idle = make(chan struct{})
		go w.drain()
	}
	return w.waiting.done, w.stalled
}

func (w *Writer) drain() {
	for b := w.take(); b != nil; b = w.take() {
		for _, line := range b.lines {
			_, _ = w.out.Write(line)
			w.written.Add(1)
		}
		if b.dropped > 0 {
			slog.New(slog.NewTextHandler(w.out, nil)).Warn("Lines were dropped here, because the log was not read", "lines", b.dropped)
		}
		close(b.done)
	}
}

// take returns the waiting batch. If there is none, it marks w as idle.
func (w *Writer) take() *batch {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.waiting
	w.waiting = nil
	if b == nil {
		close(w.idle)
		w.idle, w.stalled = nil, false
	}
	return b
}
