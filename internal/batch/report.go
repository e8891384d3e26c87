package batch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
)

// reply returns the lines as one body.
func (r *run) reply() *exchange.Reply {
	reply := &exchange.Reply{Head: fetch.Head{Reason: r.tally()}, Redactor: r.exchange.Client().Redactor()}
	if remark := r.shortfall(); remark != "" {
		reply.Remarks = []string{remark}
	}
	reply.Remarks = append(reply.Remarks, r.liftCommonNotes()...)
	var lines []byte
	for _, l := range r.lines {
		lines = append(append(lines, l.encode()...), '\n')
	}
	r.exchange.Load(reply, lines, "application/x-ndjson")
	return reply
}

func (r *run) tally() string {
	tally := fmt.Sprintf("%d item(s)", len(r.lines))
	if done := len(r.itemsThat(succeeded)); done < len(r.lines) {
		tally += fmt.Sprintf(", %d done", done)
	}
	return tally
}

// shortfall says what did not succeed, or returns "" if all did.
func (r *run) shortfall() string {
	if len(r.lines) == 0 {
		return "each gave no items, so nothing was sent."
	}
	done := r.itemsThat(succeeded)
	if len(done) == len(r.lines) {
		return ""
	}
	sentences := []string{"INCOMPLETE."}
	if r.exchange.Context().Err() != nil {
		sentences = append(sentences, "The timeout passed.")
	} else if r.writes {
		sentences = append(sentences, "Writes stop at the first failure.")
	}
	say := func(label string, items []Item) {
		if len(items) > 0 {
			sentences = append(sentences, label+": "+names(items)+".")
		}
	}
	if r.writes {
		say("Done, and not to be sent again", done)
		say("Sent, and may have been done, but the answer reports a failure or no outcome", r.itemsThat(unfinished))
	} else {
		say("Answered, but not to the end", r.itemsThat(unfinished))
	}
	say("Failed", r.itemsThat(failed))
	say("No answer came, so it is unknown whether this write arrived", r.itemsThat(unknown))
	say("Not sent", r.itemsThat(unsent))
	return strings.Join(sentences, " ")
}

// names lists a few items, and of many the first and the last. The lines have them all.
func names(items []Item) string {
	const most = 6
	if len(items) > most {
		return fmt.Sprintf("%d items, %s, …, %s", len(items), names(items[:most/2]), items[len(items)-1].Name())
	}
	named := make([]string, len(items))
	for i, item := range items {
		named[i] = item.Name()
	}
	return strings.Join(named, ", ")
}

// liftCommonNotes takes the notes that every line has out of the lines, so that each is said once.
func (r *run) liftCommonNotes() []string {
	if len(r.lines) == 0 {
		return nil
	}
	common := slices.DeleteFunc(slices.Clone(r.lines[0].notes), func(note string) bool {
		return slices.ContainsFunc(r.lines, func(l line) bool { return !slices.Contains(l.notes, note) })
	})
	for i, l := range r.lines {
		r.lines[i].notes = slices.DeleteFunc(l.notes, func(note string) bool { return slices.Contains(common, note) })
	}
	return common
}
