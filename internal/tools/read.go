package tools

import (
	"net/http"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// readTool is the part of fetch that changes nothing, under a name that a user can always allow.
func (k *kit) readTool() tool.Tool {
	return tool.Define(tool.Tool{
		Name:  "read_url",
		Title: "Read a URL",
		Description: "GET a web page, document or API, and get only the part you need. Use this for all reading. " +
			"HTML, PDF and Office files come as Markdown, JSON compact, images as images. " +
			`Narrow a large body with section, find or jq, or see view "outline" first.`,
		Hints: tool.ReadsOnly,
	}, tool.Handler[fetchArgs]{Params: readParams, Stray: (*fetchArgs).takeStray, Run: k.fetch})
}

func readParams(a *fetchArgs) []tool.Param {
	a.method, a.onlyReads = http.MethodGet, true
	return append(a.readingParams("url, query or headers"), fixedMethodParam(http.MethodGet, "fetch"), a.redirectsParam().Hidden(), a.traceParam().Hidden())
}

// readingParams are the arguments that read_url and fetch share.
func (a *fetchArgs) readingParams(places string) []tool.Param {
	url := urlParam(func(raw string) error {
		a.pattern.URL = raw // it may be no URL until it has its item
		return nil
	})
	return slices.Concat([]tool.Param{url}, a.jobParams(places), []tool.Param{
		queryParam(&a.pattern.Query),
		headersParam(&a.pattern.Header),
		tool.String(&a.session, "session", "Name of a cookie jar that lasts across calls."),
		timeoutParam(&a.timeout),
		tool.Int(&a.maxEvents, "max_events", 0, 1, tool.NoMaximum, "Stop a stream after this many events or lines."),
	})
}

func (a *fetchArgs) redirectsParam() tool.Param {
	return tool.Bool(&a.followRedirects, "follow_redirects", true, "")
}

func (a *fetchArgs) traceParam() tool.Param {
	return tool.Bool(&a.Trace, "trace", false, "Add each hop's timings and cookies, and all headers.")
}
