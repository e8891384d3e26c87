package main

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestAWriteWithAnUnknownArgumentIsNotSent(t *testing.T) {
	s := start(t, testkit.OK, open)
	for _, c := range []struct{ tool, arguments, want string }{
		{"fetch", `{"url":"$O","method":"PUT","body_file":"r.csv"}`, "nearest argument is from"},
		{"fetch", `{"url":"$O/{item}","method":"DELETE","each":[1],"dry_run":true}`, `"dry_run" is not an argument`},
		{"fetch", `{"url":"$O","edit":".a=1","heders":{}}`, "nearest argument is headers"},
		{"fetch", `{"url":"$O?_method=DELETE","dry_run":true}`, "was not sent"},
		{"delete", `{"url":"$O","dry_run":true}`, "was not sent"},
		{"http_request", `{"url":"$O","method":"POST","json_body":{}}`, "nearest argument is"},
	} {
		text := s.failure(c.tool, c.arguments)
		testkit.Has(t, text, c.want)
		testkit.Lacks(t, text, "ignored")
	}
	testkit.Has(t, s.call("fetch_url_raw", `{"url":"$O","method":"POST","bdy":"x"}`), `"success":false`, "nearest argument is body")
	testkit.Equal(t, len(s.origin.Seen()), 0)
}

func TestOneBatchFeedsTheNext(t *testing.T) {
	s := start(t, testkit.Site{
		"/all": testkit.JSON(`{"tags":["a","b"]}`, "Link", "</all?p=2>; rel=next"), "/all?p=2": testkit.JSON(`{"tags":["c"]}`),
		"/a": testkit.JSON(`{"size":1}`), "/b": testkit.JSON(`{"size":20}`), "/c": testkit.JSON(`{"size":300}`),
	}.ServeHTTP, open)
	const sizes = `{"from":"$O/all","each":".tags","url":"$O/{item}","jq":".size"`
	testkit.Has(t, s.call("read_url", sizes+"}"), "2 item(s)", "INCOMPLETE: from is only a part of its list")

	id := idOf(t, s.call("read_url", sizes+`,"max_pages":9}`))
	testkit.Has(t, s.call("read_response", `{"id":"`+id+`","jq":"[., inputs] | map(.result) | add"}`), "\n\n321")
	testkit.Has(t, s.failure("read_response", `{"id":"`+id+`","jq":"map(.result) | add"}`), "begin with [., inputs]")
	before := len(s.origin.Seen())
	s.call("fetch", `{"from":"`+id+`","each":"select(.result > 9) | .item","url":"$O/{item}","method":"DELETE"}`)
	testkit.Equal(t, s.origin.Requests()[before:], []string{"DELETE /b", "DELETE /c"})
}

func TestEachReadsAFileAsPeopleSaveIt(t *testing.T) {
	folder := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "teas.csv"), []byte("\uFEFFname,kg\r\nAssam,2\r\nSencha,3\r\n"), 0o600))
	s := start(t, testkit.OK, open, "--files-dir="+folder)
	s.call("fetch", `{"from":"teas.csv","each":".[]","url":"$O","json":{"tea":"{item.name}"},"save_to":"log.ndjson"}`)
	testkit.Equal(t, []string{s.origin.Seen()[0].Body, s.origin.Seen()[1].Body}, []string{`{"tea":"Assam"}`, `{"tea":"Sencha"}`})
	log, err := os.ReadFile(filepath.Join(folder, "log.ndjson"))
	testkit.Must(t, err)
	testkit.Equal(t, strings.Count(string(log), `"status":200`), 2)
}

func TestEachEditsADocumentJustAfterReadingIt(t *testing.T) {
	s := start(t, testkit.JSON(`{"z":0,"n":0}`), open)
	testkit.Has(t, s.call("fetch", `{"url":"$O/{item}","each":[1,2],"edit":".n = $item"}`), "\nChanged: .n\n")
	testkit.Equal(t, s.origin.Requests(), []string{"GET /1", "PUT /1", "GET /2", "PUT /2"})
	testkit.Equal(t, s.origin.Last(t).Body, `{"z":0,"n":2}`)
}

