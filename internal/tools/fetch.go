package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/form"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/pager"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

type fetchArgs struct {
	request
	pagedArgs
	query, json, body, form, files, fill gjson.Result
	session, saveTo                      string
	timeout                              time.Duration
	maxEvents                            int
	onlyReads                            bool
}

func (k *kit) fetchTool(readOnly bool) tool.Tool {
	hints := tool.GeneralHints(readOnly)
	if readOnly && k.folder != nil {
		hints = tool.Hints{} // save_to adds files, though it changes none
	}
	return tool.Define(tool.Tool{
		Name:  "fetch",
		Title: "Send a request",
		Description: "Write to an API, upload, log in or submit a form, and get only the part of the response that you need. " +
			"To just read, use read_url.",
		Hints: hints,
	}, tool.Handler[fetchArgs]{Run: k.fetch, Stray: (*fetchArgs).takeStray, Params: func(a *fetchArgs) []tool.Param { return k.params(a, readOnly) }})
}

func (k *kit) params(a *fetchArgs, readOnly bool) []tool.Param {
	upload := `Multipart upload, with form or fill: field to {"name", "text" or "base64"}`
	if k.folder != nil {
		upload += ", or to a path in " + k.folder.Path()
	}
	params := append(a.readingParams(),
		a.methodParam(commonMethods, readOnly, "POST if there is a body."),
		tool.Value(&a.json, "json", "", "JSON body."),
		textBodyParam(&a.body),
		tool.Value(&a.form, "form", jsonx.Object, "Fields to send URL-encoded."),
		tool.Value(&a.fill, "fill", jsonx.Object,
			"Get the page at url and submit its form that has these fields, keeping the rest. Boxes take true or false; name a button to press it; selector picks a form."),
		tool.Value(&a.files, "files", jsonx.Object, upload+"."),
		a.redirectsParam(),
		a.traceParam(),
	)
	if k.folder == nil {
		return params
	}
	return append(params, tool.String(&a.saveTo, "save_to", "Save the body, or a filter's output, to this new file in "+k.folder.Path()+"."))
}

func (k *kit) fetch(ctx context.Context, call *tool.Call, a *fetchArgs) (tool.Result, error) {
	source := &files.Source{Folder: k.folder}
	defer source.Close()
	uploads, err := k.prepare(a, source)
	if err != nil {
		return tool.Result{}, invalid(err)
	}
	x, end := k.begin(ctx, call, exchange.Terms{Timeout: a.timeout, OnlyReads: a.onlyReads, Twin: "fetch", Doubt: a.doubt})
	defer end()
	x.Note(a.notes...)
	jar := k.join(x, call, a)
	req := &a.Request
	if a.fill.Exists() {
		if req, err = form.Prepare(x, req, form.Input{Fields: a.fill, Selector: a.Selector, Uploads: uploads}); err != nil {
			return a.Failure(x, err), nil
		}
		a.Selector = "" // it chose the form, and is not for the page that follows
	}
	if a.savesAsSent() {
		return k.download(x, req, a), nil
	}
	a.paging.Resume = func(unread *fetch.Request) string { return resumeCall(call, unread) }
	reply, err := pager.Read(x, req, a.paging, a.reading(a.maxEvents))
	if err != nil {
		return a.Failure(x, err), nil
	}
	if jar != nil {
		x.Note(jar.Notes()...)
	}
	if a.saveTo != "" {
		return k.saveView(x, reply, a), nil
	}
	return k.presenter.Show(x, reply, a.Wish), nil
}

// invalid classifies a fault in the arguments.
func invalid(err error) error { return errclass.InvalidParameter.Errorf("%v", err) }

// join gives the request its session's cookies, and returns their jar, or nil if it names no session.
func (k *kit) join(x *exchange.Exchange, call *tool.Call, a *fetchArgs) *session.Jar {
	if a.session == "" {
		return nil
	}
	jar, note := k.sessions.Open(call.Client, a.session)
	if note != "" {
		x.Note(note)
	}
	a.Jar = jar
	return jar
}

// prepare completes the request and returns its files, or says why the arguments do not go together.
func (k *kit) prepare(a *fetchArgs, source *files.Source) ([]files.Part, error) {
	if len(a.session) > session.MaxName {
		return nil, fmt.Errorf("session is a name of at most %d bytes; give a cookie in headers", session.MaxName)
	}
	uploads, err := readUploads(a.files, source)
	if err != nil {
		return nil, err
	}
	if err := a.chooseBody(uploads); err != nil {
		return nil, err
	}
	if err := a.check(a.Method); err != nil {
		return nil, err
	}
	a.addQuery(a.query)
	a.Fresh = a.Trace
	if a.saveTo != "" {
		return uploads, k.prepareSave(a)
	}
	if a.View != view.Raw && a.JQ == "" && a.Selector == "" && a.paging.MaxPages == 1 && !a.fill.Exists() {
		a.preferHeader("Accept", "text/markdown, */*;q=0.8")
	}
	return uploads, nil
}

func (a *fetchArgs) chooseBody(uploads []files.Part) error {
	var given []string
	fills := a.fill.Exists()
	hasForm := a.form.Exists() || len(uploads) > 0 && !fills
	for i, has := range []bool{a.json.Exists(), !jsonx.IsBlank(a.body), hasForm, fills} {
		if has {
			given = append(given, []string{"json", "body", "form", "fill"}[i])
		}
	}
	switch {
	case len(given) > 1:
		return fmt.Errorf("%s cannot be sent together: a request has one body", strings.Join(given, " and "))
	case fills && (a.Method != http.MethodGet && a.Method != http.MethodPost || a.paging.MaxPages > 1 || a.paging.Next != ""):
		return errors.New("fill submits a form once, by the form's own method: leave out method, max_pages and next")
	case len(given) == 1 && !a.methodGiven:
		a.Method = http.MethodPost
	}
	switch {
	case fills:
	case a.json.Exists():
		a.setJSONBody(a.json)
	case len(uploads) > 0:
		a.setUpload(a.form, uploads)
	case hasForm:
		a.setBody(strings.Join(weburl.Pairs(a.form), "&"), "application/x-www-form-urlencoded")
	default:
		a.setRawBody(a.body)
	}
	return nil
}

func (a *fetchArgs) preferHeader(name, value string) {
	if _, chosen := a.Header[name]; !chosen {
		a.Header.Set(name, value)
	}
}
