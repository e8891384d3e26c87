package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// The places where a parameter can go. The last two are Swagger 2.0's.
const (
	inPath        = "path"
	inQuery       = "query"
	inQueryString = "querystring"
	inHeader      = "header"
	inCookie      = "cookie"
	inBody        = "body"
	inForm        = "formData"
)

// framingHeaders are set from the request itself, whatever a document declares.
var framingHeaders = []string{"content-type", "content-length", "transfer-encoding", "host"}

// A parameter says where a value goes in a request, and how it is written there.
type parameter struct {
	in string
	style
	// mediaType, if not empty, says how the value is written instead of style.
	mediaType content.MediaType
	// spansSegments says that a value in the path keeps its slashes.
	spansSegments bool
}

// An argument is one input of a tool: a parameter, a field of the body, or the body.
type argument struct {
	key         string // as the model is asked for it
	name        string // as the API spells it
	fullName    string // name, with its place if another argument has the same
	description string
	schema      *schema
	required    bool
	// fallback is the JSON that is sent if it is not given, or "".
	fallback  string
	parameter *parameter // nil for the body and its fields
}

// declaredParameters returns the path's parameters and the operation's, which override them.
func (d *Document) declaredParameters(op *Operation, item, operation *node) ([]*node, error) {
	var declared []*node
	position := map[[2]string]int{}
	for _, listed := range slices.Concat(item.get("parameters").members(), operation.get("parameters").members()) {
		n, err := d.files.resolve(listed)
		name, in := n.text("name"), n.text("in")
		switch {
		case errors.Is(err, errAlone):
			op.gaps = append(op.gaps, fmt.Errorf("a parameter's %w", err))
			continue
		case err != nil:
			return nil, err
		case in == "" || strings.TrimSpace(name) == "" && in != inBody:
			op.gaps = append(op.gaps, errors.New(`a parameter lacks "name" or "in"`))
			continue
		}
		if at, ok := position[[2]string{name, in}]; ok {
			declared[at] = n
		} else {
			position[[2]string{name, in}], declared = len(declared), append(declared, n)
		}
	}
	return declared, nil
}

// parameters returns an argument for each parameter that the model has to give.
func (d *Document) parameters(op *Operation, declared []*node, options Serving) ([]*argument, error) {
	var arguments []*argument
	undeclared := placeholders(op.Path)
	for _, n := range declared {
		name, in := n.text("name"), n.text("in")
		switch in {
		case inPath:
			name = bareName(name)
			if !slices.Contains(undeclared, name) {
				continue // it has no place to go
			}
			undeclared = slices.DeleteFunc(undeclared, func(placeholder string) bool { return placeholder == name })
		case inQuery, inHeader, inCookie:
			isFraming := in == inHeader && slices.Contains(framingHeaders, strings.ToLower(name))
			if isFraming || options.fills(op, in, name) {
				continue
			}
		case inQueryString:
		default:
			if d.swagger && (in == inBody || in == inForm) {
				continue
			}
			return nil, fmt.Errorf("parameter %q is in %q, which is no place for one", name, in)
		}
		a, err := d.parameter(n)
		if err != nil {
			return nil, fmt.Errorf("parameter %q: %w", name, err)
		}
		a.name = name
		if in == inHeader && strings.EqualFold(name, options.OptionalHeader) {
			a.required = false
		}
		a.takeDefault()
		arguments = append(arguments, a)
	}
	for _, name := range undeclared {
		arguments = append(arguments, &argument{
			name: name, required: true, schema: &schema{kinds: []string{jsonx.String}},
			parameter: &parameter{in: inPath, style: style{name: styleSimple}},
		})
	}
	return arguments, nil
}

// takeDefault lets a required parameter be left out if it has a default. One
// that is blank or of the wrong type is a generator's filler, and is not sent.
func (a *argument) takeDefault() {
	at := slices.IndexFunc(a.schema.keywords, func(keyword *node) bool { return keyword.key == "default" })
	if !a.required || at < 0 {
		return
	}
	value := gjson.Parse(a.schema.keywords[at].Raw)
	if a.schema.is(jsonx.Array) && !value.IsArray() {
		value = gjson.Parse("[" + value.Raw + "]")
	}
	isBlank := len(value.Array()) == 0 || jsonx.IsBlank(value.Array()[0])
	if _, err := a.schema.read(value, a.name); err == nil && !isBlank {
		a.required, a.fallback = false, value.Raw
	}
}

// fills reports whether a credential or the token takes the place of a parameter.
func (o Serving) fills(op *Operation, in, name string) bool {
	hasToken := o.HasToken && weburl.OriginOf(op.Server) == weburl.OriginOf(o.BaseURL)
	return hasToken && isPlace(cmp.Or(op.Token, policy.Bearer), in, name) || isSupplied(o.Credentials, op, in, name)
}

func isSupplied(credentials policy.Credentials, op *Operation, in, name string) bool {
	return slices.ContainsFunc(credentials, func(c policy.Credential) bool {
		place := policy.Place{In: inHeader, Name: c.Name}
		if c.InQuery {
			place.In = inQuery
		}
		return c.Origin == weburl.OriginOf(op.Server) && isPlace(place, in, name)
	})
}

func (d *Document) parameter(n *node) (*argument, error) {
	schemaNode := n.get("schema")
	p := &parameter{in: n.text("in"), spansSegments: n.flag("x-multi-segment") || schemaNode.flag("x-multi-segment")}
	switch media := n.get("content").members(); {
	case d.swagger:
		p.style, schemaNode = swaggerStyle(n), cmp.Or(schemaNode, n)
	case len(media) > 0:
		p.style, p.mediaType, schemaNode = defaultStyle(p.in), content.TypeOf(media[0].key), media[0].get("schema")
	default:
		var err error
		if p.style, err = readStyle(n, p.in); err != nil {
			return nil, err
		}
	}
	s, err := d.schemas.link(schemaNode)
	if err != nil {
		return nil, err
	}
	return &argument{
		description: cmp.Or(n.text("description"), s.description),
		schema:      s, required: p.in == inPath || n.flag("required"), parameter: p,
	}, nil
}

// nameArguments gives every argument its key in one flat object. On a clash
// the body keeps the name, and the parameter is called after its place.
func nameArguments(parameters, fields []*argument) []*argument {
	arguments := slices.Concat(parameters, fields)
	names, taken := make([]string, len(arguments)), make(map[string]bool, len(arguments))
	for _, field := range fields {
		taken[field.name] = true
	}
	for i, a := range arguments {
		names[i] = a.name
		if a.parameter != nil && taken[a.name] {
			names[i] = a.qualifiedName()
		}
		taken[a.name] = true
	}
	for i, key := range portableKeys(names) {
		arguments[i].key, arguments[i].fullName = key, names[i]
	}
	return arguments
}

func (a *argument) qualifiedName() string {
	if a.parameter == nil {
		return a.name
	}
	return a.name + "__" + a.parameter.in
}
