package server

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"runtime"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// ServeStdio serves one client, a message a line. When in ends, it answers the
// pending calls and returns. When ctx ends or out fails, it stops them instead,
// and leaves behind a goroutine that is blocked on in.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	conn := &stdioConn{
		in: bufio.NewReaderSize(in, bufferSize), out: messageWriter{Writer: bufio.NewWriterSize(out, bufferSize)},
		link: newLink(context.WithoutCancel(ctx), ""), pending: map[jsonrpc.ID]bool{}, broken: make(chan error, 1),
	}
	defer conn.link.end()
	defer s.stopCalls() // those that wait for a retry
	conn.settled.L = &conn.mu
	session, err := s.newMCP(func(http.Header) *link { return conn.link }).Connect(ctx, conn, nil)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	case err = <-conn.broken:
	}
	s.stopCalls()
	s.awaitCalls(s.timing.flush)
	return err
}

// A stdioConn is the SDK's connection over stdio. Unlike the SDK's own, it
// survives a bad line, and answers pending calls after the input has ended.
type stdioConn struct {
	in   *bufio.Reader
	link *link

	writing sync.Mutex
	out     messageWriter
	broken  chan error // gets the error of out

	mu      sync.Mutex
	settled sync.Cond // signalled when a call is answered, and on Close
	closed  bool
	// pending has each request that awaits its reply, and whether the client still wants it.
	pending map[jsonrpc.ID]bool
}

func (c *stdioConn) Connect(context.Context) (mcp.Connection, error) { return c, nil }
func (c *stdioConn) SessionID() string                               { return tool.OnlyClient }

func (c *stdioConn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.settled.Broadcast()
	return nil
}

// Read returns the next good message, and answers the bad lines before it.
func (c *stdioConn) Read(context.Context) (jsonrpc.Message, error) {
	if c.in.Buffered() == 0 {
		runtime.Gosched() // the read will block this thread, so let the last message's handler have it
	}
	for {
		message, err := readMessage(c.in)
		if err == nil {
			err = c.track(message)
		}
		if bad, ok := errors.AsType[*messageError](err); ok {
			if err := c.send(func(w *messageWriter) { w.write(bad.reply()) }); err != nil {
				return nil, err
			}
			continue
		}
		if err != nil {
			c.link.endInput()
			c.awaitPending() // the SDK cancels every call when Read fails
		}
		return message, err
	}
}

// track notes a request that needs a reply, or the cancellation of one.
func (c *stdioConn) track(message jsonrpc.Message) error {
	req, ok := message.(*jsonrpc.Request)
	if !ok {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch _, running := c.pending[req.ID]; {
	case running:
		return &messageError{code: jsonrpc.CodeInvalidRequest, reason: "the id is that of a request which is still running"}
	case req.IsCall():
		c.pending[req.ID] = true
	case req.Method == methodCancelled:
		if id, err := jsonrpc.MakeID(gjson.GetBytes(req.Params, "requestId").Value()); err == nil && c.pending[id] {
			c.pending[id] = false
		}
	}
	return nil
}

func (c *stdioConn) awaitPending() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.pending) > 0 && !c.closed {
		c.settled.Wait()
	}
}

// settle forgets a request, and reports whether its reply is still wanted.
func (c *stdioConn) settle(id jsonrpc.ID) (wanted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	wanted = c.pending[id]
	delete(c.pending, id)
	c.settled.Broadcast()
	return wanted
}

// Write sends one message. A request that the client cancelled gets no reply.
func (c *stdioConn) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		before, result, after := c.link.claim(response.Result)
		if wanted := c.settle(response.ID); !wanted {
			return nil
		}
		if response.Error == nil {
			return c.send(func(w *messageWriter) {
				w.write(`{"jsonrpc":"2.0","id":`, jsonx.Encode(response.ID.Raw()), `,"result":`)
				w.around(before, result, after)
				w.write("}")
			})
		}
	}
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return c.send(func(w *messageWriter) { w.write(string(encoded)) })
}

func (c *stdioConn) send(message func(*messageWriter)) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	message(&c.out)
	c.out.write("\n")
	err := c.out.Flush()
	if err != nil && len(c.broken) == 0 {
		c.broken <- err
	}
	return err
}
