package exchange

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/memory"
)

// An Incoming is a response whose body is still to be read. It is not safe for concurrent use.
type Incoming struct {
	*fetch.Response
	exchange *Exchange
	// claimed is what the kept part of the body has of the call's lease.
	claimed int64
	// peeked has been read from the response, and is still to be read from here.
	peeked []byte
}

func (in *Incoming) lease() *memory.Lease { return memory.LeaseOf(in.exchange.call) }

func (in *Incoming) isHead() bool { return in.Hops[len(in.Hops)-1].Method == http.MethodHead }

// peek returns the first bytes that arrive. A failure shows again at the next read.
func (in *Incoming) peek() []byte {
	const most = 64 << 10
	start := make([]byte, most)
	n, _ := io.ReadAtLeast(in, start, 1)
	in.peeked = start[:n]
	return in.peeked
}

// Read counts the body for the call's record.
func (in *Incoming) Read(p []byte) (int, error) {
	if len(in.peeked) > 0 {
		n := copy(p, in.peeked)
		in.peeked = in.peeked[n:]
		return n, nil
	}
	n, err := in.Response.Read(p)
	in.exchange.mu.Lock()
	defer in.exchange.mu.Unlock()
	in.exchange.record.Bytes += int64(n)
	return n, err
}

// Taken is the start of a body, or all of it.
type Taken struct {
	Bytes []byte
	// Partial reports that the body goes on after Bytes, or may.
	Partial bool
	// Size is the decoded size of the whole body, or -1 if that is not known.
	Size int64
}

// Take reads at most limit bytes of the body. If that is not all, and the size
// is not declared, it reads on to countTo bytes to learn it, keeping nothing.
// A failure while only counting leaves the size unknown and is no error.
// With an error it returns what had arrived.
func (in *Incoming) Take(limit, countTo int) (Taken, error) {
	if in.isHead() {
		return Taken{Size: in.Length}, nil
	}
	data, err := in.keep(limit).readAll()
	size := int64(len(data))
	whole, partial := Taken{Bytes: data, Size: size}, Taken{Bytes: data, Size: in.Length, Partial: true}
	switch {
	case err != nil:
		return partial, err
	case size < int64(limit):
		return whole, nil
	case in.Length > size && in.Redactions() == 0, in.Length < 0 && in.MediaType().IsEventStream():
		return partial, nil
	case in.Length >= 0: // one byte more tells whether this is all
		countTo = limit
	}
	uncounted := int64(max(countTo-limit, 0))
	rest, err := io.Copy(io.Discard, io.LimitReader(in.Response, uncounted+1))
	if counted := err == nil && rest <= uncounted; counted {
		partial.Size, partial.Partial = size+rest, rest > 0
	}
	return partial, nil
}

// keep returns a reader of at most limit bytes of the body, for a caller that
// holds what it reads in memory. It waits while too many large bodies are held.
func (in *Incoming) keep(limit int) *keeper {
	return &keeper{incoming: in, lease: in.lease(), limit: int64(limit)}
}

// A keeper claims memory for a body as it arrives.
type keeper struct {
	incoming    *Incoming
	lease       *memory.Lease
	limit, read int64
	// ahead is what has been claimed and not yet read.
	ahead int64
}

func (k *keeper) Read(p []byte) (int, error) {
	if k.read >= k.limit {
		return 0, io.EOF
	}
	n, err := k.incoming.Read(p[:min(int64(len(p)), k.limit-k.read)])
	k.read += int64(n)
	k.ahead -= int64(n)
	if k.ahead >= 0 {
		return n, err
	}
	if err := k.lease.Claim(k.incoming.exchange.clock, -k.ahead); err != nil {
		return n, &fetch.Error{Cause: waitedFor("other large responses to finish", err), Hops: k.incoming.Hops, MayHaveArrived: true}
	}
	k.incoming.claimed, k.ahead = k.incoming.claimed-k.ahead, 0
	return n, err
}

// readAll allocates once when the size is declared and memory is plentiful.
func (k *keeper) readAll() ([]byte, error) {
	expected := min(k.incoming.Length, k.limit)
	if expected <= 0 || !k.lease.Advance(expected) {
		return io.ReadAll(k)
	}
	k.ahead = expected
	k.incoming.claimed += expected
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := buffer.ReadFrom(k)
	return buffer.Bytes(), err
}

// waitedFor classifies the end of a call's context during a wait.
func waitedFor(what string, err error) *errclass.Error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errclass.Timeout.Errorf("Timed out while waiting for %s", what)
	}
	return errclass.Classify(err, errclass.Reading)
}
