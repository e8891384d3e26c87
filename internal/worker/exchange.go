package worker

import (
	"context"
	"errors"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/redact"
)

// An outcome is how an exchange ended. Just one of its fields is set.
type outcome struct {
	ending *ending
	// broken is the pipe's failure, and unserved that of an attachment.
	broken, unserved error
}

// exchange gives the process a task, and serves it to its end. It signals large,
// which must have room, when the job outgrows lightMemory.
func (p *process) exchange(ctx context.Context, t *task, large chan<- struct{}) outcome {
	err := errors.Join(p.orders.Encode(directive{Order: &t.order}), t.send(p.orders))
	var stream io.Writer
	if t.NewStream != nil {
		stream = t.NewStream(ctx)
	}
	for err == nil {
		var r report
		if err = p.reports.Decode(&r); err != nil {
			break
		}
		switch {
		case r.Large:
			large <- struct{}{}
		case r.Write != nil:
			if _, err := stream.Write(r.Write); err != nil {
				return outcome{unserved: err}
			}
		case r.Read != nil:
			data := make([]byte, min(r.Read.Size, blockSize))
			if n, err := t.File.ReadAt(data, r.Read.Offset); n < len(data) {
				return outcome{unserved: err}
			}
			err = p.orders.Encode(directive{Data: data})
		case r.Cut != nil:
			err = p.orders.Encode(directive{Cut: r.Cut.answer(redactorOf(ctx))})
		case r.End != nil:
			return p.conclude(t, r.End)
		}
	}
	return outcome{broken: err}
}

func (p *process) conclude(t *task, end *ending) outcome {
	if end.Error == "" {
		if err := t.receive(p.reports); err != nil {
			return outcome{broken: err}
		}
	}
	return outcome{ending: end}
}

func (q *cutQuestion) answer(r *redact.Redactor) int {
	for _, secret := range r.Spans(q.Text) {
		if secret.Start < q.At && q.At < secret.End {
			return secret.Start
		}
	}
	return q.At
}
