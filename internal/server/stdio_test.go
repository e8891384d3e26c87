package server

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A fixture is a server whose tools show what happens to their calls.
type fixture struct {
	*Server
	token            string // what HTTP clients must send
	log              testkit.Log
	started, stopped chan struct{}
	release          chan struct{}
	running          atomic.Int32
}

// newFixture serves echo, client, steps, panic, ask, and wait, which runs until it is released or stopped.
func newFixture() *fixture {
	f := &fixture{started: make(chan struct{}, 999), stopped: make(chan struct{}, 999), release: make(chan struct{})}
	newTool := func(name string, run func(context.Context, *tool.Call) string) tool.Tool {
		return tool.Tool{Name: name, Schema: `{"type":"object"}`, Run: func(ctx context.Context, call *tool.Call) tool.Result {
			return tool.Result{Content: []tool.Block{{Text: run(ctx, call)}}}
		}}
	}
	f.Server = New("test", "1", &tool.Set{Tools: []tool.Tool{
		newTool("echo", func(_ context.Context, call *tool.Call) string { return call.Arguments }),
		newTool("client", func(_ context.Context, call *tool.Call) string { return call.Client }),
		newTool("steps", func(_ context.Context, call *tool.Call) string {
			if call.OnProgress != nil {
				call.OnProgress("one")
				call.OnProgress("two")
			}
			time.Sleep(3 * time.Second)
			return "done"
		}),
		newTool("ask", func(ctx context.Context, call *tool.Call) string {
			f.running.Add(1)
			return askEach(ctx, call)
		}),
		newTool("panic", func(context.Context, *tool.Call) string { panic("hunter2") }),
		newTool("wait", func(ctx context.Context, _ *tool.Call) string {
			f.running.Add(1)
			f.started <- struct{}{}
			select {
			case <-f.release:
				return "released"
			case <-ctx.Done():
				f.stopped <- struct{}{}
				return "stopped"
			}
		}),
	}}, slog.New(slog.NewTextHandler(&f.log, nil)))
	return f
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`

const sessionlessMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

func callLine(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{}}}`, id, tool)
}

// replies serves lines to their end, and returns the replies after the handshake's.
func (f *fixture) replies(ctx context.Context, t *testing.T, lines ...string) []gjson.Result {
	var out strings.Builder
	if err := f.ServeStdio(ctx, strings.NewReader(initialize+"\n"+strings.Join(lines, "\n")), &out); err != nil {
		t.Errorf("serving failed: %v", err)
	}
	var replies []gjson.Result
	for line := range strings.Lines(out.String()) {
		if !jsonx.Valid(line) {
			t.Errorf("a reply is not JSON: %s", line)
		}
		if reply := gjson.Parse(line); !reply.Get("result.serverInfo").Exists() {
			replies = append(replies, reply)
		}
	}
	return replies
}

func TestABadLineHarmsNothingAfterIt(t *testing.T) {
	for name, c := range map[string]struct{ line, want string }{
		"not JSON":  {`{"id":1,`, "[null,-32700]"},
		"two":       {callLine(1, "echo") + callLine(2, "echo"), "[null,-32700]"},
		"not UTF-8": {"\"\xff\"", "[null,-32700]"},
		"no method": {`{"jsonrpc":"2.0","id":"a"}`, `["a",-32600]`},
		"batch":     {"[" + callLine(1, "echo") + "]", "[null,-32600]"},
		"too deep":  {`{"id":1,"x":` + strings.Repeat("[", 2000), "[1,-32600]"},
		"too large": {`{"id":1,"x":"` + strings.Repeat("a", maxMessage) + `"}`, "[1,-32600]"},
	} {
		t.Run(name, func(t *testing.T) {
			replies := newFixture().replies(t.Context(), t, c.line, "\r", "\uFEFF"+callLine(9, "echo")+"\r")
			testkit.Equal(t, len(replies), 2)
			testkit.Equal(t, replies[0].Get("[id,error.code]").Raw, c.want)
			testkit.Equal(t, replies[1].Raw, `{"jsonrpc":"2.0","id":9,"result":{"content":[{"type":"text","text":"{}"}]}}`+"\n")
		})
	}
}

func TestAPanicFailsOneCall(t *testing.T) {
	f := newFixture()
	replies := f.replies(t.Context(), t, callLine(1, "panic"))
	testkit.That(t, replies[0].Get("result.isError").Bool(), "the result is an error")
	testkit.Has(t, f.log.String(), "A tool panicked")
	testkit.Lacks(t, f.log.String()+replies[0].Raw, "hunter2")
}

