package form

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/text"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// An Input is what a caller wants entered.
type Input struct {
	// Fields is a JSON object, by the controls' names.
	Fields   gjson.Result
	Selector string
	Uploads  []files.Part
}

// Prepare gets the page that req names, and returns the request that submits its form.
func Prepare(x *exchange.Exchange, req *fetch.Request, in Input) (*fetch.Request, error) {
	visit := *req
	if visit.Jar == nil {
		visit.Jar = session.NewJar() // for this call only: the form needs the cookies of its page
	}
	get := visit
	get.Method, get.FollowRedirects, get.IsSaved = http.MethodGet, true, false
	page, err := x.Open(&get)
	if err != nil {
		return nil, err
	}
	defer page.Close()
	page.UnmaskCookies()
	taken, err := page.Take(exchange.MaxBody, 0)
	if err != nil {
		return nil, err
	}
	refuse := func(cause error) error {
		failure := errclass.InvalidParameter
		if errors.Is(cause, context.DeadlineExceeded) {
			failure = errclass.Timeout
		}
		return failure.Errorf("Nothing was submitted. %s gave %s, and %s", page.URL(), page.StatusLine(), page.Redactor().Shown(cause.Error()))
	}
	final, err := weburl.Parse(page.URL())
	if err != nil {
		return nil, refuse(err)
	}
	if taken.Partial {
		return nil, refuse(fmt.Errorf("the page is over the limit of %s", content.Size(exchange.MaxBody)))
	}
	decoded, mediaType, _ := text.Read(taken.Bytes, page.ContentType(), false)
	task := in.task()
	task.Type, task.URL = mediaType, page.URL()
	filled, err := fillPage(x, task, decoded.String, page.Redactor())
	if err != nil {
		return nil, refuse(err)
	}
	submit, err := filled.request(sender{page: visit.To(final), charset: decoded.Charset, uploads: in.Uploads, secret: x.Client().Secret})
	if err != nil {
		return nil, refuse(err)
	}
	x.Note(page.Redactor().Shown(submitted(submit, page.Redactor().Shown(filled.Button))))
	return submit, nil
}

// fillPage fills in a page in which earned cookies are not masked, since a form may
// repeat one as its guard against forgery. The caller's selector sees only the
// masked page, or it could spell a cookie out by trial.
func fillPage(x *exchange.Exchange, task Task, page string, redactor *redact.Redactor) (Submission, error) {
	ctx, masked := worker.WithRedactor(x.Context(), redactor), redactor.String(page)
	task.Page = []byte(masked)
	filled, err := Job.Run(ctx, x.Workers(), task, worker.Limits{})
	if err != nil || masked == page {
		return filled, err
	}
	task.Page, task.Selector = []byte(page), filled.Form
	return Job.Run(ctx, x.Workers(), task, worker.Limits{})
}

func (in Input) task() Task {
	task := Task{Selector: in.Selector}
	for key, member := range in.Fields.All() {
		value := Value{Name: key.Str, IsFalse: member.Type == gjson.False}
		for _, item := range member.Array() {
			value.Texts = append(value.Texts, jsonx.Text(item))
		}
		task.Values = append(task.Values, value)
	}
	for _, upload := range in.Uploads {
		task.Uploads = append(task.Uploads, upload.Field)
	}
	return task
}

func submitted(req *fetch.Request, button string) string {
	const maxButton = 60
	note := "The form's request: " + req.Method + " " + req.URL.EscapedPath()
	if button != "" {
		note += fmt.Sprintf(", with the button %q", content.Abridge(button, maxButton))
	}
	return note + "."
}
