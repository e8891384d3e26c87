package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"github.com/fetchmcp/fetchmcp/internal/batch"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

type fetchArgs struct {
	jobArgs
	// method is empty until it is chosen, if the call gives none.
	method            string
	pattern           batch.Pattern
	body, files, fill gjson.Result
	session, saveTo   string
	followRedirects   bool
	timeout           time.Duration
	maxEvents         int
}

func (k *kit) fetchTool(readOnly bool) tool.Tool {
	hints := tool.GeneralHints(readOnly)
	if readOnly && k.folder != nil {
		hints = tool.Hints{} // save_to adds files, though it changes none
	}
	return tool.Define(tool.Tool{
		Name:  "fetch",
		Title: "Send a request",
		Description: "Write to an API, edit JSON in place, upload, log in or submit a form, and get only the part of the response that you need. " +
			"To just read, use read_url.",
		Hints: hints,
	}, tool.Handler[fetchArgs]{Run: k.fetch, Stray: (*fetchArgs).takeStray, Params: func(a *fetchArgs) []tool.Param { return k.params(a, readOnly) }})
}

func (k *kit) params(a *fetchArgs, readOnly bool) []tool.Param {
	upload := `Multipart upload, with form or fill: field to {"name", "text" or "base64"}`
	if k.folder != nil {
		upload += ", or to a path in " + k.folder.Path()
	}
	params := append(a.readingParams("url, query, headers, json or form"),
		anyMethodParam(&a.method, readOnly && !k.hasOtherReads()),
		jsonParam(&a.pattern.JSON, "JSON body."),
		textBodyParam(&a.body),
		tool.Value(&a.pattern.Form, "form", jsonx.Object, "Fields to send URL-encoded."),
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

// hasOtherReads reports whether an API has requests that only read, whatever their method.
func (k *kit) hasOtherReads() bool {
	return slices.ContainsFunc(k.exchanges.Client.Config().APIs, func(api fetch.APIAccess) bool { return api.HasOtherReads() })
}

// anyMethodParam takes every method that a request can have, and offers only those that read if onlyReads is set.
func anyMethodParam(target *string, onlyReads bool) tool.Param {
	p := tool.Param{Name: "method", About: "Any, such as DELETE or PROPFIND; POST if there is a body.", Kind: jsonx.String, Preset: `"GET"`}
	if onlyReads {
		p.About, p.Enum = "", []string{http.MethodGet, http.MethodHead, http.MethodOptions}
	}
	p.Set = func(v gjson.Result) error {
		*target = strings.ToUpper(strings.TrimSpace(v.Str))
		if !httpguts.ValidHeaderFieldName(*target) || *target == http.MethodConnect || *target == http.MethodTrace {
			return errors.New("must be one word, such as PUT or PROPFIND, and not CONNECT or TRACE")
		}
		return nil
	}
	return p
}

func (k *kit) fetch(ctx context.Context, call *tool.Call, a *fetchArgs) (tool.Result, error) {
	source := &files.Source{Folder: k.folder}
	defer source.Close()
	uploads, err := readUploads(a.files, source)
	if err == nil {
		err = cmp.Or(a.settle(len(uploads) > 0), k.prepareSave(a))
	}
	if err != nil {
		return tool.Result{}, invalid(err)
	}
	x, end := k.begin(ctx, call, exchange.Terms{Timeout: a.timeout, OnlyReads: a.onlyReads, Twin: "fetch", Doubt: a.doubt, Ignored: a.notes})
	defer end()
	j := &job{jobArgs: &a.jobArgs, kit: k, exchange: x, files: source, maxEvents: a.maxEvents}
	v := &visit{job: j, args: a, uploads: uploads, jar: k.jarOf(x, call, a.session)}
	result, err := v.run(call)
	if err != nil {
		return a.Failure(x, err), nil
	}
	return result, nil
}

// invalid classifies a fault in the arguments.
func invalid(err error) error { return errclass.InvalidParameter.Errorf("%v", err) }

// jarOf returns the cookies of the named session, or nil if name is empty.
func (k *kit) jarOf(x *exchange.Exchange, call *tool.Call, name string) *session.Jar {
	if name == "" {
		return nil
	}
	jar, note := k.sessions.Open(call.Client, name)
	if note != "" {
		x.Note(note)
	}
	return jar
}

// settle chooses the method, or says why the arguments do not go together.
func (a *fetchArgs) settle(hasUploads bool) error {
	bodies := a.bodies(hasUploads)
	switch {
	case a.method != "":
	case a.edit != "":
		a.method = http.MethodPut
	case len(bodies) > 0:
		a.method = http.MethodPost
	default:
		a.method = http.MethodGet
	}
	switch {
	case len(a.session) > session.MaxName:
		return fmt.Errorf("session is a name of at most %d bytes; give a cookie in headers", session.MaxName)
	case len(bodies) > 1:
		return fmt.Errorf("%s cannot be sent together: a request has one body", strings.Join(bodies, " and "))
	case a.fill.Exists() && !a.submitsOnce():
		return errors.New("fill submits a form once, by the form's own method: leave out method, max_pages, next and each")
	case a.each != "" && batch.HasPlaceholder(jsonx.Text(a.body)+a.files.Raw+a.saveTo):
		return errors.New("an item does not stand in body, files or save_to, where it could not stay data: use json or form")
	}
	return a.checkJob(a.method)
}

// bodies names the arguments that each give the request a body.
func (a *fetchArgs) bodies(hasUploads bool) (names []string) {
	for _, body := range []struct {
		name    string
		isGiven bool
	}{
		{"json", a.pattern.JSON.Exists()},
		{"body", !jsonx.IsBlank(a.body)},
		{"form", a.pattern.Form.Exists() || hasUploads && !a.fill.Exists()},
		{"fill", a.fill.Exists()},
		{"from", a.bodyIsFrom()},
		{"edit", a.edit != ""},
	} {
		if body.isGiven {
			names = append(names, body.name)
		}
	}
	return names
}

func (a *fetchArgs) submitsOnce() bool {
	isRepeated := a.paging.MaxPages > 1 || a.paging.Next != "" || a.each != ""
	return !isRepeated && (a.method == http.MethodGet || a.method == http.MethodPost)
}
