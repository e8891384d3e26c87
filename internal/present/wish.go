package present

import (
	"context"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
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
