// Package worker runs jobs in child processes, within limits of time and memory.
// Parsers and interpreters bound neither, and only a process can be stopped
// whatever it is doing. A worker is the running program started again, so that
// program must call [Serve] when [IsChild] says so.
package worker

import (
	"cmp"
	"context"
	"encoding/gob"
	"io"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/redact"
)

const (
	// DefaultMemory is the memory limit of a job that sets none.
	DefaultMemory = 768 << 20
	// MaxMemory is the most that any job may have.
	MaxMemory = 1 << 30
	// lightMemory is what a job may use without taking turns with other large ones.
	lightMemory = 128 << 20
	// lightInput is the most text that a job could parse within lightMemory.
	lightInput = lightMemory / 16
)

// A Job is a function that runs in a worker. In and Out cross a pipe as gob. Do
// must have no effects, since a job may be stopped and started again.
type Job[In, Out any] struct {
	// Name is unique among the jobs that are served.
	Name string
	Do   func(In) (Out, error)
}

// Limits bound one run of a job.
type Limits struct {
	// Time is processor time, so a job does not fail for the company that it has.
	// Zero leaves the limit to the context.
	Time time.Duration
	// Memory is in bytes. Zero means [DefaultMemory].
	Memory int64
	// Input is the size of the text that the job is given. With much, it waits for
	// the large lane at once, rather than be stopped on its way there.
	Input int
}

func (l Limits) startsLarge() bool { return l.Input > lightInput }

// Attachments are what a job has besides its input and output, for data that
// need not be in memory. Any may be left out.
type Attachments struct {
	// File is what the job reads with [File]. FileID is not zero, and is the same just
	// when the bytes are. A job goes to the worker that last had its file, if that is idle.
	File   *io.SectionReader
	FileID uint64
	// NewStream returns where [Stream] writes, for an attempt that ends with ctx.
	// If the job starts again it is called again, and what was written is void.
	NewStream func(ctx context.Context) io.Writer
	// Kind sends the job to a worker that has had one of its kind, if one is idle.
	Kind string
}

type redactorKey struct{}

// WithRedactor returns a context whose jobs keep r's secrets, which no worker is
// told: [content.Abridge] does not cut through one, and a job's error is masked.
// The caller must still mask the output.
func WithRedactor(ctx context.Context, r *redact.Redactor) context.Context {
	return context.WithValue(ctx, redactorKey{}, r)
}

func redactorOf(ctx context.Context) *redact.Redactor {
	r, _ := ctx.Value(redactorKey{}).(*redact.Redactor)
	return r
}

// Run runs the job in one of pool's workers. An error from the job, or from its
// limits, is a clause such as "it was stopped at its time limit of 3s", and keeps
// its [fault.Kind]. If ctx ends first, the work is stopped and the error wraps ctx's.
func (j Job[In, Out]) Run(ctx context.Context, pool *Pool, in In, limits Limits) (Out, error) {
	return j.RunWith(ctx, pool, in, limits, Attachments{})
}

// RunWith is [Job.Run] with attachments.
func (j Job[In, Out]) RunWith(ctx context.Context, pool *Pool, in In, limits Limits, attached Attachments) (Out, error) {
	var out Out
	err := pool.run(ctx, j.task(in, &out, limits, attached))
	return out, err
}

// A task is one run of a job, without its types.
type task struct {
	order order
	Attachments
	send    func(*gob.Encoder) error
	receive func(*gob.Decoder) error
	// ranIn is the worker of its last attempt.
	ranIn *process
}

func (j Job[In, Out]) task(in In, out *Out, limits Limits, attached Attachments) *task {
	limits.Memory = min(cmp.Or(limits.Memory, DefaultMemory), MaxMemory)
	t := &task{
		order:       order{Job: j.Name, Limits: limits},
		Attachments: attached,
		send:        func(e *gob.Encoder) error { return e.Encode(in) },
		// An attempt that failed half way must leave nothing in the next one's output.
		receive: func(d *gob.Decoder) error { *out = *new(Out); return d.Decode(out) },
	}
	if attached.File != nil {
		t.order.FileID, t.order.FileSize = attached.FileID, attached.File.Size()
	}
	return t
}

// A Handler is the worker's side of a [Job], of whatever types.
type Handler struct {
	name string
	// accept reads the job's input, and returns the work to do on it.
	accept func(*gob.Decoder) (work, error)
}

type work func() (output any, err error)

// Handler returns j as [Serve] takes it.
func (j Job[In, Out]) Handler() Handler {
	return Handler{j.Name, func(d *gob.Decoder) (work, error) {
		var in In
		err := d.Decode(&in)
		return func() (any, error) { return j.Do(in) }, err
	}}
}
