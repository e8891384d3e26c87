package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

const (
	// leastShare is what any value of a line may show, however many lines there are.
	leastShare = 120
	// leastLines are shown however small the window is.
	leastLines = 5
)

// ShowLines shows and holds a reply whose lines are each a JSON object. If they
// do not fit in size, the longest values are cut, so that none crowds the others out.
func (p *Presenter) ShowLines(x *exchange.Exchange, r *exchange.Reply, size int) tool.Result {
	ctx, cancel := x.Grace()
	defer cancel()
	held := newHeld(r)
	text, err := r.Body.Values(ctx)
	if err != nil {
		return p.failed(held, x.Notes(), exchange.ViewFailure(ctx, err))
	}
	var lines []gjson.Result
	for line := range strings.Lines(text) {
		lines = append(lines, gjson.Parse(line))
	}
	q := view.Query{MaxBytes: size}
	share := fairShare(lines, q.Size())

	var shown []string
	window, room, firstCut := body.Window{Total: len(text)}, q.Size(), -1
	for i, line := range lines {
		abridged, isCut := abridge(line, share)
		if room -= len(abridged) + 1; room < 0 && i >= leastLines {
			break
		}
		if isCut && firstCut < 0 {
			firstCut = i
		}
		shown = append(shown, abridged)
		window.End += strings.IndexByte(text[window.End:], '\n') + 1
	}
	result := p.heading(held, true, x.Notes())
	if firstCut >= 0 {
		result += fmt.Sprintf("\nLong values are cut here, and held whole. For the first: read_response "+
			`{"id":%q,"jq":"[., inputs][%d] | .result // .","view":"text"}`, held.id, firstCut)
	}
	if len(shown) > 0 {
		result += "\n\n" + strings.Join(shown, "\n")
	}
	if next := nextCall(held.id, q, window); next != "" {
		result += "\n" + next
	}
	return tool.Text(result)
}

// fairShare returns the most bytes that each value may show for all the lines to fit in size.
func fairShare(lines []gjson.Result, size int) int {
	var lengths []int
	for _, line := range lines {
		size -= len(line.Raw)
		for value := range line.Values() {
			lengths, size = append(lengths, len(value.Raw)), size+len(value.Raw)
		}
	}
	slices.Sort(lengths)
	for i, length := range lengths {
		if share := size / (len(lengths) - i); share < length {
			return max(share, leastShare)
		}
		size -= length
	}
	return slices.Max(append(lengths, 0))
}

// abridge returns a line in which each value over share is a string that holds its start.
func abridge(line gjson.Result, share int) (_ string, isCut bool) {
	var members jsonx.Members
	for key, value := range line.All() {
		json := value.Raw
		if len(json) > share {
			json, isCut = startOf(value, share), true
		}
		members.Add(key.Str, json)
	}
	return members.Object(), isCut
}

// startOf returns a JSON string of at most size bytes that has the start of value.
func startOf(value gjson.Result, size int) string {
	text, mark := jsonx.Text(value), fmt.Sprintf("… (cut from %d bytes)", len(value.Raw))
	for length := size; ; length = length * 9 / 10 { // escapes take room too
		if quoted := jsonx.Quote(content.Cut(text, length) + mark); len(quoted) <= size || length == 0 {
			return quoted
		}
	}
}
