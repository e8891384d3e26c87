package tools

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/text"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

const (
	// maxRESTTimeout is in seconds. A longer timeout is shortened, not refused.
	maxRESTTimeout = 900

	encodingAuto   = "auto"
	encodingText   = "text"
	encodingBase64 = "base64"
)

var responseEncodings = []string{encodingAuto, encodingText, encodingBase64}

type restArgs struct {
	request
	strays
	timeout           time.Duration
	query, body, json gjson.Result
	maxBytes          int
	encoding          string
}

type restResult struct {
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
	} `json:"request"`
	Status        int               `json:"status"`
	StatusText    string            `json:"statusText"`
	OK            bool              `json:"ok"`
	ElapsedMS     int64             `json:"elapsed_ms"`
	Headers       map[string]string `json:"headers"`
	BodyBytes     int               `json:"body_bytes"`
	BodyTruncated bool              `json:"body_truncated"`
	BodyEncoding  string            `json:"body_encoding"`
	Body          string            `json:"body"`
	Notes         []string          `json:"notes,omitempty"`
}

// restTools returns http_request, and a tool for each of five methods.
func (k *kit) restTools(readOnly bool) []tool.Tool {
	run := func(ctx context.Context, call *tool.Call, a *restArgs) (tool.Result, error) {
		x, end := k.begin(ctx, call, exchange.Terms{Timeout: a.timeout, Doubt: a.doubt})
		defer end()
		return a.run(x)
	}
	tools := []tool.Tool{tool.Define(tool.Tool{
		Name:  "http_request",
		Title: "HTTP request",
		Description: "Send any method. Returns the status, all headers and the whole body as JSON; non-2xx is a normal result. " +
			"Prefer read_url and fetch.",
		Hints: tool.GeneralHints(readOnly),
	}, tool.Handler[restArgs]{Run: run, Stray: (*restArgs).takeStray, Params: func(a *restArgs) []tool.Param {
		return a.params(a.methodParam(commonMethods, readOnly, ""))
	}})}
	for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
		description := "Send a " + method + "; returns the whole body. Prefer fetch."
		if method == http.MethodGet {
			description = "Send a GET, ignoring any body; returns the whole response. Prefer read_url."
		}
		tools = append(tools, tool.Define(
			tool.Tool{Name: strings.ToLower(method), Title: "HTTP " + method, Description: description, Hints: tool.HintsFor(method)},
			tool.Handler[restArgs]{Run: run, Stray: (*restArgs).takeStray, Params: func(a *restArgs) []tool.Param {
				a.Method, a.methodGiven = method, true
				return a.params(fixedMethodParam(method, "http_request"))
			}},
		))
	}
	return tools
}

func (a *restArgs) params(method tool.Param) []tool.Param {
	a.timeout = defaultTimeout
	return []tool.Param{
		method,
		urlParam(a.setURL),
		headersParam(&a.Header),
		queryParam(&a.query),
		textBodyParam(&a.body),
		jsonParam(&a.json, "Wins over body."),
		{Name: "timeout", About: "Seconds, to 900.", Kind: jsonx.Number, Preset: "30", Set: a.setTimeout},
		tool.Bool(&a.FollowRedirects, "follow_redirects", true, ""),
		tool.Int(&a.maxBytes, "max_response_bytes", 1_000_000, 0, tool.NoMaximum, ""),
		tool.Choice(&a.encoding, "response_encoding", responseEncodings, ""),
	}
}

func (a *restArgs) setTimeout(v gjson.Result) error {
	if v.Num < 0 {
		return errors.New("cannot be negative")
	}
	if v.Num > 0 {
		a.timeout = seconds(min(v.Num, maxRESTTimeout))
	}
	return nil
}

func (a *restArgs) run(x *exchange.Exchange) (tool.Result, error) {
	a.addQuery(a.query)
	switch {
	case !a.methodGiven && (a.json.Exists() || !jsonx.IsBlank(a.body)):
		return tool.Result{}, errclass.InvalidParameter.Errorf("method is required with a body: the default, GET, would not send it")
	case a.Method == http.MethodGet || a.Method == http.MethodHead:
	case a.json.Exists():
		a.setJSONBody(a.json)
	default:
		a.setRawBody(a.body)
	}
	began := time.Now()
	response, err := x.Open(&a.Request)
	if err != nil {
		return tool.Result{}, err
	}
	defer response.Close()
	limit := min(a.maxBytes, maxResponseBytes)
	taken, err := response.Take(text.SourceBytes(limit, response.ContentType()), 0)
	if err != nil {
		return tool.Result{}, err
	}
	result := restResult{
		Status: response.Status, StatusText: response.Reason, OK: response.OK(),
		ElapsedMS: time.Since(began).Milliseconds(), Headers: response.FlatHeader(), Notes: x.Notes(),
	}
	result.Request.Method, result.Request.URL = a.Method, response.Hops[0].URL
	result.setBody(taken, response.ContentType(), a.encoding, limit)
	return tool.Structured(jsonx.Encode(result)), nil
}

func (r *restResult) setBody(taken exchange.Taken, contentType, encoding string, limit int) {
	var available int
	if encoding == encodingText || encoding == encodingAuto && content.LooksLikeText(taken.Bytes, content.TypeOf(contentType)) {
		decoded := text.Decode(taken.Bytes, contentType, taken.Partial).String
		r.Body, r.BodyEncoding = content.Cut(decoded, limit), content.UTF8
		r.BodyBytes, available = len(r.Body), len(decoded)
	} else {
		r.BodyBytes, available = min(len(taken.Bytes), limit), len(taken.Bytes)
		r.Body, r.BodyEncoding = base64.StdEncoding.EncodeToString(taken.Bytes[:r.BodyBytes]), encodingBase64
	}
	r.BodyTruncated = taken.Partial || r.BodyBytes < available
}
