package exchange

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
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
	// ending says why reading stopped early. It is empty if the body is whole.
	ending string
	// cause is the failure that stopped it, which stands unless the body is text.
	cause error
}

// Receive reads the body: all of it, or as much of a stream as is needed.
func (in *Incoming) Receive(how Reading) (*Reply, error) {
	in.Unmask() // a mask would damage a container, so package body masks what it shows
	got, err := in.download(how)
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
	if r.Partial {
		r.Remarks = []string{got.ending}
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
		if err != nil {
			return in.interrupted(taken.Bytes, err)
		}
		return in.upTo(download{data: taken.Bytes, size: int64(len(taken.Bytes))}, taken.Partial), nil
	}
	if err := in.checkSize(how); err != nil {
		return download{}, in.unusable(err)
	}
	start, err := in.keep(spool.InMemory + 1).readAll()
	switch {
	case err != nil && in.isStream():
		return s.replay(start, err), nil
	case err != nil:
		return in.interrupted(start, err)
	case len(start) > spool.InMemory:
		return in.spool(start)
	}
	return download{data: start, size: int64(len(start))}, nil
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

// upTo notes that got is only the start of the body, if there is more.
func (in *Incoming) upTo(got download, hasMore bool) download {
	if !hasMore {
		return got
	}
	rest := cmp.Or(in.unread(got.size), "; the server did not say how many bytes were not read")
	got.ending = fmt.Sprintf("There was more: only the first %s were read%s.", content.Size(got.size), rest)
	return got
}

// unread returns a clause that says how much follows the bytes that were read, if that was declared.
func (in *Incoming) unread(read int64) string {
	if in.Length <= read {
		return ""
	}
	return fmt.Sprintf("; the last %d bytes were not read", in.Length-read)
}

// isStillArriving reports whether err is the deadline, on a body that has no declared end or is very large.
func (in *Incoming) isStillArriving(err error) bool {
	return (in.mayNeverEnd() || in.Length > MaxBody) && errclass.Of(err).Type == errclass.Timeout
}

const stillArriving = "The body was still arriving at the deadline (timeout), and is shown as far as it came"

func (in *Incoming) interrupted(data []byte, err error) (download, error) {
	if len(data) == 0 || !in.isStillArriving(err) {
		return download{}, err
	}
	read := int64(len(data))
	data, lost := wholeValues(data, in.MediaType())
	return download{data: data, size: int64(len(data)), ending: stillArriving + in.unread(read) + lost + ".", cause: err}, nil
}

// wholeValues drops the unfinished last line of a stream of JSON values, which
// would fail every filter. If it does, lost is a clause that says so.
func wholeValues(data []byte, mediaType content.MediaType) (_ []byte, lost string) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if lost = lostLine(isValues(data, mediaType), data[end:]); lost != "" {
		return data[:end], lost
	}
	return data, ""
}

// isValues reports whether a body that starts so is one JSON value a line.
func isValues(start []byte, mediaType content.MediaType) bool {
	first, _, hasLines := bytes.Cut(start, []byte("\n"))
	return mediaType.IsNDJSON() || hasLines && jsonx.IsContainer(string(first))
}

// lostLine returns a clause that says that a last line is left out, if it must be.
func lostLine(isValues bool, line []byte) string {
	if !isValues || len(line) == 0 || jsonx.IsContainer(string(line)) {
		return ""
	}
	return fmt.Sprintf("; an unfinished line of %d bytes is left out", len(line))
}
