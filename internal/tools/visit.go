package tools

import (
	"net/http"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/batch"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/form"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A visit is one call of fetch or read_url, once its arguments are known to go together.
type visit struct {
	*job
	args    *fetchArgs
	uploads []files.Part
	// jar is nil unless the call names a session.
	jar *session.Jar
}

func (v *visit) run(call *tool.Call) (tool.Result, error) {
	v.home = v.template()
	if v.each != "" {
		return v.finish(v.many(v.args.pattern, v.request))
	}
	req, err := v.onlyRequest()
	if err != nil {
		return tool.Result{}, err
	}
	if v.args.savesAsSent() {
		return v.download(req)
	}
	v.paging.GoOn = goOnByURL(call)
	return v.finish(v.one(req))
}

// template returns what the call's requests have in common. It has no URL if each item is its own.
func (v *visit) template() *fetch.Request {
	common := &fetch.Request{Header: http.Header{}}
	common.URL, _ = weburl.Parse(v.args.pattern.URL) // a bad one is reported for its item
	for name, values := range v.args.pattern.Header {
		if !batch.HasPlaceholder(strings.Join(values, "")) {
			common.Header[name] = values
		}
	}
	if v.jar != nil {
		common.Jar = v.jar
	}
	return common
}

// onlyRequest returns the request of a call that has one, which may take a read to make.
func (v *visit) onlyRequest() (*fetch.Request, error) {
	req, err := v.request(v.args.pattern)
	if err != nil {
		return nil, err
	}
	switch {
	case v.bodyIsFrom():
		return req, v.attachSource(req)
	case v.args.fill.Exists():
		input := form.Input{Fields: v.args.fill, Selector: v.Selector, Uploads: v.uploads}
		v.Selector = "" // it chooses the form, and is not for the page that follows
		return form.Prepare(v.exchange, req, input)
	}
	return req, nil
}

// request builds the request for a pattern that has its item, or needs none.
func (v *visit) request(p batch.Pattern) (*fetch.Request, error) {
	a := v.args
	r := request{Request: fetch.Request{Method: a.method, Header: p.Header.Clone(), FollowRedirects: a.followRedirects, Fresh: a.Trace}}
	if err := r.setURL(p.URL); err != nil {
		return nil, err
	}
	r.addQuery(p.Query)
	if v.jar != nil {
		r.Jar = v.jar
	}
	switch {
	case a.fill.Exists():
	case p.JSON.Exists():
		r.setJSONBody(p.JSON)
	case len(v.uploads) > 0:
		r.setUpload(p.Form, v.uploads)
		if r.Method == http.MethodPut {
			v.exchange.Note("files went as a multipart form, which most servers store as it is after a PUT. To send the bare file, use from.")
		}
	case p.Form.Exists():
		r.setBody(strings.Join(weburl.Pairs(p.Form), "&"), "application/x-www-form-urlencoded")
	default:
		r.setRawBody(a.body)
	}
	switch {
	case a.savesBytes():
		r.preferHeader("Accept-Encoding", "identity")
		r.IsSaved = true
	case a.takesMarkdown():
		r.preferHeader("Accept", "text/markdown, */*;q=0.8")
	}
	return &r.Request, nil
}

// takesMarkdown reports whether a server's own Markdown would serve the call as well as its page or its data.
func (a *fetchArgs) takesMarkdown() bool {
	hasFilter := a.JQ != "" || a.until != "" || a.edit != ""
	needsData := hasFilter || a.paging.MaxPages > 1
	needsMarkup := a.Selector != "" || a.fill.Exists()
	needsBytes := a.View == view.Raw || a.saveTo != ""
	return !needsData && !needsMarkup && !needsBytes
}

// finish shows or saves the reply.
func (v *visit) finish(reply *exchange.Reply, err error) (tool.Result, error) {
	if err != nil {
		return tool.Result{}, err
	}
	if v.jar != nil {
		v.exchange.Note(v.jar.Notes()...)
	}
	if v.args.saveTo != "" {
		return v.save(reply)
	}
	return v.show(reply), nil
}
