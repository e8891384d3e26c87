package tools

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

const (
	defaultWindow = 16384
	// maxCostlyViews bounds the jq processes, large pages and images at work at once.
	maxCostlyViews = 4
)

var views = []string{view.Auto, view.Page, view.Outline, view.Raw}

func viewParams(q *view.Query) []param {
	return []param{
		choiceParam(&q.View, "view", views, "auto: main content; page: with menus; outline: headings or JSON shape; raw: source."),
		stringParam(&q.Section, "section", "One section, by heading text or anchor id."),
		stringParam(&q.Find, "find", "Case-insensitive regex; gives matches with context and offsets."),
		stringParam(&q.JQ, "jq", "jq filter over the whole JSON, or over each NDJSON line."),
		intParam(&q.MaxBytes, "max_bytes", defaultWindow, 1, noMaximum, "Bytes to show, up to 4 MiB."),
		intParam(&q.Offset, "offset", 0, 0, noMaximum, "Byte of the view to start at."),
	}
}

// A viewer shows responses, and holds those that it showed only in part.
type viewer struct {
	store  *store
	costly *semaphore.Weighted
}

func newViewer() *viewer {
	return &viewer{store: newStore(storeLimit, storeLifetime), costly: semaphore.NewWeighted(maxCostlyViews)}
}

// A reading is how a caller wants a response read and shown.
type reading struct {
	view.Query
	maxEvents int
	trace     bool
	// notes are shown with the content.
	notes []string
	// fragment is tried as the section, if there is no other.
	fragment string
	// verbatim shows large JSON itself, rather than its shape.
	verbatim bool
}

// failure is [ErrorResult] with the trace, if that was asked for.
func (r *reading) failure(err error) Result {
	result := ErrorResult(err)
	if hops := engineError(err).Hops; r.trace && len(hops) > 0 {
		result.Content[0].Text += "\n" + strings.Join(traceLines(hops), "\n")
	}
	return result
}

// present reads a response's body and shows it.
func (v *viewer) present(ctx context.Context, call *Call, response *fetch.Response, r reading) Result {
	if !response.OK() { // the body says what went wrong, and a filter for the expected one would hide that
		if r.Filters() {
			r.notes = append(r.notes, "The status is not 2xx, so the body is shown unfiltered.")
		}
		if r.View == view.Outline {
			r.View = view.Auto
		}
		r.Query, r.verbatim = view.Query{Selection: view.Selection{View: r.View}, MaxBytes: r.MaxBytes}, true
	} else if final, err := url.Parse(response.URL()); err == nil {
		r.fragment = final.Fragment
	}
	received, err := receive(call, response, r)
	if err != nil {
		return r.failure(err)
	}
	size := int64(len(received.Bytes))
	if size == 0 {
		size = max(received.Size, 0) // as HEAD declares it
	}
	return v.show(ctx, &heldResponse{
		status: statusLine(&response.Head, size),
		ending: received.ending,
		body:   view.NewBody(received.Bytes, response.ContentType(), response.URL(), received.Partial),
	}, headLines(&response.Head, r.trace), r)
}

// show renders a response: its status line, the given lines, notes, and then the content.
func (v *viewer) show(ctx context.Context, held *heldResponse, lines []string, r reading) Result {
	window, err := v.window(ctx, held.body, &r)
	status := held.status
	if err != nil || !window.Whole || held.ending != "" || held.id != "" {
		status += ", id=" + v.store.hold(held)
	}
	lines = slices.Concat([]string{status}, lines, r.notes, window.Notes)
	if held.ending != "" {
		lines = append(lines, held.ending)
	}
	text := strings.Join(lines, "\n")
	if err != nil {
		return failedResult(errclass.InvalidParameter,
			fmt.Sprintf("%s\n\n%s: %v\nThe response is held: try again with read_response, which sends nothing.", text, errclass.InvalidParameter, err))
	}
	if window.Text != "" {
		text += "\n\n" + window.Text
	}
	if next := nextCall(held.id, r.Query, window); next != "" {
		text = strings.TrimSuffix(text, "\n") + "\n" + next
	}
	result := textResult(text)
	if window.Image != nil {
		result.Content = append(result.Content, Block{Image: window.Image})
	}
	return result
}

// window settles r's section, and returns its window on body.
func (v *viewer) window(ctx context.Context, body *view.Body, r *reading) (view.Window, error) {
	if body.IsCostly(r.Selection) {
		if err := v.costly.Acquire(ctx, 1); err != nil {
			return view.Window{}, err
		}
		defer v.costly.Release(1)
	}
	isProse := r.View == view.Auto || r.View == view.Page
	if r.fragment != "" && r.Section == "" && r.JQ == "" && isProse && body.HasAnchor(r.fragment) {
		r.Section = r.fragment
	}
	return body.Show(ctx, r.Query, !r.verbatim)
}

// nextCall returns the line that says how to go on, or "" if nothing follows.
func nextCall(id string, q view.Query, window view.Window) string {
	arguments := jsonx.Members{`"id":"` + id + `"`}
	if window.Shaped {
		arguments.Add("jq", `"."`)
		return "Change the filter to pick what you need: read_response " + arguments.Object()
	}
	if window.End == window.Total {
		return ""
	}
	if q.View == view.Auto {
		q.View = ""
	}
	for _, inForce := range [][2]string{{"view", q.View}, {"section", q.Section}, {"find", q.Find}, {"jq", q.JQ}} {
		if name, value := inForce[0], inForce[1]; value != "" {
			arguments.Add(name, jsonx.Quote(value))
		}
	}
	if q.MaxBytes != defaultWindow {
		arguments.Add("max_bytes", jsonx.Encode(q.MaxBytes))
	}
	arguments.Add("offset", jsonx.Encode(window.End))
	return fmt.Sprintf("Cut at byte %d of %d. Next: read_response %s", window.End, window.Total, arguments.Object())
}

type readResponseArgs struct {
	reading
	id string
}

func (v *viewer) readResponseTool() Tool {
	return define(Tool{
		Name:  "read_response",
		Title: "Read a held response",
		Description: "Page through or filter a response that you already received, by the id in its first line. " +
			"It sends nothing, so it is safe after a POST. Responses are held for 15 minutes.",
		Hints: readsLocal,
	}, handler[readResponseArgs]{
		params: func(a *readResponseArgs) []param {
			return append([]param{stringParam(&a.id, "id", "The response's id.").mustBeGiven()}, viewParams(&a.Query)...)
		},
		run: func(ctx context.Context, _ *Call, a *readResponseArgs) (Result, error) {
			if err := a.Check(); err != nil {
				return Result{}, errclass.InvalidParameter.Errorf("%v", err)
			}
			held := v.store.get(strings.TrimSpace(a.id))
			if held == nil {
				return Result{}, errclass.InvalidParameter.Errorf("no response is held under this id: it has expired, " +
					"made room for newer ones, or came from another server process; fetch it again")
			}
			return v.show(ctx, held, nil, a.reading), nil
		},
	})
}
