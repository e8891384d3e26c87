package tools

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/body"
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
		tool.Int(&a.paging.MaxPages, "max_pages", 1, 1, pager.MaxPages, "Follow a paged JSON answer, and show it as one page."),
		tool.String(&a.paging.Next, "next", "For cursors: jq over each page, giving a URL, an object to merge into the query or JSON body, or nothing to stop."),
	)
}

// check reports a view or a walk that cannot work for a request with this method.
func (a *pagedArgs) check(method string) error {
	return cmp.Or(a.paging.Check(method), body.Check(a.Selection))
}

// resumeCall spells call again, for the page that unread would get.
func resumeCall(call *tool.Call, unread *fetch.Request) string {
	arguments := jsonx.Members{`"url":` + jsonx.Quote(unread.URL.String())}
	given, _ := tool.ArgumentObject(call.Arguments) // they have been read once
	payload := pager.BodyOf(unread)
	for key, value := range given.All() {
		switch name := key.Str; {
		case name == "url" || name == "query" || name == "offset" || tool.IsHostKey(name) || jsonx.IsBlank(value):
		case unread.Method == http.MethodGet && unread.Body.Size == 0 && slices.Contains([]string{"method", "json", "body", "form", "files"}, name):
		case name == "json":
			arguments.Add(name, payload)
		case name == "body":
			arguments.Add(name, jsonx.Quote(payload))
		default:
			arguments.Add(name, jsonx.Compact(value.Raw))
		}
	}
	return call.Tool + " " + arguments.Object()
}
