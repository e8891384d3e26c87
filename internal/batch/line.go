package batch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

type state int

const (
	unsent state = iota
	succeeded
	failed
	// unfinished is a read that got only a part, or a write that was not refused and is not known to have succeeded.
	unfinished
	// unknown is a write that got no answer, and may have arrived.
	unknown
)

// A line is what became of one item.
type line struct {
	item   Item
	state  state
	status int
	// result and failure are JSON, or empty.
	result, failure string
	// body is the JSON of an answer that the view could not be applied to.
	body  string
	notes []string
}

func (l *line) encode() string {
	members := jsonx.Members{`"item":` + string(l.item)}
	switch {
	case l.state == unsent:
		members.Add("sent", "false")
	case l.state == unknown:
		members.Add("arrived", `"unknown"`)
	case l.status != 0:
		members.Add("status", strconv.Itoa(l.status))
	}
	for _, part := range [][2]string{{"result", l.result}, {"error", l.failure}, {"body", l.body}} {
		if name, json := part[0], part[1]; json != "" {
			members.Add(name, json)
		}
	}
	if len(l.notes) > 0 {
		members.Add("notes", jsonx.Encode(l.notes))
	}
	return members.Object()
}

// fail records a request that got no answer.
func (l *line) fail(err error, isWrite bool) {
	l.state, l.failure = failed, jsonx.Quote(errclass.Of(err).Error())
	if isWrite && fetch.ErrorOf(err).MayHaveArrived {
		l.state = unknown
	}
}

// maxFailureBody is enough of an error's body to tell what went wrong.
const maxFailureBody = 4 << 10

// take records an answer.
func (r *run) take(l *line, reply *exchange.Reply) {
	l.status, l.notes = reply.Status, slices.Clone(reply.Remarks)
	if reply.Redirected() {
		l.notes = append(l.notes, "Redirected to "+reply.Hops[len(reply.Hops)-1].Method+" "+reply.URL())
	}
	whole := view.Selection{View: view.Auto}
	var viewErr error
	if reply.IsFor(r.selection.JQ) {
		var notes []string
		l.result, notes, viewErr = r.render(l.item, reply, r.selection, exchange.MaxBody/len(r.lines))
		l.notes = append(l.notes, notes...)
	}
	switch {
	case !reply.OK():
		body, _, _ := r.render(l.item, reply, whole, maxFailureBody) // the status says enough without it
		l.failure = cmp.Or(body, jsonx.Quote(reply.StatusLine()))
	case viewErr != nil:
		l.failure = jsonx.Quote(errclass.Of(viewErr).Error())
		l.body, _, _ = r.render(l.item, reply, whole, maxFailureBody)
	}
	if r.writes || r.selection != whole {
		l.notes = append(l.notes, reply.Reported(r.exchange.Context())...)
	}
	switch {
	case r.writes:
		l.state = stateOfWrite(reply) // it has been done even if its answer cannot be shown
	case !reply.OK(), viewErr != nil:
		l.state = failed
	case reply.Partial:
		l.state = unfinished
	default:
		l.state = succeeded
	}
}

func stateOfWrite(reply *exchange.Reply) state {
	switch {
	case reply.Refused():
		return failed
	case !reply.OK(), reply.Partial, view.TroubleIn(reply.Body.JSON()).Failure != "":
		return unfinished
	}
	return succeeded
}

// render returns what s selects from a reply as one JSON value, or "" if that is nothing.
func (r *run) render(item Item, reply *exchange.Reply, s view.Selection, limit int) (json string, notes []string, _ error) {
	ctx, cancel := r.exchange.Grace()
	defer cancel()
	asked := reply.Asking(reply.Located(ctx, view.Query{Selection: s, MaxBytes: max(limit, view.DefaultBytes+1)}))
	asked.Variables.Item = string(item)
	window, err := reply.Body.View(ctx, asked)
	if err != nil {
		return "", window.Notes, exchange.ViewFailure(ctx, err)
	}
	text, notes := content.Cut(window.Text, limit), window.Notes
	if err := memory.LeaseOf(ctx).Claim(ctx, int64(len(text))); err != nil {
		return "", notes, exchange.ViewFailure(ctx, err)
	}
	if window.Image != nil {
		notes = append(slices.Clip(notes), "A line shows no image: read it in a call of its own.")
	}
	if window.End < window.Total || len(text) < len(window.Text) {
		cut := fmt.Sprintf("INCOMPLETE: the line holds only the first %d of %d bytes.", len(text), window.Total)
		return jsonx.Quote(text + "…"), append(slices.Clip(notes), cut), nil
	}
	return asJSON(text, s, reply.Body.JSON() != ""), notes, nil
}

// asJSON returns a view's text as the data that it is, or else as a string. Several results of a filter make an array.
func asJSON(text string, s view.Selection, bodyIsJSON bool) string {
	keepsData := s.Find == "" && (s.View == view.Auto || s.View == view.Page)
	switch {
	case text == "":
		return ""
	case keepsData && s.JQ != "" && strings.Contains(text, "\n"):
		text = "[" + strings.ReplaceAll(text, "\n", ",") + "]"
	case !keepsData, s.JQ == "" && !bodyIsJSON:
		return jsonx.Quote(text)
	}
	if !jsonx.Valid(text) { // the view only describes the body
		return jsonx.Quote(text)
	}
	return jsonx.Compact(text)
}
