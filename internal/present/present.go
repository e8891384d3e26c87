// Package present shows a window of a reply, and holds the reply. It sends nothing.
package present

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// A Presenter shows replies, and holds those that it showed only in part. It is safe for concurrent use.
type Presenter struct {
	store *store
}

// New returns a presenter that holds nothing yet.
func New() *Presenter {
	return &Presenter{store: newStore(bodyLimit, conversionLimit, storeLifetime)}
}

// Show returns the part of a reply that w asks for.
func (p *Presenter) Show(x *exchange.Exchange, r *exchange.Reply, w Wish) tool.Result {
	ctx, cancel := timeFor(x, r)
	defer cancel()
	lines := slices.Concat(HeadLines(&r.Head, w.Trace), x.Notes())
	if r.IsFor(w.JQ) {
		if !r.OK() {
			if excerpt := r.Excerpt(); excerpt != "" {
				lines = append(lines, "The status is not 2xx, and the body says: "+excerpt)
			}
		}
		asked := r.Asking(r.Located(ctx, w.Query))
		asked.MayShape = true
		return p.show(ctx, newHeld(r), lines, asked)
	}
	// An error's body says what went wrong, and a filter for the expected one would hide it.
	if w.Filters() {
		lines = append(lines, "The status is not 2xx, so the body is shown unfiltered.")
	}
	return p.show(ctx, newHeld(r), lines, body.Inquiry{Query: exchange.Unfiltered(w.Query)})
}

// Export returns the whole of what w selects from a reply, and the lines that
// describe it. If it cannot, it holds the reply and returns the failure to show.
func (p *Presenter) Export(x *exchange.Exchange, r *exchange.Reply, w Wish) (_ body.Extraction, lines []string, failure *tool.Result) {
	ctx, cancel := timeFor(x, r)
	defer cancel()
	held := newHeld(r)
	file, err := r.Body.Extract(ctx, r.Asking(r.Located(ctx, w.Query)))
	lines = slices.Concat(HeadLines(&r.Head, w.Trace), x.Notes(), file.Notes, held.Reported(ctx))
	if err != nil {
		result := p.failed(held, append(lines, "Nothing was saved."), exchange.ViewFailure(ctx, err))
		return body.Extraction{}, nil, &result
	}
	return file, slices.Concat([]string{held.status}, lines, r.Remarks), nil
}

// Recall shows a held reply again.
func (p *Presenter) Recall(x *exchange.Exchange, id string, w Wish) (tool.Result, error) {
	held := p.store.use(x.Context(), strings.TrimSpace(id))
	if held == nil {
		return tool.Result{}, errclass.InvalidParameter.Errorf("no response is held under this id: it has expired, " +
			"made room for newer ones, or came from another server process; fetch it again")
	}
	asked := held.Asking(w.Query)
	asked.MayShape = true
	return p.show(x.Context(), held, x.Notes(), asked), nil
}

// Held returns the reply that is held under id, or nil. It stays readable until the call ends.
func (p *Presenter) Held(x *exchange.Exchange, id string) *exchange.Reply {
	if held := p.store.use(x.Context(), strings.TrimSpace(id)); held != nil {
		return held.Reply
	}
	return nil
}

func newHeld(r *exchange.Reply) *heldReply {
	return &heldReply{Reply: r, status: StatusLine(&r.Head, r.Size)}
}

// show renders a reply: its status line, the given lines, notes, and then the content.
func (p *Presenter) show(ctx context.Context, held *heldReply, lines []string, asked body.Inquiry) tool.Result {
	window, err := held.Body.View(ctx, asked)
	lines = slices.Concat(lines, window.Notes)
	if !window.Whole && asked.Offset == 0 {
		lines = append(lines, held.Reported(ctx)...)
	}
	if err != nil {
		isLines := len(held.Hops) == 0 || held.MediaType().IsNDJSON()
		if isLines && asked.JQ != "" && !strings.Contains(asked.JQ, "inputs") {
			lines = append(lines, "jq runs on each line by itself. To have them all as one array, begin with [., inputs] |")
		}
		return p.failed(held, lines, exchange.ViewFailure(ctx, err))
	}
	text := p.heading(held, !window.Whole || held.Partial || held.id != "", lines)
	if window.Text != "" {
		text += "\n\n" + window.Text
	}
	if next := nextCall(held.id, asked.Query, window); next != "" {
		text = strings.TrimSuffix(text, "\n") + "\n" + next
	}
	result := tool.Text(text)
	if window.Image != nil {
		result.Content = append(result.Content, tool.Block{Image: window.Image})
	}
	return result
}

// heading returns the lines above the content, and holds the reply if keep is set.
func (p *Presenter) heading(held *heldReply, keep bool, lines []string) string {
	status := held.status
	if keep {
		status += ", id=" + p.store.hold(held)
	}
	return strings.Join(slices.Concat([]string{status}, lines, held.Remarks), "\n")
}

// failed reports a view that could not be made, of a response that did arrive.
func (p *Presenter) failed(held *heldReply, lines []string, failure *errclass.Error) tool.Result {
	return tool.Failed(failure.Type, fmt.Sprintf("%s\n\n%v\nThe response is held: try again with read_response, which sends nothing.",
		p.heading(held, true, lines), failure))
}

// nextCall returns the line that says how to go on, or "" if nothing follows.
func nextCall(id string, q view.Query, window body.Window) string {
	if !window.Shaped && window.End == window.Total {
		return ""
	}
	if q.View == view.Auto {
		q.View = ""
	}
	if window.Shaped {
		q.JQ = "."
	}
	arguments := jsonx.Members{`"id":"` + id + `"`}
	for _, inForce := range [][2]string{{"view", q.View}, {"section", q.Section}, {"selector", q.Selector}, {"find", q.Find}, {"jq", q.JQ}} {
		if name, value := inForce[0], inForce[1]; value != "" {
			arguments.Add(name, jsonx.Quote(value))
		}
	}
	if window.Shaped {
		return "Change the filter to pick what you need: read_response " + arguments.Object()
	}
	if q.MaxBytes != view.DefaultBytes {
		arguments.Add("max_bytes", jsonx.Encode(q.MaxBytes))
	}
	arguments.Add("offset", jsonx.Encode(window.End))
	return fmt.Sprintf("Cut at byte %d of %d. Next: read_response %s", window.End, window.Total, arguments.Object())
}
