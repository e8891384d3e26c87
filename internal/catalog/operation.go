package catalog

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// An Operation is what a model can describe or call by name, in an API of either kind. It is safe for concurrent use.
type Operation struct {
	// Name is what a model calls it.
	Name   string
	Method string

	api *API
	// It is rest or, if that is nil, member.
	rest   *openapi.Operation
	member graphql.Member
}

// Operation returns one of a's Operations, ready to be called.
func (a *API) Operation(op *openapi.Operation) *Operation {
	return &Operation{Name: a.nameOf(op), Method: op.Method, api: a, rest: op}
}

// IsGraphQL reports whether op's arguments are a GraphQL request.
func (op *Operation) IsGraphQL() bool { return op.rest == nil }

// Writes reports whether op writes whatever its arguments are.
func (op *Operation) Writes() bool { return !op.IsGraphQL() && !op.api.Reads(op.rest) }

// Timeout returns the time that a call may take.
func (op *Operation) Timeout() time.Duration { return op.api.config.Timeout }

// An Input is what one call gives an operation.
type Input struct {
	// Arguments is a JSON object.
	Arguments gjson.Result
	// Files must stay open until the request has been sent.
	Files *files.Source
	// ClientHeader is that of the MCP client's own request, and may be nil.
	ClientHeader http.Header
	// BodyElsewhere says that the caller will supply the body, so the request has none and no argument may give one.
	BodyElsewhere bool
	// IsHostKey tells a key that the host added from one that the model meant.
	IsHostKey func(key string) bool
}

// Request builds op's request, with notes on its arguments for the result. It sends nothing.
func (op *Operation) Request(in Input) (_ *fetch.Request, notes []string, _ error) {
	if op.IsGraphQL() {
		return op.graphQLRequest(in)
	}
	built, err := op.build(in)
	if err != nil {
		return nil, nil, errclass.InvalidParameter.Errorf("%v", err)
	}
	req := &fetch.Request{
		Method: op.Method, URL: built.URL, Header: built.Header, Body: fetch.Body(built.Body), Timeout: op.Timeout(), FollowRedirects: true,
	}
	if op.api.config.Name == "" {
		op.api.authorise(req, in.ClientHeader)
	} else { // the client has its credential, and opens its base URL
		req.TokenPlace = op.rest.Token
	}
	ignored := strings.Join(slices.DeleteFunc(built.Ignored, in.IsHostKey), ", ")
	switch {
	case ignored == "":
		return req, nil, nil
	case len(built.Defaulted) > 0 && !op.api.client.Reads(req): // the stray key may be that argument, misspelt
		return nil, nil, errclass.InvalidParameter.Errorf("nothing was sent: this operation has no argument %s, and would have written with the default of %s",
			ignored, strings.Join(built.Defaulted, ", "))
	}
	return req, []string{"Not sent, because this operation has no such argument: " + ignored}, nil
}

func (op *Operation) build(in Input) (*openapi.Request, error) {
	if in.BodyElsewhere {
		return op.rest.RequestWithoutBody(in.Arguments)
	}
	return op.rest.Request(in.Arguments, in.Files)
}

// Turn returns the arguments for a later page, given those of an earlier one and a patch
// for its JSON body or, if it has none, its query. It reports false if op has no arguments for the patch.
func (op *Operation) Turn(arguments, patch gjson.Result) (_ string, ok bool) {
	if !op.IsGraphQL() {
		return op.rest.Patched(arguments, patch)
	}
	request, _, err := readGraphQL(arguments)
	return jsonx.Overlay(gjson.Parse(request.Body()), patch), err == nil
}

// TurnTo is [Operation.Turn] for a link. From is the URL that the arguments gave.
func (op *Operation) TurnTo(arguments gjson.Result, from, to *url.URL) (_ string, ok bool) {
	if op.IsGraphQL() {
		return "", false
	}
	return op.rest.Linked(arguments, from, to)
}

// Describe tells a model how to use op, or one part of it.
func (op *Operation) Describe(part string) (string, error) {
	if op.IsGraphQL() {
		text, err := op.api.guide.Describe(op.member, strings.TrimSpace(part))
		return text, asInvalid("part: ", err)
	}
	d, err := op.rest.Describe(part)
	if err != nil {
		return "", asInvalid("part: ", err)
	}
	heading := fmt.Sprintf("%s: %s %s", op.Name, op.Method, op.rest.Path)
	if !policy.Reads(op.Method) && op.api.Reads(op.rest) {
		heading += "\nIt only reads, so call it with read_operation."
	}
	text := heading + "\n\n" + d.Text
	if d.Folded != "" {
		text += fmt.Sprintf("\n\nAsk for what is folded or cut short with part, such as %q.", d.Folded)
	}
	return text, nil
}

// asInvalid blames the arguments for an error that has no class yet. Nil stays nil.
func asInvalid(prefix string, err error) error {
	if err == nil || errclass.Of(err).Type != errclass.Other {
		return err
	}
	return errclass.InvalidParameter.Errorf("%s%v", prefix, err)
}
