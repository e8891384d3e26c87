package tools

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/pager"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// pagedArgs say how many pages of an answer to read, and what to show of them.
type pagedArgs struct {
	viewArgs
	paging pager.Options
}

func (a *pagedArgs) pagedParams() []tool.Param {
	return append(a.viewParams(),
		tool.Int(&a.paging.MaxPages, "max_pages", 1, 1, pager.MaxPages, "Follow a paged JSON or XML answer, and show it as one page."),
		tool.String(&a.paging.Next, "next", "For cursors: jq over each page ($page is its number), giving a URL, an object to merge into the query or body, or nothing to stop."),
	)
}

// check reports a view or a walk that cannot work for a request with this method, and fits the walk to the view.
func (a *pagedArgs) check(method string) error {
	a.paging.Filter = a.JQ
	if !a.Filters() {
		a.paging.ShownBytes = a.MaxBytes
	}
	return cmp.Or(a.paging.Check(method), body.Check(a.Selection))
}

// goOnByURL spells a call that names a URL again, for a later page.
func goOnByURL(call *tool.Call) func(pager.Resumption) string {
	return func(r pager.Resumption) string {
		changed := map[string]string{"url": jsonx.Quote(r.Request.URL.String()), "query": ""}
		given, _ := tool.ArgumentObject(call.Arguments) // they have been read once
		switch payload := pager.BodyOf(r.Request); {
		case r.Request.Method == http.MethodGet && r.Request.Body.Size == 0: // a redirect may have made it so
			for _, name := range []string{"method", "json", "body", "form", "files"} {
				changed[name] = ""
			}
		case r.BodyPatch == "":
		case !jsonx.IsBlank(given.Get("json")):
			changed["json"] = payload
		case !jsonx.IsBlank(given.Get("form")):
			fields, _ := jsonx.As(given.Get("form"), jsonx.Object)
			changed["form"] = jsonx.Overlay(fields, gjson.Parse(r.BodyPatch))
		default:
			changed["body"], changed["from"] = jsonx.Quote(payload), ""
		}
		return respelled(call, r, changed)
	}
}

// goOnByArguments spells a call of op again, for a later page. first is the request that arguments gave.
func goOnByArguments(call *tool.Call, op *catalog.Operation, arguments gjson.Result, first *fetch.Request) func(pager.Resumption) string {
	return func(r pager.Resumption) string {
		turned, ok := arguments.Raw, r.Request.URL.Path == first.URL.Path
		if ok && r.Request.URL.RawQuery != first.URL.RawQuery {
			turned, ok = op.TurnTo(arguments, first.URL, r.Request.URL)
		}
		if ok && r.BodyPatch != "" {
			turned, ok = op.Turn(gjson.Parse(turned), gjson.Parse(r.BodyPatch))
		}
		if !ok {
			return "call again with a higher max_pages, since no argument of the operation leads to " + r.Request.URL.Redacted()
		}
		return respelled(call, r, map[string]string{"arguments": cmp.Or(turned, "{}")})
	}
}

// respelled returns call with other JSON for some of its arguments. "" leaves one out.
func respelled(call *tool.Call, r pager.Resumption, changed map[string]string) string {
	changed["offset"] = ""
	if r.Next != "" {
		changed["next"] = jsonx.Quote(r.Next)
	}
	given, _ := tool.ArgumentObject(call.Arguments) // they have been read once
	var members jsonx.Members
	for key, value := range given.All() {
		spelling, isChanged := changed[key.Str]
		delete(changed, key.Str)
		if !isChanged && !tool.IsHostKey(key.Str) && !jsonx.IsBlank(value) {
			spelling = jsonx.Compact(value.Raw)
		}
		if spelling != "" {
			members.Add(key.Str, spelling)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		if changed[name] != "" {
			members.Add(name, changed[name])
		}
	}
	return call.Tool + " " + members.Object()
}
