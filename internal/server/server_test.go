package server

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// pick returns the part of each reply at a gjson path.
func pick(replies []gjson.Result, path string) []string {
	var picked []string
	for _, reply := range replies {
		picked = append(picked, reply.Get(path).Raw)
	}
	return picked
}

func TestAToolReportsProgressOnlyIfAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const asking = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"steps","_meta":{"progressToken":7}}}`
		const path = "[params.progress,params.message,id]"
		testkit.Equal(t, pick(newFixture().replies(t.Context(), t, asking), path), []string{`[0.001,"one"]`, `[0.002,"two"]`, `[2,"two"]`, "[1]"})
		testkit.Equal(t, pick(newFixture().replies(t.Context(), t, callLine(1, "steps")), path), []string{"[1]"})
	})
}

func TestClientsAreToldApart(t *testing.T) {
	testkit.Equal(t, newFixture().replies(t.Context(), t, callLine(1, "client"))[0].Get("result.content.0.text").Str, tool.OnlyClient)

	client := func(session *mcp.ClientSession) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "client"})
		testkit.Must(t, err)
		return testkit.Text(result)
	}
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			url, _ := newFixture().listen(t, way.config)
			one, other := way.connect(t, url), way.connect(t, url)
			first, again, second := client(one), client(one), client(other)
			if !way.hasSessions {
				testkit.Equal(t, []string{first, again, second}, []string{"", "", ""})
			} else if first == "" || first != again || first == second {
				t.Errorf("one client is %q and then %q, and the other is %q", first, again, second)
			}
		})
	}
}

func TestOnlyWhatNeedsTheRestOfTheSetWaitsForIt(t *testing.T) {
	const list, ping = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	const path = `[result.tools.#,result.content.0.text,result.isError,error.message]`
	for _, c := range []struct {
		line    string
		failure error
		waits   time.Duration
		want    string
	}{
		{line: ping, want: "[]"},
		{line: callLine(1, "echo"), failure: errors.New("no document"), want: `["{}"]`},
		{line: list, waits: time.Minute, want: "[7]"},
		{line: callLine(1, "late"), waits: time.Minute, want: `["{}"]`},
		{line: callLine(1, "hidden"), waits: time.Minute, want: `["tool \"hidden\" is not served, because of --read-only"]`},
		{line: list, failure: errors.New("no document"), waits: time.Minute, want: `["no document"]`},
		{line: callLine(1, "late"), failure: errors.New("no document"), waits: time.Minute, want: `["no document",true]`},
	} {
		synctest.Test(t, func(t *testing.T) {
			f, began := newFixture(), time.Now()
			testkit.Must(t, f.set.Extend(0, func(whole *tool.Set) error {
				time.Sleep(time.Minute)
				whole.Tools = append(whole.Tools, tool.Tool{Name: "late", Schema: "{}", Run: whole.Find("echo").Run})
				whole.Withhold("hidden", "--read-only")
				return c.failure
			}))
			testkit.Equal(t, pick(f.replies(t.Context(), t, c.line), path), []string{c.want})
			testkit.Equal(t, time.Since(began), c.waits)
			time.Sleep(time.Minute)
		})
	}
}