func TestFromIsTheBody(t *testing.T) {
	const blob = "\xff\x00\xfe"
	other := testkit.NewOrigin(t, testkit.Reply(200, "application/x-tea", blob))
	s := start(t, testkit.Site{"/own": testkit.Reply(200, "text/csv; charset=latin1", "caf\xe9\r\n"), "/to": testkit.OK}.ServeHTTP, open)
	put := func(from string) []string {
		s.call("fetch", `{"url":"$O/to","method":"PUT","headers":{"X-Key":"mine"},"from":"`+from+`"}`)
		return []string{s.origin.Last(t).Header.Get("Content-Type"), s.origin.Last(t).Body}
	}
	testkit.Equal(t, put(other.URL), []string{"application/x-tea", blob})
	testkit.Equal(t, other.Last(t).Header.Get("X-Key"), "")
	testkit.Equal(t, put("$O/own"), []string{"text/csv; charset=latin1", "caf\xe9\r\n"})
	testkit.Equal(t, s.origin.Seen()[1].Header.Get("X-Key"), "mine")
	testkit.Equal(t, put(idOf(t, s.call("read_url", `{"url":"`+other.URL+`"}`))), []string{"application/x-tea", blob})
}

func TestArgumentsThatCannotWorkWriteNothing(t *testing.T) {
	s := start(t, testkit.Site{"/echo": testkit.JSON(`{"key":"tea-s3cret"}`)}.ServeHTTP, open, "--credential=$O X-Key: {env.KEY}", "KEY=tea-s3cret")
	for arguments, want := range map[string]string{
		`"from":"$O/gone"`:                    "404",
		`"from":"$O/echo"`:                    "holds a secret",
		`"from":"$O/echo","edit":"."`:         "holds a secret",
		`"from":"r.csv"`:                      "--files-dir",
		`"from":"$O/echo","json":{}`:          "json and from",
		`"from":"$O/echo","method":"GET"`:     "a GET has none",
		`"edit":".","method":"DELETE"`:        "this request is a DELETE",
		`"each":[1],"body":"{item}"`:          "use json or form",
		`"each":[1],"edit":".a = \"{item}\""`: "write $item",
		`"each":[1],"json":"[{item}]"`:        "needs quotes",
		`"each":".[]","json":"{item}"`:        "unless from names",
		`"each":[1],"fill":{}`:                "fill submits a form once",
		`"each":[1],"from":"$O/echo"`:         "would not read from",
		`"each":".[","json":"{item}"`:         "each: the filter does not compile",
		`"until":".[","json":{}`:              "until: the filter does not compile",
		`"method":"TRACE"`:                    "not CONNECT or TRACE",
		`"method":"GET / HTTP/1.1\r\n\r\nX"`:  "one word",
	} {
		testkit.Has(t, s.failure("fetch", `{"url":"$O/to",`+arguments+"}"), want)
	}
	testkit.Has(t, s.failure("read_url", `{"url":"$O/to","edit":"."}`), "belongs to fetch")
	testkit.Lacks(t, strings.Join(s.origin.Requests(), " "), "/to")
}

func TestAwaitedBytesAreSavedAsTheyCame(t *testing.T) {
	folder := t.TempDir()
	s := start(t, testkit.InTurn(http.NotFound, testkit.Reply(200, "text/html", "<p>report")), open, "--files-dir="+folder)
	s.call("fetch", `{"url":"$O","until":"$status == 200","save_to":"r.html"}`)
	saved, err := os.ReadFile(filepath.Join(folder, "r.html"))
	testkit.Must(t, err)
	testkit.Equal(t, string(saved), "<p>report")
}

