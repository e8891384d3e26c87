package tools

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const (
	defaultTimeout = 30 * time.Second
	// maxTimeout is in seconds.
	maxTimeout = 600
	// maxResponseBytes is the largest body that the ported tools return.
	maxResponseBytes = 50 << 20

	typeJSON        = "application/json"
	typeJSONCharset = "application/json; charset=utf-8"
)

var commonMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// A request is a [fetch.Request] that arguments are read into.
type request struct {
	fetch.Request
	methodGiven bool
}

func urlParam(set func(raw string) error) tool.Param {
	return tool.Param{Name: "url", About: "http(s) URL.", Kind: jsonx.String, Required: true, Literal: true, Set: func(v gjson.Result) error { return set(v.Str) }}
}

func (r *request) setURL(raw string) (err error) {
	if r.URL, err = weburl.Parse(raw); err != nil {
		return errclass.InvalidURL.Errorf("url is not usable: %v", err)
	}
	return nil
}

// methodParam offers only the methods that the operator allows. It still reads
// the others, so that their refusal names the flag.
func (r *request) methodParam(methods []string, readOnly bool, about string) tool.Param {
	p := tool.Choice(&r.Method, "method", methods, about)
	if readOnly {
		p.Enum = slices.DeleteFunc(slices.Clone(methods), func(method string) bool { return !policy.Reads(method) })
	}
	choose := p.Set
	p.Set = func(v gjson.Result) error {
		r.methodGiven = true
		return choose(v)
	}
	return p
}

// fixedMethodParam refuses a call that asks a tool of one method for another, and names the tool that takes any.
func fixedMethodParam(method, general string) tool.Param {
	return tool.Param{Name: "method", Kind: jsonx.String, Unlisted: true, Set: func(v gjson.Result) error {
		if !strings.EqualFold(strings.TrimSpace(v.Str), method) {
			return fmt.Errorf("is always %s in this tool: use %s", method, general)
		}
		return nil
	}}
}

func headersParam(target *http.Header) tool.Param {
	*target = http.Header{}
	return tool.TextMap("headers", "Request headers.", func(name, value string) error {
		target.Add(name, strings.Trim(value, " \t"))
		return nil
	})
}

func timeoutParam(target *time.Duration) tool.Param {
	*target = defaultTimeout
	return tool.Param{Name: "timeout", About: "Seconds in all.", Kind: jsonx.Number, Preset: "30", Most: maxTimeout, Set: func(v gjson.Result) error {
		if v.Num <= 0 || v.Num > maxTimeout {
			return fmt.Errorf("must be more than 0 and at most %d seconds", maxTimeout)
		}
		*target = seconds(v.Num)
		return nil
	}}
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// bodyParam reads a body, in which even "null" is text to send.
func bodyParam(target *gjson.Result, about string) tool.Param {
	p := tool.Value(target, "body", "", about)
	p.Literal = true
	return p
}

// textBodyParam is a [bodyParam] that asks for a string. It still takes JSON,
// which some hosts make of a string that holds it.
func textBodyParam(target *gjson.Result) tool.Param {
	p := bodyParam(target, "Sent as it is.")
	p.Shape = `"type":"string"`
	return p
}

func queryParam(target *gjson.Result) tool.Param {
	return tool.Value(target, "query", jsonx.Object, "Added to the URL; arrays repeat.")
}

// setBody sends payload, under contentType unless the caller chose one.
func (r *request) setBody(payload, contentType string) {
	r.Body = fetch.StringBody(payload)
	if contentType != "" {
		r.preferHeader("Content-Type", contentType)
	}
}

// preferHeader sets a header, unless the caller chose it.
func (r *request) preferHeader(name, value string) {
	if _, chosen := r.Header[name]; !chosen {
		r.Header.Set(name, value)
	}
}

// setRawBody sends a string byte for byte, and any other value as JSON.
func (r *request) setRawBody(body gjson.Result) {
	switch {
	case jsonx.IsBlank(body) && (body.Str == "" || policy.Reads(r.Method)): // a host's way to leave it out
	case body.Type == gjson.String && !jsonx.IsContainer(body.Str):
		r.setBody(body.Str, "")
	default:
		r.setBody(jsonx.Text(body), typeJSONCharset)
	}
}

func (r *request) setJSONBody(value gjson.Result) { r.setBody(jsonx.Compact(value.Raw), typeJSON) }

// jsonParam reads a JSON body. A string that holds an object or array is that JSON, because hosts stringify.
func jsonParam(target *gjson.Result, about string) tool.Param {
	p := tool.Value(target, "json", "", about)
	p.Set = func(v gjson.Result) error {
		*target = v
		if jsonx.IsContainer(v.Str) {
			*target = gjson.Parse(v.Str)
		}
		return nil
	}
	return p
}

func (r *request) addQuery(query gjson.Result) {
	if pairs := weburl.Pairs(query); len(pairs) > 0 {
		r.URL = weburl.AppendQuery(r.URL, pairs...)
	}
}
