package pager

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/listing"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// An ending says why a walk stopped before its last page. The zero value is for one that did not.
type ending struct {
	// reason is a clause.
	reason string
	// unread, if not nil, is the request with which to go on.
	unread *fetch.Request
	// advice, if not empty, is a sentence that says what else to try.
	advice string
}

const (
	reasonMaxPages = "max_pages was reached"
	reasonTimeout  = "the timeout passed"
)

func elsewhere(req *fetch.Request) ending {
	return ending{reason: fmt.Sprintf("the next page is on another origin, which is not followed: %s", req.URL.Redacted())}
}

// failed is the ending of a walk whose request for the next page failed.
func failed(req *fetch.Request, err error) ending {
	if cause := errclass.Of(err); cause.Type != errclass.Timeout {
		return ending{reason: fmt.Sprintf("the next one failed with %v", cause), unread: req}
	}
	return ending{reason: reasonTimeout, unread: req}
}

// doubted is the ending of a walk that found no way on, though something says that there is one.
func (w *walk) doubted(d listing.Doubt) ending {
	end := ending{reason: d.Evidence}
	switch {
	case d.Evidence == "":
		return ending{}
	case d.Next == "":
		end.advice = "Without next, that link is followed."
	case strings.Join(strings.Fields(d.Next), "") == strings.Join(strings.Fields(w.Next), ""):
	case w.MaxPages > 1:
		end.advice = "If the API names its argument so, try next: " + d.Next
	default:
		end.advice = "If the API names its argument so, try max_pages with next: " + d.Next
	}
	if w.Next != "" {
		end.reason = "next led no further, though " + end.reason
	}
	return end
}

// reply returns the pages as one, under the first one's head.
func (w *walk) reply(end ending) *exchange.Reply {
	whole, joined := exchange.Join(w.replies), w.pages[0]
	var notes []string
	if len(w.pages) > 1 {
		var merged string
		merged, notes = listing.Merge(w.pages)
		if joined.IsXML {
			notes = append(notes, "The XML pages are joined as the JSON that jq sees of them.")
		}
		joined = listing.Read(listing.Response{JSON: merged})
		w.exchange.Load(whole, []byte(merged), "application/json")
		whole.Size, whole.Header = w.size, whole.Header.Clone()
		whole.Header.Del("Link")
		whole.Header.Del("X-Next-Page")
	}
	if end.reason == "" && (w.MaxPages > 1 || whole.Size > int64(w.ShownBytes)) {
		doubt, lateStart := listing.Uncounted(w.pages, joined)
		if w.MaxPages > 1 || !w.filterShows(doubt.CountKey) {
			end = w.doubted(doubt)
		}
		if lateStart != "" && w.MaxPages > 1 {
			notes = append(notes, lateStart)
		}
	}
	if foundNoWayOn := len(w.pages) == 1 && w.MaxPages > 1 && w.Next == ""; foundNoWayOn && end.reason == "" {
		end = w.doubted(listing.Full(joined))
	}
	if w.MaxPages > 1 {
		troubles, cause := w.troubles(joined, end.reason)
		end.reason, notes = cmp.Or(end.reason, cause), append(notes, troubles...)
	}
	for _, remark := range slices.Concat(w.verdict(end), notes) {
		whole.Remarks = append(whole.Remarks, whole.Redactor.Shown(remark))
	}
	whole.HasMore = end.reason != ""
	whole.Partial = whole.HasMore && w.MaxPages > 1
	return whole
}

// filterShows reports whether the caller's filter asks for a key, and so does not hide it.
func (w *walk) filterShows(key string) bool {
	isPunctuation := func(r rune) bool { return strings.ContainsRune(`."{}[](),:| `, r) }
	return slices.Contains(strings.FieldsFunc(w.Filter, isPunctuation), key)
}

// troubles returns what the pages say against themselves, unless joined or reason
// has it, and a clause if a part of the list may be missing for it.
func (w *walk) troubles(joined *listing.Page, reason string) (notes []string, cause string) {
	const maxNotes = 5
	shown := view.TroubleIn(joined.JSON)
	known := map[string]bool{"": true, shown.Failure: true, shown.Warning: true}
	for i, page := range w.pages {
		trouble := troubleIn(page)
		if !known[trouble.Failure] && !strings.Contains(reason, trouble.Failure) {
			notes = append(notes, fmt.Sprintf("Page %d reports a failure: %s", i+1, trouble.Failure))
		}
		if !known[trouble.Warning] {
			notes = append(notes, fmt.Sprintf("Page %d has a warning: %s", i+1, trouble.Warning))
		}
		known[trouble.Failure], known[trouble.Warning] = true, true
		if cause == "" && (trouble.Failure != "" || trouble.IsPartial) {
			cause = fmt.Sprintf("there is no next one, but page %d says that it failed in part or in whole", i+1)
		}
	}
	if len(notes) > maxNotes {
		notes = append(notes[:maxNotes], fmt.Sprintf("Later pages have %d more failures or warnings.", len(notes)-maxNotes))
	}
	return notes, cause
}

func troubleIn(page *listing.Page) view.Trouble {
	trouble := view.TroubleIn(page.JSON)
	if page.IsXML && trouble == (view.Trouble{}) {
		return view.TroubleIn(gjson.Get(page.JSON, "@values.0").Raw) // inside the root element
	}
	return trouble
}

// verdict returns the remark, if one is needed, that says whether the pages are the whole list.
func (w *walk) verdict(end ending) []string {
	switch {
	case w.MaxPages <= 1 && end.reason == "":
		return nil
	case w.MaxPages <= 1 && end.reason == reasonMaxPages:
		return []string{"There is a next page: max_pages reads the pages as one."}
	case w.MaxPages <= 1:
		return []string{strings.TrimSpace("More may follow: " + end.reason + ". " + end.advice)}
	case end.reason == "":
		return []string{fmt.Sprintf("Read %d page(s), and found no more.", len(w.pages))}
	}
	if end.unread != nil && w.GoOn != nil {
		end.advice = "To go on: " + w.GoOn(w.resumption(end.unread))
	}
	return []string{strings.TrimSpace(fmt.Sprintf("INCOMPLETE: stopped after %d page(s), because %s. %s", len(w.pages), end.reason, end.advice))}
}

func (w *walk) resumption(unread *fetch.Request) Resumption {
	r := Resumption{Request: unread, BodyPatch: w.bodyPatch, Next: w.Next}
	if strings.Contains(w.Next, "$page") {
		read := len(w.pages)
		if unread == w.lastRequest {
			read--
		}
		r.Next = fmt.Sprintf("($page + %d) as $page | %s", read, w.Next)
	}
	return r
}