func TestCallsPastTheLimitWaitAndAllAreAnsweredAfterTheInputEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		var lines []string
		for id := range maxCalls + 50 {
			lines = append(lines, callLine(id+1, "wait"))
		}
		go func() {
			synctest.Wait()
			testkit.Equal(t, f.running.Load(), maxCalls)
			close(f.release)
		}()
		testkit.Equal(t, strings.Count(fmt.Sprint(f.replies(t.Context(), t, lines...)), "released"), len(lines))
	})
}

func TestACancelledCallStopsAndGetsNoReply(t *testing.T) {
	cancel := `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
	testkit.Equal(t, len(newFixture().replies(t.Context(), t, callLine(1, "wait"), cancel)), 0)
}

func TestStoppingTheServerStopsItsCalls(t *testing.T) {
	f := newFixture()
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		<-f.started
		stop()
	}()
	testkit.Has(t, f.replies(ctx, t, callLine(1, "wait"))[0].Raw, "stopped")
}

func TestALongCallReportsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		time.AfterFunc(5*time.Second, func() { close(f.release) })
		replies := f.replies(t.Context(), t, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wait","_meta":{"progressToken":"p"}}}`)
		var got []string
		for _, reply := range replies {
			got = append(got, reply.Get("[params.progressToken,params.progress,id]").Raw)
		}
		testkit.Equal(t, got, []string{`["p",2]`, `["p",4]`, "[1]"})
	})
}

func TestABrokenOutputEndsTheServer(t *testing.T) {
	in, client := io.Pipe()
	defer client.Close()
	gone, out := io.Pipe()
	testkit.Must(t, gone.Close())
	err := newFixture().ServeStdio(t.Context(), io.MultiReader(strings.NewReader(initialize+"\n"), in), out)
	testkit.Fails(t, err, "closed pipe")
}

// A client may try the sessionless protocol, and then fall back to the handshake.
func TestInitializeAfterDiscover(t *testing.T) {
	for wanted, agreed := range map[string]string{"2025-06-18": "2025-06-18", "1999-01-01": "2025-11-25"} {
		synctest.Test(t, func(t *testing.T) {
			in, client := io.Pipe()
			var out testkit.Log
			go func() {
				defer client.Close()
				for _, line := range []string{
					`{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{` + sessionlessMeta + "}}",
					strings.Replace(initialize, "2025-06-18", wanted, 1),
					`{"jsonrpc":"2.0","method":"notifications/initialized"}`, callLine(2, "echo"),
				} {
					fmt.Fprintln(client, line)
					synctest.Wait()
				}
			}()
			testkit.Must(t, newFixture().ServeStdio(t.Context(), in, &out))
			replies := gjson.Get(out.String(), "..#.result").Array()
			testkit.Equal(t, pick(replies, "[protocolVersion,serverInfo.name,resultType,content.0.text]"),
				[]string{`["complete"]`, `["` + agreed + `","test"]`, `["{}"]`})
		})
	}
}

func TestEveryProtocolVersionOverStdio(t *testing.T) {
	for _, version := range mcp.SupportedProtocolVersions() {
		t.Run(version, func(t *testing.T) {
			serverIn, clientOut := io.Pipe()
			clientIn, serverOut := io.Pipe()
			go func() {
				_ = serverOut.CloseWithError(newFixture().ServeStdio(context.WithoutCancel(t.Context()), serverIn, serverOut))
			}()
			expectService(t, &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, version)
		})
	}
	replies := newFixture().replies(t.Context(), t, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo",`+sessionlessMeta+"}}")
	testkit.Equal(t, replies[0].Get("result.resultType").Str, "complete")
}

// expectService connects under a protocol version, and lists and calls the tools.
func expectService(t *testing.T, transport mcp.Transport, version string) {
	session := testkit.Connect(t, transport, version, nil)
	testkit.Equal(t, session.InitializeResult().ProtocolVersion, version)
	list, err := session.ListTools(t.Context(), nil)
	testkit.Must(t, err)
	testkit.Equal(t, len(list.Tools), 6)
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo", Arguments: map[string]int{"n": 9007199254740993}})
	testkit.Must(t, err)
	testkit.Equal(t, testkit.Text(result), `{"n":9007199254740993}`)
	_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "nosuch"})
	testkit.Fails(t, err, `unknown tool "nosuch"`)
}

// Whatever comes in, only JSON goes out, and the last call is answered.
func FuzzStdio(f *testing.F) {
	for _, seed := range []string{callLine(1, "echo"), initialize, `{"jsonrpc":"2.0","id":1.5,"result":{}}`, `{"jsonrpc":"2.0","id":[],"method":"ping"}`, "[\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		server := newFixture()
		close(server.release)
		last := `{"jsonrpc":"2.0","id":"the last call","method":"ping"}`
		testkit.Has(t, fmt.Sprint(server.replies(t.Context(), t, input, last)), `"id":"the last call"`)
	})
}
