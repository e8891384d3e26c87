package present

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// A Wish is what a caller wants to see of a reply.
type Wish struct {
	view.Query
	Trace bool
}

// Failure is [tool.Error] with the call's notes, and the trace if that was asked for.
func (w Wish) Failure(x *exchange.Exchange, err error) tool.Result {
	failure := errclass.Of(err)
	lines := slices.Concat([]string{failure.Error()}, x.Notes())
	if w.Trace {
		lines = append(lines, traceLines(fetch.ErrorOf(err).Hops)...)
	}
	return tool.Failed(failure.Type, strings.Join(lines, "\n"))
}

// timeFor returns the context in which to show r. Reading a part may have used up the call's time.
func timeFor(x *exchange.Exchange, r *exchange.Reply) (context.Context, context.CancelFunc) {
	if r.Partial {
		return x.Grace()
	}
	return x.Context(), func() {}
}

// classify gives the type and the way out of a view that could not be made.
func classify(ctx context.Context, err error) *errclass.Error {
	switch {
	case ctx.Err() == nil:
		return errclass.InvalidParameter.Errorf("%v", err)
	case errors.Is(err, worker.ErrNoTurn):
		return errclass.Timeout.Errorf("The timeout passed while other calls' conversions had every worker.")
	}
	return errclass.Timeout.Errorf(`The timeout passed while the body was being converted or searched. Give a longer timeout, ask for less, or use view "raw".`)
}
