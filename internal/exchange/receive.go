package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/spool"
)

// MaxBody is how much of a body may be in memory.
const MaxBody = format.MaxWhole

// A Reading says how much of an answer to read. The zero value reads all that the views work on.
type Reading struct {
	// Limit, unless zero, is how much of the body to read, all of it into memory.
	Limit int
	// MaxEvents, unless zero, stops a stream after that many.
	MaxEvents int
	// Enough, unless zero, stops a stream that may never end once it has that many bytes.
	Enough int
	// Parses says that the body is wanted for a filter, which cannot use more than [MaxBody] of a text.
	Parses   bool
	Patience Patience
}

// A download is a body as far as it was read.
type download struct {
	// The bytes are in data, or else in spooled.
	data    []byte
	spooled *spool.Buffer
	size    int64
	// ending says why reading stopped early, without a full stop. It is empty if the body is whole.
	ending string
	// cause is the failure that stopped it, which stands unless the body is text.
	cause error
}

// Receive reads the body: all of it, or as much of a stream as is needed.
func (in *Incoming) Receive(how Reading) (*Reply, error) {
	in.Unmask() // a mask would damage a container, so package body masks what it shows
	got, err := in.download(how)
	if got.spooled != nil {
		defer got.spooled.Discard()
	}
	r := &Reply{Head: in.Head, Size: got.size, Partial: got.ending != "", Redactor: in.Redactor(), lease: in.lease(), claimed: in.claimed}
	if err == nil {
		err = in.load(r, got)
	}
	if err == nil && !r.Body.IsText() {
		err = got.cause
	}
	if err != nil {
		r.Release()
		return nil, err
	}
	if r.Size == 0 {
		r.Size = max(in.Length, 0) // as HEAD declares it
	}
	if lost := r.Body.UnfinishedLine(); lost > 0 {
		got.ending += fmt.Sprintf("; an unfinished line of %d bytes is left out", lost)
	}
	if r.Partial {
		r.Remarks = []string{got.ending + "."}
	}
	return r, nil
}

func (in *Incoming) arrival(data []byte, partial bool) body.Arrival {
	return body.Arrival{Data: data, ContentType: in.ContentType(), URL: in.URL(), Partial: partial, Redactor: in.Redactor(), Unmasked: true}
}

func (in *Incoming) load(r *Reply, got download) error {
	x, arrival := in.exchange, in.arrival(got.data, r.Partial)
	if got.spooled == nil {
		x.attach(r, body.New(x.Workers(), arrival))
		return nil
	}
	ctx, cancel := x.Grace()
	defer cancel()
	loaded, err := body.Load(ctx, x.Workers(), arrival, got.spooled)
	if err != nil {
		return in.unusable(err)
	}
	x.attach(r, loaded)
	return nil
}

// unusable reports a response that came, and whose body cannot be kept.
func (in *Incoming) unusable(err error) error {
	cause := fault.Classify(err)
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		cause = waitedFor("room for a large response", err)
	} else {
		cause = cause.Type.Errorf("The response was %s, but it was not read: %s.", in.StatusLine(), cause.Message)
	}
	return &fetch.Error{Cause: cause, Hops: in.Hops, MayHaveArrived: true}
}

func (in *Incoming) isStream() bool {
	return in.MediaType().IsEventStream() || in.MediaType().IsNDJSON()
}

func (in *Incoming) mayNeverEnd() bool { return in.Length < 0 && in.Header.Get("Content-Length") == "" }

// download reads into memory, and goes on into a file if the body is large and all of it is wanted.
func (in *Incoming) download(how Reading) (download, error) {
	if in.isHead() {
		return download{}, nil
	}
	limit := cmp.Or(how.Limit, MaxBody)
	s := stream{mediaType: in.MediaType(), limit: limit, budget: limit}
	if in.isStream() || in.mayNeverEnd() {
		s.maxEvents = how.MaxEvents
	}
	isLive := in.isStream() && in.mayNeverEnd()
	needsOnlyStart := how.Parses || how.Enough > 0
	if isLive && how.Enough > 0 {
		s.budget = how.Enough
	}
	switch {
	case s.maxEvents > 0, isLive && needsOnlyStart, in.isStream() && how.Limit > 0:
		return s.read(in.keep(limit)), nil
	case how.Limit > 0:
		taken, err := in.Take(limit, 0)
		return in.ended(inMemory(taken.Bytes), taken.Partial, err)
	}
	if err := in.checkSize(how); err != nil {
		return download{}, in.unusable(err)
	}
	start, err := in.keep(spool.InMemory + 1).readAll()
	switch {
	case err != nil && in.isStream():
		return s.replay(start, err), nil
	case err != nil || len(start) <= spool.InMemory:
		return in.ended(inMemory(start), false, err)
	}
	return in.spool(start)
}

func inMemory(data []byte) download { return download{data: data, size: int64(len(data))} }

// spool writes the start of a body to a file, and then reads the rest into that.
func (in *Incoming) spool(start []byte) (download, error) {
	const piece = 256 << 10
	buffer := body.NewBuffer(in.exchange.clock)
	rest := &io.LimitedReader{R: in, N: format.MaxSize - int64(len(start))}
	_, err := buffer.Write(start)
	in.lease().Release(in.claimed)
	in.claimed = 0
	if err == nil {
		_, err = io.CopyBuffer(buffer, rest, make([]byte, piece))
	}
	got := download{spooled: buffer, size: format.MaxSize - rest.N}
	if _, isNetwork := errors.AsType[*fetch.Error](err); err != nil && !isNetwork {
		return got, in.unusable(err)
	}
	return in.ended(got, rest.N == 0 && in.goesOn(got.size), err)
}

// goesOn reports whether the body has more than the bytes that were read, or may.
func (in *Incoming) goesOn(read int64) bool {
	if in.Length >= 0 {
		return in.Length > read
	}
	_, err := io.ReadFull(in, make([]byte, 1))
	return !errors.Is(err, io.EOF)
}

// checkSize refuses a body that is declared too large, as soon as it is known what it is.
func (in *Incoming) checkSize(how Reading) error {
	if in.Length <= MaxBody {
		return nil
	}
	if err := body.CheckSize(in.arrival(nil, true), in.Length, false); err != nil {
		return err
	}
	return body.CheckSize(in.arrival(in.peek(), true), in.Length, how.Parses && in.OK())
}

// ended settles a download that a limit or err may have cut short. What arrived in
// time is worth showing only of a stream, or of a body that is endless or very large.
func (in *Incoming) ended(got download, hasMore bool, err error) (download, error) {
	isLong := in.mayNeverEnd() || in.Length > MaxBody
	switch {
	case err == nil && !hasMore:
		return got, nil
	case err == nil:
		got.ending = "There was more: only the first " + content.Size(got.size) + " were read"
	case got.size > 0 && isLong && errclass.Of(err).Type == errclass.Timeout:
		got.ending = "The body was still arriving at the deadline (timeout), and is shown as far as it came"
	case in.isStream():
		got.ending = "The stream was stopped: " + errclass.Of(err).Error()
	default:
		return got, err
	}
	if in.Length > got.size {
		got.ending += fmt.Sprintf("; the last %d bytes were not read", in.Length-got.size)
	} else if err == nil {
		got.ending += "; the server did not say how many bytes were not"
	}
	got.cause = err
	return got, nil
}
