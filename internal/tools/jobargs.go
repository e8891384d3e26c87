package tools

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/batch"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// jobArgs choose the loop that a call runs. The tools that take a URL and those that take an operation share them.
type jobArgs struct {
	pagedArgs
	each, from, until, edit string
	// onlyReads is set by the tool, and is no argument.
	onlyReads bool
}

// jobParams says in places where an item may stand.
func (a *jobArgs) jobParams(places string) []tool.Param {
	each := tool.Param{
		Name: "each", Shape: `"type":"string"`,
		About: "Repeat for many items: a JSON array, or jq over from. {item} or {item.a.b} stands in " + places +
			". Gives {item, status, result} lines; to sum them, read_response with jq [.,inputs]|map(.result)|add.",
		Set: func(v gjson.Result) error {
			if v.Type != gjson.String && !v.IsArray() {
				return fmt.Errorf("must be a jq filter or an array, not %s", jsonx.Describe(v))
			}
			a.each = jsonx.Text(v)
			return nil
		},
	}
	from, until := "URL, file or response id (its unfiltered body) that each reads.", "jq condition: repeat until it holds or timeout ends."
	if a.onlyReads {
		return append(a.pagedParams(), each, tool.String(&a.from, "from", from), tool.String(&a.until, "until", until))
	}
	return append(a.pagedParams(), each,
		tool.String(&a.from, "from", "URL, file or response id (its unfiltered body): the input of each or edit, or else the bare body, as to PUT a file."),
		tool.String(&a.until, "until", until+" A write is sent once, and its Location polled."),
		tool.String(&a.edit, "edit", `jq that changes the JSON there, as .title="New": GETs it, then PUTs it back.`),
	)
}

// bodyIsFrom reports whether from is the request's body, as it is when nothing else reads it.
func (a *jobArgs) bodyIsFrom() bool { return a.from != "" && a.each == "" && a.edit == "" }

// pagesSource reports whether max_pages and next are for the list that from names.
func (a *jobArgs) pagesSource() bool { return a.each != "" && isURL(a.from) }

// checkJob reports arguments that cannot work together, for a request with this method.
func (a *jobArgs) checkJob(method string) error {
	pagesAnswer := !a.pagesSource() && (a.paging.MaxPages > 1 || a.paging.Next != "")
	switch {
	case a.onlyReads && a.bodyIsFrom():
		return errors.New("from is the input of each in this tool: give each too")
	case a.bodyIsFrom() && (method == http.MethodGet || method == http.MethodHead):
		return fmt.Errorf("from is the request's body unless each reads it, and a %s has none", method)
	case a.edit != "" && !carriesDocument(method):
		return fmt.Errorf("edit writes a document back, by PUT, PATCH or POST, and this request is a %s", method)
	case a.edit != "" && pagesAnswer:
		return errors.New("edit changes one document: leave out max_pages and next")
	}
	if a.pagesSource() {
		method = http.MethodGet
	}
	return cmp.Or(a.check(method), a.checkEach(), checkFilter("until", a.until), checkFilter("edit", a.edit))
}

func carriesDocument(method string) bool {
	return method == http.MethodPut || method == http.MethodPatch || method == http.MethodPost
}

// jqString matches the strings of a filter. Outside them, {item} is an object.
var jqString = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)

func (a *jobArgs) checkEach() error {
	switch {
	case a.each == "":
		return nil
	case a.Offset > 0 || a.Trace || a.View == view.Image:
		return errors.New(`each gives a line for each item, so it does not go with offset, trace or view "image"; page through the lines with read_response`)
	case batch.IsList(a.each) && a.from != "":
		return errors.New("each is a JSON array, so it would not read from: give a jq filter, or leave out from")
	}
	for name, value := range map[string]string{"from": a.from, "section": a.Section, "selector": a.Selector, "find": a.Find} {
		if batch.HasPlaceholder(value) {
			return fmt.Errorf("an item does not stand in %s, which is the same for all; a jq filter has it as $item", name)
		}
	}
	for name, filter := range map[string]string{"edit": a.edit, "until": a.until, "jq": a.JQ, "next": a.paging.Next} {
		if slices.ContainsFunc(jqString.Get().FindAllString(filter, -1), batch.HasPlaceholder) {
			return fmt.Errorf(`an item does not stand in %s, which is jq: write $item, or "\($item.name)" within a string`, name)
		}
	}
	if batch.IsList(a.each) {
		return nil
	}
	return checkFilter("each", a.each)
}

func checkFilter(name, filter string) error {
	if filter == "" {
		return nil
	}
	if err := jq.Check(filter); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
