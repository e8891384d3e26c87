package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A link is where a client waits for replies: stdio, one HTTP request, or an SSE
// stream. No reply can be collected elsewhere, so its calls end with it.
//
// It also carries their results past the SDK, which would copy and rescan each
// several times. A result is parked here, the SDK encodes its ticket, and the
// transport has the link put the result in the ticket's place.
type link struct {
	ctx context.Context
	end context.CancelFunc
	// input ends when the client can send nothing more, and so answer no question.
	input    context.Context
	endInput context.CancelFunc
	// lateHandshake is that of a client which fell back to one. The SDK does not record it.
	lateHandshake atomic.Pointer[mcp.InitializeParams]
	// sender is from [senderOf], or empty for the process's only client.
	sender string

	parked sync.Map // of members, by ticket
}

func newLink(ctx context.Context, sender string) *link {
	l := &link{sender: sender}
	l.ctx, l.end = context.WithCancel(ctx)
	l.input, l.endInput = context.WithCancel(l.ctx)
	return l
}

// park keeps result until its ticket is claimed.
func (l *link) park(result members) (ticket string) {
	ticket = rand.Text()
	l.parked.Store(ticket, result)
	return ticket
}

// claim cuts a message around the member that holds a ticket, and returns the
// result that belongs there. With no ticket in it, all of the message is before.
func (l *link) claim(message []byte) (before []byte, result members, after []byte) {
	before, rest, _ := bytes.Cut(message, []byte(ticketMember))
	ticket, after, _ := bytes.Cut(rest, []byte(`"`))
	parked, ok := l.parked.LoadAndDelete(string(ticket))
	if !ok {
		return message, nil, nil
	}
	return before, parked.(members), after
}
