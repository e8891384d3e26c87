package openapi

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Request is what an operation sends for one set of arguments.
type Request struct {
	URL    *url.URL
	Header http.Header
	Body   string
	// Ignored lists the given keys that are no argument of the operation.
	Ignored []string
}

// A builder collects the parts of a request.
type builder struct {
	Request
	op             *Operation
	path           map[string]string // expanded values, by placeholder
	query, cookies []string
	fields         jsonx.Members
}

// Request builds the request for arguments, a JSON object. Its errors name the argument at fault.
func (op *Operation) Request(arguments gjson.Result) (*Request, error) {
	b := &builder{op: op, path: map[string]string{}, Request: Request{Header: http.Header{}}}
	given := b.match(arguments)
	for _, a := range op.arguments {
		v, ok := given[a]
		if v, ok = a.normalise(v, ok); !ok {
			if a.required {
				return nil, fmt.Errorf("the required argument %s is missing", a.key)
			}
			continue
		}
		value, err := a.schema.read(v, a.key)
		if err == nil {
			err = b.place(a, gjson.Parse(value))
		}
		if err != nil {
			return nil, err
		}
	}
	if op.body.flattened() != nil && (len(b.fields) > 0 || op.body.required) {
		if err := b.setBody(gjson.Parse(b.fields.Object()), "the body"); err != nil {
			return nil, err
		}
	}
	if len(b.cookies) > 0 {
		b.Header.Set("Cookie", strings.Join(b.cookies, "; "))
	}
	return &b.Request, b.setURL()
}

// match pairs the given keys with arguments, by key or else by written name. A
// key that is neither goes into a body that declares further fields, or is ignored.
func (b *builder) match(arguments gjson.Result) map[*argument]gjson.Result {
	given := map[*argument]gjson.Result{}
	for key, value := range arguments.All() {
		object := b.op.body.flattened()
		switch a := b.op.argument(key.Str); {
		case a != nil:
			given[a] = value
		case object != nil && object.open && object.property(key.Str) == nil:
			b.fields.Add(key.Str, jsonx.Compact(value.Raw))
		case !jsonx.IsBlank(value):
			b.Ignored = append(b.Ignored, key.Str)
		}
	}
	return given
}

func (op *Operation) argument(key string) *argument {
	for _, names := range []func(*argument) bool{
		func(a *argument) bool { return a.key == key },
		func(a *argument) bool { return a.qualifiedName() == key },
		func(a *argument) bool { return a.name == key },
	} {
		if at := slices.IndexFunc(op.arguments, names); at >= 0 {
			return op.arguments[at]
		}
	}
	return nil
}

// normalise undoes what hosts do to a whole argument, and reports whether it is given.
func (a *argument) normalise(v gjson.Result, present bool) (_ gjson.Result, given bool) {
	forms := a.schema.forms()
	switch {
	case !present:
		return v, false
	case v.Type == gjson.Null: // it means something only in a body
		return v, a.parameter == nil
	case jsonx.IsBlank(v) && !a.schema.admitsString(v.Str):
		return gjson.Parse(jsonx.Null), a.parameter == nil && a.schema.nullable && v.Str != ""
	case len(forms) == 0 && a.parameter == nil && jsonx.IsContainer(v.Str):
		return gjson.Parse(v.Str), true
	case a.parameter != nil && a.schema.is(jsonx.Array) && v.Type != gjson.JSON && !jsonx.IsContainer(v.Str):
		return gjson.Parse("[" + v.Raw + "]"), true // in a URL, one item and a list of one are the same
	}
	return v, true
}

func (b *builder) place(a *argument, v gjson.Result) error {
	p := a.parameter
	switch {
	case p == nil && b.op.body.flattened() != nil:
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
		if text := p.joined(v, verbatim); text == "" || isDotSegment(text) {
			return fmt.Errorf("%s cannot be %q: the request would leave its path", a.key, text)
		}
		b.path[a.name] = p.expand(a.name, v, weburl.Escape)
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
	payload, contentType, err := b.op.body.encode(v, name)
	b.Body = payload
	b.Header.Set("Content-Type", contentType)
	return err
}

func isDotSegment(segment string) bool { return segment == "." || segment == ".." }

// setURL fills in the path. Some documents tell operations on one path apart
// with a query or a fragment in the path's key.
func (b *builder) setURL() error {
	template, _, _ := strings.Cut(b.op.Path, "#")
	for name, value := range b.path { // values are escaped, so they hold no braces
		template = strings.ReplaceAll(template, "{"+name+"}", value)
	}
	path, query, _ := strings.Cut(template, "?")
	if slices.ContainsFunc(strings.Split(path, "/"), isDotSegment) {
		return fmt.Errorf("the path values make %q, which would leave the operation's path", path)
	}
	server := b.op.Server
	root := url.URL{Scheme: server.Scheme, User: server.User, Host: server.Host}
	u, err := weburl.Parse(root.String() + strings.TrimSuffix(server.EscapedPath(), "/") + "/" + strings.TrimPrefix(path, "/") + "?" + query)
	if err != nil {
		return fmt.Errorf("the operation's path is not usable: %w", err)
	}
	pairs := slices.DeleteFunc(append([]string{server.RawQuery, u.RawQuery}, b.query...), func(pair string) bool { return pair == "" })
	u.RawQuery, u.ForceQuery = strings.Join(pairs, "&"), false
	b.URL = u
	return nil
}
