package listing

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// Arguments returns the values in a JSON object by their innermost names. Null reads as "".
func Arguments(object gjson.Result) url.Values {
	values := url.Values{}
	var gather func(name string, v gjson.Result)
	gather = func(name string, v gjson.Result) {
		switch v.Type {
		case gjson.Null:
			values.Add(name, "")
		case gjson.JSON:
			for key, inner := range v.All() {
				if v.IsObject() {
					name = key.Str
				}
				gather(name, inner)
			}
		default:
			values.Add(name, jsonx.Text(v))
		}
	}
	gather("", object)
	return values
}

// positions matches the names of arguments that say where a page starts.
var positions = lazy.Regexp(`cursor|token|marker|after|continu|offset|skip|^start(?:at|index)?$|^next|^page(?:number|num|no|index)?$`)

// EndsWith reports whether step, the arguments that the filter next made from p,
// has lost its cursor. previous is the step that led to p, if one did.
func (p *Page) EndsWith(next string, step, previous url.Values) bool {
	// A constant is written out in the filter.
	written := strings.NewReplacer(" ", "", `"`, "", "}", ",").Replace
	var lacksCursor, lacksAny, hasPosition, hasNews bool
	for name := range step {
		value, isPosition := step.Get(name), positions.MatchString(plain(name))
		isConstant := strings.Contains(written(next), written(name+":"+value+",")) || meaningOf(plain(name)).role == pageSize
		switch {
		case value == "" && previous.Get(name) != "":
			return true
		case value == "":
			lacksAny, lacksCursor = true, lacksCursor || isPosition
		case value != p.Arguments.Get(name) && !isConstant:
			hasNews, hasPosition = true, hasPosition || isPosition
		}
	}
	// On the first page, only the names tell a cursor from a constant.
	firstHasNoCursor := previous == nil && lacksCursor && !hasPosition
	onlyConstantsLeft := lacksAny && !hasNews
	return len(step) == 0 || onlyConstantsLeft || firstHasNoCursor
}

// Continuing returns r in the shape of first. A link inside an envelope often leads to just that envelope.
func Continuing(first *Page, r Response) *Page {
	p := Read(r)
	link, found := first.bodyLink()
	list, _ := mainList(first.lists, link.holder)
	isBare := func(f field) bool { return link.holder+f.path == list.path }
	if !found || link.holder == "" || !slices.ContainsFunc(p.lists, isBare) {
		return p
	}
	r.JSON = wrapped(r.JSON, gjson.Parse(first.JSON), "", link.holder)
	return Read(r)
}

// wrapped puts json where model, which lies at path, has target.
func wrapped(json string, model gjson.Result, path, target string) string {
	for _, f := range fieldsOf(model, path) {
		if isWithin(target, f.path) {
			return "{" + jsonx.Quote(f.key) + ":" + wrapped(json, f.value, f.path, target) + "}"
		}
	}
	return json
}
