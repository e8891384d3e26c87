// Package events reads a stream of server-sent events as JSON.
package events

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// Format gives jq each event's data: as JSON if it is, and otherwise as a string.
var Format = &format.Format{Name: "event stream", Textual: true, Is: is, JSON: toJSON}

// fields are the names that a line may start with. A comment has none.
var fields = []string{"data", "event", "id", "retry", ""}

// is knows an unlabelled stream by a finished event among lines that are all fields.
func is(src format.Source) bool {
	const headBytes = 64 << 10
	if src.Type.IsEventStream() || src.Ext() == ".sse" {
		return true
	}
	var hasData, hasEvent bool
	for line := range strings.Lines(withLF(src.Head(headBytes))) {
		line, isWhole := strings.CutSuffix(line, "\n")
		name, _, _ := strings.Cut(line, ":")
		if isWhole && !slices.Contains(fields, name) {
			return false
		}
		switch {
		case name == "data":
			hasData = true
		case line == "" && hasData:
			hasEvent = true
		}
	}
	return hasEvent
}

func withLF(data []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
}

func toJSON(src format.Source, _ format.Options) (*document.Document, error) {
	var r reader
	text := withLF(src.Data)
	for line := range strings.Lines(text) {
		r.take(strings.TrimSuffix(line, "\n"))
	}
	r.finish(!strings.HasSuffix(text, "\n"))
	return &document.Document{Text: strings.TrimSuffix(string(r.out), "\n"), Notes: r.notes()}, nil
}

type reader struct {
	out []byte
	// data is the lines of the event being read.
	data []string
	line int

	hasNames bool
	// strays counts the lines that are no field, of which firstStray is the first.
	strays, firstStray int
	ending             string
}

func (r *reader) take(line string) {
	r.line++
	switch name, value, _ := strings.Cut(line, ":"); {
	case line == "":
		r.dispatch()
	case name == "data":
		r.data = append(r.data, strings.TrimPrefix(value, " "))
	case name == "event":
		r.hasNames = true
	case !slices.Contains(fields, name):
		r.strays++
		r.firstStray = cmp.Or(r.firstStray, r.line)
	}
}

func (r *reader) dispatch() {
	if len(r.data) == 0 {
		return
	}
	if data := strings.Join(r.data, "\n"); jsonx.Valid(data) {
		r.out = append(r.out, jsonx.Compact(data)...)
	} else {
		r.out = jsonx.AppendQuote(r.out, data)
	}
	r.out, r.data = append(r.out, '\n'), r.data[:0]
}

// finish settles an event that no blank line ends. Half a line would pass for
// a whole string or number, so it is kept only if its brackets close.
func (r *reader) finish(midLine bool) {
	const maxQuoted = 80
	switch data := strings.Join(r.data, "\n"); {
	case len(r.data) == 0:
	case midLine && !jsonx.IsContainer(data):
		r.ending = fmt.Sprintf("The last event is unfinished and is left out: %s.", jsonx.Quote(content.Abridge(data, maxQuoted)))
	default:
		r.ending = "No blank line ends the last event, so it may be unfinished."
		r.dispatch()
	}
}

func (r *reader) notes() []string {
	var notes []string
	if len(r.out) == 0 {
		notes = append(notes, "No event has data.")
	}
	if r.hasNames {
		notes = append(notes, "Each value is one event's data, without the event's name.")
	}
	if r.strays > 0 {
		notes = append(notes, fmt.Sprintf("Skipped as no part of an event: %d line(s), from line %d.", r.strays, r.firstStray))
	}
	if r.ending != "" {
		notes = append(notes, r.ending)
	}
	return notes
}
