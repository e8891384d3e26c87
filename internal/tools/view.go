package tools

import (
	"context"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/present"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

var views = []string{view.Auto, view.Text, view.Page, view.Outline, view.Raw, view.Image}

// viewArgs say what to show of a response.
type viewArgs struct {
	present.Wish
	strays
}

func (a *viewArgs) viewParams() []tool.Param {
	return []tool.Param{
		tool.Choice(&a.View, "view", views,
			"auto: main content; text: no links, or jq -r; page: with menus; outline: headings or shape; raw: source; image: a PDF page."),
		tool.String(&a.Section, "section", "A heading, anchor, page=7, sheet, archive member or API operation."),
		tool.String(&a.Selector, "selector", "CSS selector. With jq, its text is the input."),
		tool.String(&a.Find, "find", "Case-insensitive regex; gives matching lines."),
		tool.String(&a.JQ, "jq", "jq filter over JSON, CSV, XLSX, XML, YAML, events, text lines or a document's tables. Has $status, $headers, $item."),
		tool.Int(&a.MaxBytes, "max_bytes", view.DefaultBytes, 1, tool.NoMaximum, "Bytes to show; hosts cut results over about 35 KB."),
		tool.Int(&a.Offset, "offset", 0, 0, tool.NoMaximum, "Byte of the view to start at."),
	}
}

// reading says how much of a stream the view needs. A filter needs all that it can get.
func (a *viewArgs) reading(maxEvents int) exchange.Reading {
	how := exchange.Reading{MaxEvents: maxEvents, Parses: a.JQ != "" && !jq.ReadsOnlyVariables(a.JQ)}
	if !a.Filters() && a.View != view.Outline {
		how.Enough = min(a.Offset, exchange.MaxBody) + a.MaxBytes
	}
	return how
}

type readResponseArgs struct {
	viewArgs
	id      string
	timeout time.Duration
}

func (k *kit) readResponseTool() tool.Tool {
	return tool.Define(tool.Tool{
		Name:  "read_response",
		Title: "Read a held response",
		Description: "Page through or filter a response of the last 15 minutes, by the id in its first line. " +
			"It sends nothing, so it is safe after a POST.",
		Hints: tool.ReadsLocal,
	}, tool.Handler[readResponseArgs]{
		Params: func(a *readResponseArgs) []tool.Param {
			id := tool.String(&a.id, "id", "The response's id.").MustBeGiven()
			return append([]tool.Param{id, timeoutParam(&a.timeout).Hidden()}, a.viewParams()...)
		},
		Stray: (*readResponseArgs).takeStray,
		Run: func(ctx context.Context, call *tool.Call, a *readResponseArgs) (tool.Result, error) {
			if err := body.Check(a.Selection); err != nil {
				return tool.Result{}, invalid(err)
			}
			x, end := k.begin(ctx, call, exchange.Terms{Timeout: a.timeout})
			defer end()
			x.Note(a.notes...)
			return k.presenter.Recall(x, a.id, a.Wish)
		},
	})
}
