package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

// spool writes the start of a body to a file, and then reads the rest into that.
func (in *Incoming) spool(start []byte) (got download, err error) {
	got.spooled = body.NewBuffer(in.exchange.clock)
	file := lineWriter{to: got.spooled}
	isValues := isValues(start, in.MediaType())
	rest := &io.LimitedReader{R: in, N: format.MaxSize - int64(len(start))}
	_, err = file.Write(start)
	in.lease().Release(in.claimed)
	in.claimed = 0
	if err == nil {
		const piece = 256 << 10
		_, err = io.CopyBuffer(&file, rest, make([]byte, piece))
	}
	got.size = format.MaxSize - rest.N

	switch {
	case file.err != nil:
	case err == nil:
		got = in.upTo(got, rest.N == 0 && in.goesOn(got.size))
		file.flush()
	case in.isStillArriving(err), in.isStream():
		lost := lostLine(isValues, file.line)
		got.cause, got.ending = err, stillArriving+in.unread(got.size)+lost+"."
		if !in.isStillArriving(err) {
			got.ending = fmt.Sprintf("The stream was stopped: %v%s.", errclass.Of(err), lost)
		}
		if lost == "" {
			file.flush()
		}
	default:
		got.spooled.Discard()
		return download{}, err
	}
	if file.err != nil {
		got.spooled.Discard()
		return download{}, in.unusable(file.err)
	}
	return got, nil
}

// goesOn reports whether the body has more than the bytes that were read, or may.
func (in *Incoming) goesOn(read int64) bool {
	if in.Length >= 0 {
		return in.Length > read
	}
	_, err := io.ReadFull(in, make([]byte, 1))
	return !errors.Is(err, io.EOF)
}

// A lineWriter holds back an unfinished line, unless that is long.
type lineWriter struct {
	to   io.Writer
	line []byte
	err  error
}

func (w *lineWriter) Write(p []byte) (int, error) {
	const longLine = 1 << 20
	end := bytes.LastIndexByte(p, '\n') + 1
	if len(w.line)+len(p)-end > longLine {
		end = len(p)
	}
	if end > 0 {
		w.flush()
		w.pass(p[:end])
	}
	w.line = append(w.line, p[end:]...)
	return len(p), w.err
}

func (w *lineWriter) flush() {
	w.pass(w.line)
	w.line = w.line[:0]
}

func (w *lineWriter) pass(p []byte) {
	if w.err == nil && len(p) > 0 {
		_, w.err = w.to.Write(p)
	}
}
