package exchange

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/spool"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// Variables returns what a filter knows of r beside its body.
func (r *Reply) Variables() jq.Variables {
	if r.Status == 0 {
		return jq.Variables{}
	}
	return jq.Variables{Status: strconv.Itoa(r.Status), Headers: jsonx.Encode(r.FlatHeader())}
}

// Asking returns what to ask of r's body for q: a filter gets r's variables.
func (r *Reply) Asking(q view.Query) body.Inquiry {
	asked := body.Inquiry{Query: q}
	if q.JQ != "" {
		asked.Variables = r.Variables()
	}
	return asked
}

// Located returns q with the section that the fragment of r's URL names, if it names one.
func (r *Reply) Located(ctx context.Context, q view.Query) view.Query {
	if len(r.Hops) == 0 || q.Section != "" {
		return q
	}
	if final, err := url.Parse(r.URL()); err == nil {
		q.Section = r.Body.Locate(ctx, final.Fragment, q.Selection)
	}
	return q
}

// Unfiltered returns q for the body of an error, which is shown as it is.
func Unfiltered(q view.Query) view.Query {
	if q.View == view.Outline || q.View == view.Image {
		q.View = view.Auto
	}
	return view.Query{Selection: view.Selection{View: q.View}, MaxBytes: q.MaxBytes}
}

// Filtered is what a jq filter gave.
type Filtered struct {
	// Results are each compact JSON.
	Results, Notes []string
	// Doubt, if not empty, is why no write should rest on the results, with the way out.
	Doubt string
}

// Filter applies a jq filter to r. Item is the JSON that the filter sees as $item, or is empty.
func (r *Reply) Filter(ctx context.Context, filter, item string) (Filtered, error) {
	asked := r.Asking(view.Query{Selection: view.Selection{View: view.Auto, JQ: filter}})
	asked.Variables.Item = item
	output, err := r.Body.Extract(ctx, asked)
	if err != nil {
		return Filtered{}, ViewFailure(ctx, err)
	}
	f := Filtered{Notes: output.Notes, Doubt: output.Doubt}
	text, err := io.ReadAll(output.Content)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" {
			f.Results = append(f.Results, line)
		}
	}
	return f, err
}

// Unusable says why nothing may be built on r, or returns nil: its request failed, or its body is not all there.
func (r *Reply) Unusable() error {
	isResponse := len(r.Hops) > 0
	switch {
	case !isResponse:
		return nil
	case !r.OK():
		return errclass.HTTP.Errorf("%s gave %s: %s", r.URL(), r.StatusLine(), cmp.Or(r.Excerpt(), "no body"))
	case r.Partial:
		return errclass.HTTP.Errorf("%s was not read whole. %s", r.URL(), strings.Join(r.Remarks, " "))
	case r.Status == http.StatusPartialContent, r.Status == http.StatusNoContent, r.Hops[len(r.Hops)-1].Method == http.MethodHead:
		return errclass.HTTP.Errorf("%s gave %s, without the whole of its content", r.URL(), r.StatusLine())
	}
	return nil
}

// Excerpt returns the start of r's text on one line, for an error.
func (r *Reply) Excerpt() string {
	const size = 200
	text, _ := r.Body.Text()
	return content.Abridge(content.OneLine(content.Cut(text, 4*size)), size)
}

// ViewFailure gives the type and the way out of a view that could not be made in ctx.
func ViewFailure(ctx context.Context, err error) *errclass.Error {
	switch {
	case ctx.Err() == nil:
		return errclass.Of(err)
	case errors.Is(err, worker.ErrPreparing):
		return errclass.Timeout.Errorf("The timeout passed while the PDF reader was being compiled, which is needed only once " +
			"and goes on after this call. Try again in a few seconds.")
	case errors.Is(err, spool.ErrFull):
		return errclass.Timeout.Errorf("The timeout passed while other calls' large responses had all the room for temporary files.")
	case errors.Is(err, worker.ErrNoTurn):
		return errclass.Timeout.Errorf("The timeout passed while other calls' conversions had every worker.")
	}
	return errclass.Timeout.Errorf(`The timeout passed while the body was being converted or searched. Give a longer timeout, ask for less, or use view "raw".`)
}

// Reported returns the failures and warnings that a body states in spite of its status, which a filter would hide.
func (r *Reply) Reported(ctx context.Context) []string {
	if !r.OK() {
		return nil
	}
	data := r.Body.JSON()
	if text, _ := r.Body.Text(); data == "" && strings.Contains(text, "Fault") && strings.Contains(text, "Envelope") {
		data, _ = r.Body.Values(ctx) // what cannot be read reports nothing
	}
	return view.Reported(data)
}

// IsFor reports whether r is what a filter is meant for. One that names $status is meant for an error's body too.
func (r *Reply) IsFor(filter string) bool { return r.OK() || strings.Contains(filter, "$status") }