func TestACancelledBatchSendsNothingMore(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	s := start(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/1" {
			cancel()
			<-r.Context().Done()
			close(ended)
		}
	}, open)
	_, err := s.CallTool(ctx, &mcp.CallToolParams{Name: "fetch", Arguments: json.RawMessage(s.fill(`{"url":"$O/{item}","method":"DELETE","each":[1,2]}`))})
	testkit.Fails(t, err, "canceled")
	<-ended
	s.call("read_url", `{"url":"$O/after"}`)
	testkit.Equal(t, s.origin.Requests(), []string{"DELETE /1", "GET /after"})
}

func TestAnEditWritesNoMaskThatItsItemHolds(t *testing.T) {
	site := testkit.Site{"/echo": testkit.JSON(`{"key":"tea-s3cret"}`), "/d": testkit.JSON(`{}`)}
	s := start(t, site.ServeHTTP, open, "--credential=$O X-Key: {env.KEY}", "KEY=tea-s3cret")
	testkit.Has(t, s.call("fetch", `{"url":"$O/d","from":"$O/echo","each":".","edit":".key = $item.key"}`), "INCOMPLETE", "masked secret")
	testkit.Equal(t, s.origin.Requests(), []string{"GET /echo", "GET /d"})
}

func TestNoItemWidensOrRepeatsAnOperationsWrite(t *testing.T) {
	document := filepath.Join(t.TempDir(), "api.json")
	testkit.Must(t, os.WriteFile(document, []byte(`{"openapi":"3.0.0","paths":{"/teas":{"delete":{"operationId":"purge",
		"parameters":[{"name":"tag","in":"query","schema":{"type":"array","items":{"type":"string"}}}]}}}}`), 0o600))
	s := start(t, testkit.OK, open, "--openapi="+document, "--openapi-mode=search", "--api-base-url=$O")
	for arguments, want := range map[string]string{
		`{"tag":"{item}"},"each":["a",null]`: "would go without it",
		`{"tag":"{item}"},"each":["a",[]]`:   "would go without it",
		`{"tag":"{item}"},"each":[1,"1"]`:    "written twice",
		`{"tags":"{item}"},"each":["a","b"]`: "written twice",
	} {
		testkit.Has(t, s.failure("call_operation", `{"name":"purge","arguments":`+arguments+"}"), want)
	}
	s.call("call_operation", `{"name":"purge","arguments":{"tag":"{item}"},"each":["a","b"]}`)
	testkit.Equal(t, s.origin.Requests(), []string{"DELETE /teas?tag=a", "DELETE /teas?tag=b"})
}

func TestLinesKeepToTheWindow(t *testing.T) {
	s := start(t, testkit.OK, open)
	text := s.call("read_url", `{"url":"$O/{item}","each":"range(40)","max_bytes":400}`)
	testkit.Has(t, text, `{"item":9,`, `"max_bytes":400,"offset":`)
	testkit.Lacks(t, text, `{"item":11,`)
}

func TestAReadThatStoppedEarlyHasNotFailed(t *testing.T) {
	s := start(t, testkit.Site{
		"/1": testkit.JSON(`[1]`, "Link", "</2>; rel=next"), "/2": testkit.JSON(`[2]`, "Link", "</3>; rel=next"),
	}.ServeHTTP, open)
	testkit.Has(t, s.call("read_url", `{"url":"$O/{item}","each":[1],"max_pages":2}`), "INCOMPLETE. Answered, but not to the end: 1.\n")
}

func TestASourceThatGotNoHeadersSaysSo(t *testing.T) {
	s := start(t, testkit.Reply(401, "", ""), open)
	const rest = `"each":".[]","from":"$O/list","headers":{"X-Key":"k"}}`
	testkit.Has(t, s.failure("read_url", `{"url":"{item}",`+rest), "only on the origin that url names")
	testkit.Lacks(t, s.failure("read_url", `{"url":"$O/{item}",`+rest), "only on the origin")
}
