package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A Request is what an operation sends for one set of arguments.
type Request struct {
	URL    *url.URL
	Header http.Header
	Body   Payload
	// Ignored lists the given keys that are no argument of the operation.
	Ignored []string
	// Defaulted lists the required arguments that were left out, and have their defaults.
	Defaulted []string
}

// A builder collects the parts of a request.
type builder struct {
	Request
	op             *Operation
	body           *body
	source         *files.Source
	path           string // the operation's, with the values so far
	query, cookies []string
	fields         jsonx.Members
}

// Request builds the request for arguments, a JSON object. Its errors name the
// argument at fault. Source must stay open until the request has been sent.
func (op *Operation) Request(arguments gjson.Result, source *files.Source) (*Request, error) {
	b := op.newBuilder(source)
	return b.build(op.arguments, b.match(arguments))
}

// RequestWithoutBody is [Operation.Request] for a caller that has the body already. Only parameters may be given.
func (op *Operation) RequestWithoutBody(arguments gjson.Result) (*Request, error) {
	b := op.newBuilder(nil)
	given := b.match(arguments)
	if b.hasFields(given) || len(b.fields) > 0 {
		return nil, errors.New("the body comes from elsewhere, so the arguments may give only parameters, and no part of the body")
	}
	if op.body != nil && op.body.isDeclared && op.body.format != formatMultipart {
		b.Header.Set("Content-Type", op.body.contentType)
	}
	b.body = nil
	return b.build(slices.DeleteFunc(slices.Clone(op.arguments), func(a *argument) bool { return a.parameter == nil }), given)
}

func (op *Operation) newBuilder(source *files.Source) *builder {
	return &builder{op: op, body: op.body, source: source, path: op.Path, Request: Request{Header: http.Header{"Accept": {op.accept}}}}
}

func (b *builder) build(wanted []*argument, given map[*argument]gjson.Result) (*Request, error) {
	for _, a := range wanted {
		v, ok := given[a]
		v, ok = b.normalise(a, v, ok)
		switch {
		case !ok && a.fallback != "":
			v, b.Defaulted = gjson.Parse(a.fallback), append(b.Defaulted, a.key)
		case !ok && a.required:
			return nil, fmt.Errorf("the required argument %s is missing", a.key)
		case !ok:
			continue
		}
		value, err := b.read(a, v)
		if err == nil {
			err = b.place(a, gjson.Parse(value))
		}
		if err != nil {
			return nil, err
		}
	}
	if b.body.flattened() != nil && (len(b.fields) > 0 || b.op.body.required) {
		if err := b.setBody(gjson.Parse(b.fields.Object()), "the body"); err != nil {
			return nil, err
		}
	}
	if len(b.cookies) > 0 {
		b.Header.Set("Cookie", strings.Join(b.cookies, "; "))
	}
	return &b.Request, b.setURL()
}

// read returns a's value as it is sent, in JSON. Files are left for the encoder.
func (b *builder) read(a *argument, v gjson.Result) (string, error) {
	if a.parameter != nil || !b.body.takesFiles() {
		return a.schema.read(v, a.key)
	}
	if a.schema.holdsBinary() && jsonx.IsContainer(v.Str) {
		v = gjson.Parse(v.Str)
	}
	switch isField := b.body.flattened() != nil; {
	case isField && a.schema.givesFile(v):
		b.body = cmp.Or(b.body.asMultipart, b.body)
		return jsonx.Compact(v.Raw), nil
	case !isField && v.IsObject():
		return restoreNames(v, a.schema), nil // it is a file, or its fields may be
	}
	return a.schema.read(v, a.key)
}

func (b *builder) place(a *argument, v gjson.Result) error {
	p := a.parameter
	switch {
	case p == nil && b.body.flattened() != nil:
		b.fields.Add(a.name, v.Raw)
		return nil
	case p == nil && v.Type == gjson.Null && !a.schema.nullable:
		if a.required {
			return fmt.Errorf("the required argument %s is null", a.key)
		}
		return nil
	case p == nil:
		return b.setBody(v, a.key)
	case p.mediaType.IsJSON():
		v = gjson.Parse(jsonx.Quote(v.Raw))
	}
	switch p.in {
	case inPath:
		return b.fillPath(a, v)
	case inQuery:
		b.query = append(b.query, p.pairs(a.name, v, p.queryEscaper())...)
	case inQueryString:
		b.query = append(b.query, queryString(v, p.mediaType)...)
	case inHeader:
		b.Header.Set(a.name, p.expand(a.name, v, verbatim))
	case inCookie:
		b.cookies = append(b.cookies, p.pairs(a.name, v, escapeCookie)...)
	}
	return nil
}

func (b *builder) setBody(v gjson.Result, name string) error {
	payload, contentType, err := b.body.encode(v, name, b.source)
	b.Body = payload
	b.Header.Set("Content-Type", contentType)
	return err
}
