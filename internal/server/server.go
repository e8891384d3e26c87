// Package server serves a set of tools over MCP: on stdio, streamable HTTP or SSE.
package server

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// maxMessage is the largest message that any transport accepts.
const maxMessage = 32 << 20

// timing holds the server's delays, which tests shorten.
type timing struct {
	// progress is the time between notifications of a long call.
	progress time.Duration
	// After the order to stop, requests may still come in for arrival, calls
	// may go on for drain, and their replies may then take flush. Streams stay
	// open for linger after the last reply.
	arrival, drain, flush, linger time.Duration
	// header, body and write are how long an HTTP client may take over each.
	header, body, write time.Duration
	// notice is how long after hanging up a client may still send its cancellation.
	notice time.Duration
	// quiet is how long after the last call its memory goes back to the system.
	quiet time.Duration
	// answer is how long a person has for a question.
	answer time.Duration
}

var defaultTiming = timing{
	progress: 2 * time.Second,
	arrival:  250 * time.Millisecond, drain: 8 * time.Second, flush: time.Second, linger: 500 * time.Millisecond,
	header: 10 * time.Second, body: time.Minute, write: time.Minute,
	notice: 2 * time.Second, quiet: 5 * time.Second, answer: 10 * time.Minute,
}

// A Server answers MCP requests with a set of tools. It serves one transport, once.
type Server struct {
	identity mcp.Implementation
	set      *tool.Set
	log      *slog.Logger
	timing   timing

	exchanges exchanges
	slots     *slots
	questions semaphore
	// roundTrips is what [roundTrip.open] points to.
	roundTrips sync.Map
	// unanswered counts the calls that wait, run or are being answered.
	unanswered atomic.Int64
	quiet      *time.Timer
	// stopped ends when running calls must give up.
	stopped   context.Context
	stopCalls context.CancelFunc
}

// New returns a server that goes by the given name and version.
func New(name, version string, set *tool.Set, log *slog.Logger) *Server {
	s := &Server{
		identity: mcp.Implementation{Name: name, Version: version}, set: set,
		log: log, timing: defaultTiming, slots: newSlots(), questions: make(semaphore, maxQuestions),
	}
	s.stopped, s.stopCalls = context.WithCancel(context.Background())
	s.quiet = time.AfterFunc(s.timing.quiet, returnMemory)
	return s
}

// returnMemory gives back what a burst of calls left. An idle process allocates
// nothing, so the runtime would keep it for minutes.
func returnMemory() {
	runtime.GC() // pooled buffers survive one collection
	debug.FreeOSMemory()
}

// Call runs one tool and logs it. It fails only if there is no such tool.
// The call's slot and memory are held until ctx ends, so that replies which
// wait to be written count against the limits too.
func (s *Server) Call(ctx context.Context, name string, call *tool.Call) (tool.Result, error) {
	return s.call(ctx, name, call, "")
}

// call is [Server.Call] for a client as [slots.take] knows it.
func (s *Server) call(ctx context.Context, name string, call *tool.Call, client string) (tool.Result, error) {
	call.Tool = name
	began, running := time.Now(), endingWith(ctx, s.stopped)
	s.unanswered.Add(1)
	context.AfterFunc(ctx, func() {
		s.unanswered.Add(-1)
		s.quiet.Reset(s.timing.quiet)
	})

	called := s.set.Find(name)
	if called == nil {
		whole, err := s.set.Whole(running)
		if err != nil {
			return tool.Failed(errclass.Other, err.Error()), nil
		}
		if called = whole.Find(name); called == nil {
			return tool.Result{}, whole.Unknown(name)
		}
	}

	var result tool.Result
	if err := s.slots.take(running, ctx, client); err != nil {
		result = tool.Error(errclass.Classify(err, errclass.Resolving))
	} else {
		result = s.runSafely(running, called, call)
	}
	s.logCall(ctx, name, call.Record, result.Failure, time.Since(began))
	return result, nil
}

// runSafely turns a panic into the failure of one call. It logs the stack but
// not the panic's value, which could quote a request.
func (s *Server) runSafely(ctx context.Context, called *tool.Tool, call *tool.Call) (result tool.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("A tool panicked", "tool", called.Name, "type", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
			result = tool.Error(errclass.Other.Errorf("The call failed on an internal error, which the server has logged"))
		}
	}()
	return called.Run(ctx, call)
}

func (s *Server) logCall(ctx context.Context, name string, record tool.Record, failure errclass.Type, took time.Duration) {
	attrs := append(make([]slog.Attr, 0, 7), slog.String("tool", name))
	if record.Host != "" {
		attrs = append(attrs, slog.String("method", record.Method), slog.String("host", record.Host))
	}
	if record.Status != 0 {
		attrs = append(attrs, slog.Int("status", record.Status))
	}
	if failure != "" {
		attrs = append(attrs, slog.String("error", string(failure)))
	}
	attrs = append(attrs, slog.Int64("bytes", record.Bytes), slog.Duration("duration", took.Round(10*time.Microsecond)))
	s.log.LogAttrs(ctx, slog.LevelInfo, "call", attrs...)
}

// awaitCalls waits until every call has been answered, but no longer than limit.
func (s *Server) awaitCalls(limit time.Duration) {
	for deadline := time.Now().Add(limit); s.unanswered.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
}

// endingWith returns a context that ends with ctx or with other. One of them must end.
func endingWith(ctx, other context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	detach := context.AfterFunc(other, cancel)
	context.AfterFunc(ctx, func() { detach() })
	return ctx
}
