package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// A sibling is an argument of another tool or client that a model may carry over.
// Ignoring it would send a request other than the one that was meant.
type sibling struct {
	owner string
	// instead lists the arguments that do its job, best first.
	instead []string
}

var siblings = map[string]sibling{
	"url":                {owner: "fetch"},
	"headers":            {owner: "fetch"},
	"body":               {"fetch", []string{"arguments"}},
	"json":               {"fetch", []string{"body", "arguments"}},
	"form":               {"fetch", []string{"body", "arguments"}},
	"data":               {"fetch, as json or form", []string{"json", "body", "arguments"}},
	"payload":            {"fetch, as json or form", []string{"json", "body", "arguments"}},
	"query":              {"fetch", []string{"arguments", "url"}},
	"params":             {"fetch, as query", []string{"query", "arguments", "url"}},
	"follow_redirect":    {"fetch_url_raw", []string{"follow_redirects"}},
	"follow_redirects":   {"http_request", []string{"follow_redirect"}},
	"max_bytes":          {"fetch", []string{"max_response_bytes"}},
	"max_response_bytes": {"http_request", []string{"max_bytes"}},
	"response_encoding":  {owner: "http_request"},
	"dns_override":       {owner: "fetch_url_raw"},
	"verify_tls":         {owner: "fetch_url_raw"},
	"include_tls":        {owner: "fetch_url_raw"},
	"tls_only":           {owner: "fetch_url_raw"},
	"view":               {owner: "fetch"},
	"section":            {owner: "fetch"},
	"selector":           {owner: "fetch"},
	"find":               {owner: "fetch"},
	"jq":                 {owner: "fetch"},
	"offset":             {owner: "fetch"},
	"trace":              {owner: "fetch"},
	"max_events":         {owner: "fetch"},
	"max_pages":          {owner: "fetch"},
	"next":               {owner: "fetch"},
	"session":            {owner: "fetch"},
	"each":               {owner: "fetch"},
	"from":               {owner: "fetch"},
	"until":              {owner: "fetch"},
	"edit":               {owner: "fetch and call_operation"},
	"fill":               {owner: "fetch"},
	"files":              {owner: "fetch"},
	"save_to":            {owner: "fetch, when the operator sets --files-dir"},
}

// synonyms are other clients' names for arguments. A read with one is still answered.
var synonyms = map[string]string{
	"max_length": "max_bytes", "max_chars": "max_bytes", "max_tokens": "max_bytes", "start_index": "offset", "start": "offset",
	"cookies": "session", "cookie": "session", "header": "headers", "auth": "headers", "user_agent": "headers",
	"allow_redirects": "follow_redirects", "timeout_ms": "timeout", "raw": "view", "format": "view",
	"css": "selector", "css_selector": "selector", "filter": "jq", "search": "find", "grep": "find", "page": "section",
	"body_file": "from", "data_file": "from", "upload_file": "from", "file": "from", "source": "from",
	"items": "each", "for_each": "each", "foreach": "each", "wait_for": "until", "poll": "until",
}

// strays are the keys of a call that are no arguments of its tool.
type strays struct {
	// notes name each for the result of a read.
	notes []string
	// doubt names the first, and stops every write.
	doubt error
}

// takeStray is a [tool.Handler.Stray]. It refuses a sibling, and remembers any other key.
func (s *strays) takeStray(key string, params []tool.Param) error {
	if err := refuseSibling(key, params); err != nil {
		return err
	}
	const maxKey = 60
	problem := fmt.Sprintf("%q is not an argument of this tool", content.Abridge(key, maxKey))
	note := problem + ", and was ignored"
	if name := synonyms[key]; hasParam(params, name) {
		note += ": use " + name
	}
	s.notes = append(s.notes, note+".")
	if s.doubt == nil {
		s.doubt = errclass.InvalidParameter.Errorf("%s, so the write was not sent. Leave it out only if the write is meant without it. "+
			"By its name, the nearest argument is %s", problem, nearest(content.Cut(key, maxKey), params))
	}
	return nil
}

func refuseSibling(key string, params []tool.Param) error {
	s, ok := siblings[key]
	if !ok {
		return nil
	}
	for _, name := range s.instead {
		if hasParam(params, name) {
			return errclass.InvalidParameter.Errorf("%s is not an argument of this tool: use %s", key, name)
		}
	}
	return errclass.InvalidParameter.Errorf("%s is not an argument of this tool: it belongs to %s", key, s.owner)
}

// nearest returns the argument that key most likely stands for: its synonym, one
// whose name is a part of it, or the one that is fewest letters away.
func nearest(key string, params []tool.Param) string {
	key = strings.ToLower(key)
	if name := synonyms[key]; hasParam(params, name) {
		return name
	}
	distance := func(p tool.Param) int {
		letters := levenshtein.ComputeDistance(key, p.Name)
		if strings.Contains(key, p.Name) {
			return min(letters, 2)
		}
		return letters
	}
	return slices.MinFunc(params, func(a, b tool.Param) int { return distance(a) - distance(b) }).Name
}

func hasParam(params []tool.Param, name string) bool {
	return slices.ContainsFunc(params, func(p tool.Param) bool { return p.Name == name })
}
