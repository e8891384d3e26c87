// Package edit changes a JSON document with a jq filter, and writes it back.
// What the filter did not change goes back as it came.
package edit

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/listing"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// An Order says what to change.
type Order struct {
	Filter string
	// Item is the JSON that the filter sees as $item, if there is one.
	Item string
	// Document, if it is not nil, is edited in place of what the write's URL gives.
	Document *exchange.Reply
}

// A Change is an edit that is ready to be sent.
type Change struct {
	// Request is nil if the document is already as the filter would make it.
	Request *fetch.Request

	read        *exchange.Reply
	differences []difference
	notes       []string
}

// Prepare reads the document and applies the filter. Write is the request that
// is to carry the outcome. Nothing is written, and the errors say so.
func Prepare(x *exchange.Exchange, write *fetch.Request, o Order) (*Change, error) {
	c, err := prepare(x, write, o)
	if err != nil {
		cause := errclass.Of(err)
		return nil, &fetch.Error{Cause: cause.Type.Errorf("Nothing was written. edit: %s", cause.Message), Hops: fetch.ErrorOf(err).Hops}
	}
	return c, nil
}

func prepare(x *exchange.Exchange, write *fetch.Request, o Order) (*Change, error) {
	req := *write
	req.Header = write.Header.Clone()
	c := &Change{Request: &req, read: o.Document}
	writesBack := o.Document == nil
	if writesBack {
		if err := c.readOriginal(x); err != nil {
			return nil, err
		}
		defer c.read.Release()
	}
	edited, err := c.apply(x, o)
	if err != nil {
		return nil, err
	}
	if writesBack && len(c.differences) == 0 {
		c.Request = nil
		return c, nil
	}
	c.Request.Body = fetch.StringBody(edited)
	if mediaType := c.read.MediaType(); mediaType.IsJSON() {
		c.preferHeader("Content-Type", string(mediaType))
	}
	c.preferHeader("Content-Type", "application/json")
	return c, nil
}

func (c *Change) preferHeader(name, value string) {
	if c.Request.Header.Get(name) == "" {
		c.Request.Header.Set(name, value)
	}
}

// readOriginal gets the document at the write's URL, and binds the write to that version of it.
func (c *Change) readOriginal(x *exchange.Exchange) (err error) {
	get := exchange.Repeatable(exchange.AsGET(c.Request))
	if get.Header.Get("Accept") == "" {
		get.Header.Set("Accept", "application/json, */*;q=0.8")
	}
	get.Header.Set("Accept-Encoding", "identity") // servers weaken or change the ETag of what they compress
	if c.read, err = x.Send(get, exchange.Reading{Limit: exchange.MaxBody, Patience: exchange.WhenAsked}); err != nil {
		return err
	}
	if err := c.read.Unusable(); err != nil {
		return err
	}
	if c.read.Redirected() {
		if err := c.followMove(); err != nil {
			return err
		}
	}
	if failure := bareFailure(c.read.Body.JSON()); failure != "" {
		return errclass.HTTP.Errorf("the read gave only the report of a failure, %s; if that is the document, give its URL as from", failure)
	}
	if c.isOnePage() {
		return errclass.InvalidParameter.Errorf("the list has a next page, and writing this one back would drop the rest; read it with max_pages, and give that id as from")
	}
	if tag := c.read.Header.Get("Etag"); tag != "" && !strings.HasPrefix(tag, "W/") {
		c.preferHeader("If-Match", tag)
	}
	return nil
}

var reportKey = lazy.Regexp(`(?i)^(?:ok|success|status|code|message|msg|err.*|details?|request_?id)$`)

// bareFailure returns the failure that a body reports, if it has nothing else, as a document that tells of one would.
func bareFailure(json string) string {
	for key, value := range gjson.Parse(json).All() {
		if !reportKey.MatchString(key.Str) && !jsonx.IsEmpty(value) {
			return ""
		}
	}
	return view.TroubleIn(json).Failure
}

// isOnePage reports whether what was read is a bare list that goes on elsewhere.
func (c *Change) isOnePage() bool {
	response := listing.Response{JSON: c.read.Body.JSON(), Header: c.read.Header, URL: c.Request.URL}
	if !gjson.Parse(response.JSON).IsArray() {
		return false
	}
	next, err := listing.Read(response).Link()
	return next != nil || err != nil
}

