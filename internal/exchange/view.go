package exchange

import (
	"context"
	"net/url"
	"strconv"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// Variables returns what a filter knows of r beside its body.
func (r *Reply) Variables() jq.Variables {
	if r.Status == 0 {
		return jq.Variables{}
	}
	return jq.Variables{Status: strconv.Itoa(r.Status), Headers: jsonx.Encode(r.FlatHeader())}
}

// Asking returns what to ask of r's body for q: a filter gets r's variables.
func (r *Reply) Asking(q view.Query) body.Request {
	asked := body.Request{Query: q}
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
