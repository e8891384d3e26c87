package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var idPattern = regexp.MustCompile(`^[^\n]*, id=(\w{26})(\n|$)`)

func idOf(t *testing.T, text string) string {
	t.Helper()
	match := idPattern.FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("the status line has no id: %.300s", text)
	}
	return match[1]
}

func TestASmallResponseCostsLittle(t *testing.T) {
	s := start(t, testkit.Reply(200, "application/json", `{ "id": 1 }`, "Server", "x", "Link", "</2>; rel=next"), open)
	result := s.result("fetch", `{"url":"$O"}`)
	testkit.Equal(t, testkit.Text(result), "200 OK, application/json, 11 bytes\nLink: </2>; rel=next\nThere is a next page: max_pages reads the pages as one.\n\n{\"id\":1}")
	testkit.Equal(t, result.StructuredContent, nil)
	testkit.Has(t, s.origin.Last(t).Header.Get("Accept"), "text/markdown")
}

func TestTheLastLineIsTheNextCall(t *testing.T) {
	var lines strings.Builder
	for i := range 300 {
		fmt.Fprintf(&lines, "line %d\n", i)
	}
	s := start(t, testkit.Reply(201, "text/markdown", "# One\nskipped\n# Two\n"+lines.String()+"# Three\n"), open)
	var read string
	for text := s.call("fetch", `{"url":"$O/#two","method":"POST","max_bytes":500}`); ; {
		_, page, _ := strings.Cut(text, "\n\n")
		page, next, isCut := strings.Cut(page, "Cut at byte ")
		if read += page; !isCut {
			break
		}
		testkit.Has(t, next, " of 2596. ", `{"id":"`+idOf(t, text)+`","section":"two","max_bytes":500,"offset":`)
		_, arguments, _ := strings.Cut(next, "read_response ")
		text = s.call("read_response", arguments)
	}
	testkit.Equal(t, read, "# Two\n"+lines.String())
	testkit.Equal(t, len(s.origin.Seen()), 1)

	testkit.Has(t, s.call("fetch", `{"url":"$O/#no-anchor"}`), "skipped", "# Three")
	testkit.Has(t, s.failure("read_response", `{"id":"unknown"}`), "fetch it again")
}

func TestAFailedFilterKeepsTheResponse(t *testing.T) {
	s := start(t, testkit.Reply(201, "application/json", `{"a":[9007199254740993]}`), open)
	text := s.failure("fetch", `{"url":"$O","json":{},"jq":".a.b"}`)
	testkit.Has(t, text, "201 Created", "jq failed")
	testkit.Has(t, s.call("read_response", `{"id":"`+idOf(t, text)+`","jq":".a[0]"}`), "\n\n9007199254740993")
}

func TestAnErrorsBodyIsNotFiltered(t *testing.T) {
	body := `{"message":"slow down","detail":"` + strings.Repeat("x", 20000) + `"}`
	s := start(t, testkit.Reply(429, "application/json", body, "Retry-After", "30"), open)
	text := s.call("fetch", `{"url":"$O","jq":".items"}`)
	testkit.Has(t, text, "429 Too Many Requests", "Retry-After: 30", "unfiltered", `{"message":"slow down"`, `","offset":16384}`)
}

func TestALargeTextIsReadToItsEnd(t *testing.T) {
	s := start(t, testkit.Reply(200, "text/plain", strings.Repeat("a line\n", 5<<20)+"the end"), open)
	testkit.Has(t, s.call("fetch", `{"url":"$O","find":"the end"}`), "offset 36700160: the end")
}

func pngOfSize(t *testing.T, width, height int) string {
	var encoded bytes.Buffer
	testkit.Must(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))))
	return encoded.String()
}

func TestImages(t *testing.T) {
	result := start(t, testkit.Reply(200, "text/plain", pngOfSize(t, 4000, 10)), open).result("fetch", `{"url":"$O"}`)
	testkit.Has(t, testkit.Text(result), "4000×10, scaled down to 2000×5")
	block := result.Content[1].(*mcp.ImageContent)
	config, err := png.DecodeConfig(bytes.NewReader(block.Data))
	testkit.Must(t, err)
	testkit.Equal(t, fmt.Sprint(block.MIMEType, config.Width), "image/png2000")
}

func TestTrace(t *testing.T) {
	end := testkit.NewOrigin(t, testkit.Reply(200, "", "", "Server", "tea"))
	text := start(t, testkit.Reply(302, "", "", "Location", end.URL), open).call("fetch", `{"url":"$O","trace":true}`)
	testkit.Has(t, text, "URL: "+end.URL, ": 302 from 127.0.0.1:", "Hop 2: GET "+end.URL, "connect ", "first byte ", "Server: tea")

	dead := "http://127.0.0.1:" + testkit.FreePort(t)
	text = start(t, testkit.Reply(302, "", "", "Location", dead), open).failure("fetch", `{"url":"$O","trace":true}`)
	testkit.Has(t, text, "CONNECT_ERROR", "Hop 1: ", "Hop 2: GET "+dead+"/: no response")
}

func TestFiles(t *testing.T) {
	folder := t.TempDir()
	s := start(t, func(w http.ResponseWriter, r *http.Request) {
		map[string]http.HandlerFunc{
			"/":      testkit.Reply(200, "application/zip", "PK\x00\xff"),
			"/gone":  testkit.Reply(404, "text/plain", "no such file"),
			"/short": testkit.Raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc"),
			"/moved": testkit.Reply(307, "", "", "Location", "/"),
		}[r.URL.Path](w, r)
	}, open, "--files-dir="+folder)

	testkit.Has(t, s.call("fetch", `{"url":"$O/gone","save_to":"a.zip"}`), "Nothing was saved", "no such file")
	testkit.Has(t, s.failure("fetch", `{"url":"$O/short","save_to":"a.zip"}`), "PROTOCOL_ERROR", "nothing was saved")
	testkit.Has(t, s.call("fetch", `{"url":"$O","save_to":"a.zip"}`), "Saved to "+filepath.Join(folder, "a.zip")+": 4 bytes, sha256 ")
	testkit.Has(t, s.failure("fetch", `{"url":"$O","save_to":"a.zip"}`), "already exists")
	entries, err := os.ReadDir(folder)
	testkit.Must(t, err)
	testkit.Equal(t, []int{len(entries), len(s.origin.Seen())}, []int{1, 3})

	s.call("fetch", `{"url":"$O/moved","files":{"doc":"a.zip"},"form":{"note":"hi"}}`)
	testkit.Has(t, s.origin.Last(t).Body, "name=\"note\"\r\n\r\nhi\r\n", `name="doc"; filename="a.zip"`, "\r\n\r\nPK\x00\xff\r\n")
}

func TestNoArgumentVanishes(t *testing.T) {
	s := start(t, testkit.OK, open)
	text := s.call("read_url", `{"url":"$O","max_length":5,"colour":"red","wait_for_previous":true,"_trace":"x"}`)
	testkit.Has(t, text, `"max_length" is not an argument of this tool, and was ignored: use max_bytes.`, `"colour" is not`)
	testkit.Lacks(t, text, "wait_for_previous", "_trace")
}