// followMove aims the write at the document's new place. After any other
// redirect, what was read may be another document, such as a login page.
func (c *Change) followMove() error {
	moves := []int{http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
	redirects := c.read.Hops[:len(c.read.Hops)-1]
	isMove := !slices.ContainsFunc(redirects, func(hop fetch.Hop) bool { return !slices.Contains(moves, hop.Status) })
	final, err := weburl.Parse(c.read.URL())
	if err != nil || !isMove || weburl.OriginOf(final) != weburl.OriginOf(c.Request.URL) {
		return errclass.InvalidParameter.Errorf("the read was redirected to %s, which may be another document; if it is the right one, give it as url", c.read.URL())
	}
	c.Request = c.Request.To(final)
	return nil
}

// apply returns the document as the filter makes it, and records the differences.
func (c *Change) apply(x *exchange.Exchange, o Order) (edited string, _ error) {
	original := c.read.Body.JSON()
	switch {
	case c.read.Body.HoldsSecret():
		return "", errclass.InvalidParameter.Errorf("the document holds a secret, which is masked, and writing it would put the mask in its place; send only the changed fields with PATCH")
	case original == "":
		return "", errclass.InvalidParameter.Errorf("the document is not one JSON value: %s", c.read.Excerpt())
	case strings.ContainsRune(original, '\uFFFD') && !isAsSent(c.read):
		return "", errclass.InvalidParameter.Errorf("the document has bytes that are not valid text, which could not be written back as they came")
	}
	filtered, err := c.read.Filter(x.Context(), o.Filter, o.Item)
	if err != nil {
		return "", err
	}
	results, notes := filtered.Results, filtered.Notes
	if problem := unfit(results, original, o); problem != "" {
		return "", errclass.InvalidParameter.Errorf("%s", strings.Join(append([]string{problem + `, and must give the whole document once, as .title = "New" does.`}, notes...), " "))
	}
	if strings.Contains(results[0], redact.Mask) && !strings.Contains(original+o.Filter, redact.Mask) {
		return "", errclass.InvalidParameter.Errorf("the filter takes a masked secret from $item or $headers, and the mask would be written in its place")
	}
	c.notes = notes
	edited, c.differences, err = graft(original, results[0])
	if writes := o.Document != nil || len(c.differences) > 0; writes && filtered.Doubt != "" {
		return "", errclass.InvalidParameter.Errorf("%s", filtered.Doubt)
	}
	return edited, err
}

// unfit says why a filter's results are no document to write, or returns "".
func unfit(results []string, original string, o Order) string {
	switch {
	case len(results) != 1:
		return fmt.Sprintf("the filter gave %d values", len(results))
	case results[0] == jsonx.Null:
		return "the filter gave null"
	case o.Document == nil && jsonx.OpensContainer(original) && !jsonx.OpensContainer(results[0]):
		return "the filter gave " + content.Abridge(results[0], maxShownValue)
	}
	return ""
}

// isAsSent reports whether the JSON of r has the bytes that came, so that none was replaced in decoding.
func isAsSent(r *exchange.Reply) bool {
	original, _ := r.Body.Original()
	sent, err := io.ReadAll(original)
	return err == nil && strings.HasSuffix(string(sent), r.Body.JSON())
}

// Send carries out the change, and says in the reply's remarks what became of it.
func (c *Change) Send(x *exchange.Exchange) (*exchange.Reply, error) {
	if c.Request == nil {
		reply := &exchange.Reply{Head: c.read.Head, Remarks: append([]string{"The filter changes nothing, so nothing was written."}, c.notes...)}
		x.Load(reply, nil, "")
		return reply, nil
	}
	reply, err := x.Send(c.Request, exchange.Reading{})
	if err != nil {
		return nil, err
	}
	outcome := "Changed: " + c.paths()
	switch {
	case reply.Status == http.StatusPreconditionFailed:
		outcome = "Nothing was changed, and the write is not tried again: the document is no longer the one that was read. Look at it before you repeat the edit."
	case reply.Refused():
		outcome = "The write that failed was to change: " + c.paths()
	case !confirms(reply):
		outcome = "The answer does not confirm the write, which was to change: " + c.paths()
	case len(c.differences) == 0:
		outcome = "The document was written as it was read."
	}
	reply.Remarks = slices.Concat([]string{outcome}, c.notes, reply.Remarks)
	return reply, nil
}

// confirms reports whether a write's answer says that it was done.
func confirms(answer *exchange.Reply) bool {
	isFinal := answer.OK() && answer.Status != http.StatusAccepted
	return isFinal && !answer.TurnedToGET() && view.TroubleIn(answer.Body.JSON()).Failure == ""
}
