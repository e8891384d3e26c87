package exchange

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/memory"
)

// MaxBody is how much of a body the views work on.
const MaxBody = 32 << 20

// A Reading says how much of an answer to read. The zero value reads all that the views work on.
type Reading struct {
	// Limit is how much of the body to read. Zero means [MaxBody].
	Limit int
	// MaxEvents, unless zero, stops a stream after that many.
	MaxEvents int
	// Enough, unless zero, stops a stream that may never end once it has that many bytes.
	Enough   int
	Patience Patience
}

// Receive reads the body: all of it, or as much of a stream as is needed.
func (in *Incoming) Receive(how Reading) (*Reply, error) {
	got, err := in.read(how)
	r := &Reply{Head: in.Head, Partial: got.ending != "", Redactor: in.Redactor(), lease: memory.LeaseOf(in.exchange.call), claimed: in.claimed}
	if err != nil {
		r.Release()
		return nil, err
	}
	in.exchange.Load(r, got.data, r.ContentType())
	if _, isText := r.Body.Text(); !isText && got.cause != nil {
		r.Release()
		return nil, got.cause
	}
	if r.Size == 0 {
		r.Size = max(in.Length, 0) // as HEAD declares it
	}
	if r.Partial {
		r.Remarks = []string{got.ending}
	}
	return r, nil
}

// received is a body as far as it was read.
type received struct {
	data []byte
	// ending says why reading stopped early. It is empty if the body is whole.
	ending string
	// cause is the failure that stopped it, which stands unless the body is text.
	cause error
}

func (in *Incoming) read(how Reading) (received, error) {
	mediaType, limit := in.MediaType(), cmp.Or(how.Limit, MaxBody)
	isStream := mediaType.IsEventStream() || mediaType.IsNDJSON()
	mayNeverEnd := in.Length < 0 && in.Header.Get("Content-Length") == ""
	if isStream || mayNeverEnd && how.MaxEvents > 0 {
		s := stream{mediaType: mediaType, maxEvents: how.MaxEvents, limit: limit, budget: limit}
		if isStream && mayNeverEnd && how.Enough > 0 {
			s.budget = how.Enough
		}
		return s.read(in.keep(limit)), nil
	}
	taken, err := in.Take(limit, 0)
	got := received{data: taken.Bytes}
	switch {
	case err != nil && mayNeverEnd && len(got.data) > 0 && errclass.Of(err).Type == errclass.Timeout:
		data, lost := wholeValues(got.data, mediaType)
		return received{data, "The body was still arriving at the deadline (timeout), and is shown as far as it came" + lost + ".", err}, nil
	case taken.Partial:
		got.ending = "There was more: only the first " + content.Size(int64(limit)) + " were read."
	}
	return got, err
}

// wholeValues drops the unfinished last line of a stream of JSON values, which
// would fail every filter. If it does, lost is a clause that says so.
func wholeValues(data []byte, mediaType content.MediaType) (_ []byte, lost string) {
	first, _, hasLines := bytes.Cut(data, []byte("\n"))
	end := bytes.LastIndexByte(data, '\n') + 1
	if isValues := mediaType.IsNDJSON() || hasLines && jsonx.IsContainer(string(first)); !isValues || end == len(data) || jsonx.IsContainer(string(data[end:])) {
		return data, ""
	}
	return data[:end], fmt.Sprintf("; an unfinished line of %d bytes is left out", len(data)-end)
}
