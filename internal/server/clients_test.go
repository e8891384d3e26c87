package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// A way is how a client reaches the server over HTTP.
type way struct {
	name, version string
	config        config.HTTP
	hasSessions   bool
}

var ways = []way{
	{name: "stateful", version: "2025-11-25", hasSessions: true},
	{name: "stateless", version: "2025-11-25", config: config.HTTP{Stateless: true}},
	{name: "sessionless", version: sessionlessVersion},
	{name: "SSE", version: "2024-11-05", config: config.HTTP{SSE: true}, hasSessions: true},
}

func (w way) connect(t *testing.T, url string) *mcp.ClientSession {
	if w.config.SSE {
		return testkit.Connect(t, &mcp.SSEClientTransport{Endpoint: url}, w.version, nil)
	}
	return testkit.Connect(t, &mcp.StreamableClientTransport{Endpoint: url}, w.version, nil)
}

// A rawClient can do one of the things that the SDK's client does together, such as cancel and hang up.
type rawClient struct {
	t      *testing.T
	way    way
	url    string
	header http.Header
	// vanish closes every connection, and says nothing.
	ctx    context.Context
	vanish context.CancelFunc
	calls  sync.WaitGroup
}

func (w way) dial(t *testing.T, url, agent string) *rawClient {
	c := &rawClient{t: t, way: w, url: url, header: http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "User-Agent": {agent},
	}}
	c.ctx, c.vanish = context.WithCancel(t.Context())
	t.Cleanup(c.calls.Wait)
	if w.config.SSE {
		stream, err := c.do("GET", "", nil) //nolint:bodyclose // it ends with c.ctx
		testkit.Must(t, err)
		var path string
		_, err = fmt.Fscanf(bufio.NewReader(stream.Body), "event: endpoint\ndata: %s", &path)
		testkit.Must(t, err)
		c.url = strings.TrimSuffix(url, "/mcp") + path
	}
	if w.version != sessionlessVersion {
		c.header[sessionHeader] = c.send("POST", initialize, nil)[sessionHeader]
	}
	c.header.Set("Mcp-Protocol-Version", w.version)
	return c
}

func (c *rawClient) do(method, message string, extra map[string]string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(c.ctx, method, c.url, strings.NewReader(message))
	if err != nil {
		return nil, err
	}
	req.Header = c.header.Clone()
	for name, value := range extra {
		req.Header.Set(name, value)
	}
	return http.DefaultClient.Do(req)
}

// send returns the response's header when its body has ended, or nil if the client vanished first.
func (c *rawClient) send(method, message string, extra map[string]string) http.Header {
	response, err := c.do(method, message, extra)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		c.t.Errorf("%s %s got %s", method, message, response.Status)
	}
	return response.Header
}

// wait calls the tool of that name, and does not wait itself.
func (c *rawClient) wait(id int) {
	line := callLine(id, "wait")
	if c.way.version == sessionlessVersion {
		line = strings.Replace(line, `"arguments":{}`, sessionlessMeta, 1)
	}
	c.calls.Go(func() { c.send("POST", line, map[string]string{"Mcp-Method": "tools/call", "Mcp-Name": "wait"}) })
}

func (c *rawClient) cancel(id int) {
	c.send("POST", fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":{"requestId":%d}}`, methodCancelled, id), map[string]string{"Mcp-Method": methodCancelled})
}

func TestAClientGivesUpItsOwnCallsOnly(t *testing.T) {
	for _, way := range ways {
		endings := map[string]func(*rawClient){
			"vanishes": func(c *rawClient) { c.vanish() },
			"cancels":  func(c *rawClient) { c.cancel(1) },
		}
		if way.name == "stateful" {
			endings["leaves"] = func(c *rawClient) { c.send("DELETE", "", nil) }
		}
		for name, end := range endings {
			t.Run(way.name+" "+name, func(t *testing.T) {
				f := newFixture()
				url, _ := f.listen(t, way.config)
				one, other := way.dial(t, url, "one"), way.dial(t, url, "other")
				one.wait(1)
				other.wait(1)
				<-f.started
				<-f.started
				end(one)
				<-f.stopped
				close(f.release)
				f.awaitCalls(f.timing.drain)
				testkit.Equal(t, len(f.stopped), 0)
			})
		}
	}
}

func TestACancellationThatFitsTwoCallsEndsNeither(t *testing.T) {
	f, stateless := newFixture(), ways[1]
	url, _ := f.listen(t, stateless.config)
	one, twin := stateless.dial(t, url, "same"), stateless.dial(t, url, "same")
	one.wait(1)
	twin.wait(1)
	<-f.started
	<-f.started
	one.cancel(1)
	time.Sleep(50 * time.Millisecond)
	testkit.Equal(t, len(f.stopped), 0)
}

func TestACancellationAfterAHangUpSparesOthers(t *testing.T) {
	f, stateless := newFixture(), ways[1]
	f.timing.notice = time.Hour
	url, _ := f.listen(t, stateless.config)
	one, again, twin := stateless.dial(t, url, "same"), stateless.dial(t, url, "same"), stateless.dial(t, url, "same")
	one.wait(1)
	twin.wait(1)
	<-f.started
	<-f.started
	one.vanish()
	<-f.stopped
	time.Sleep(50 * time.Millisecond)
	again.cancel(1)
	time.Sleep(50 * time.Millisecond)
	testkit.Equal(t, len(f.stopped), 0)
}

func TestOneClientCannotHoldEverySlot(t *testing.T) {
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			f := newFixture()
			url, _ := f.listen(t, way.config)
			greedy := way.dial(t, url, "greedy")
			for id := range maxCalls {
				greedy.wait(id + 1)
			}
			for range ownCalls + sharedCalls {
				<-f.started
			}
			for f.unanswered.Load() < maxCalls {
				time.Sleep(time.Millisecond)
			}
			_, err := way.connect(t, url).CallTool(t.Context(), &mcp.CallToolParams{Name: "echo"})
			testkit.Must(t, err)
			testkit.Equal(t, f.running.Load(), ownCalls+sharedCalls)
		})
	}
}

func TestSlotsAreKeptForClientsWithFewCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlots()
		ctx, end := context.WithCancel(t.Context())
		for _, client := range []string{"a", "b", "c"} {
			for range maxCalls {
				go func() { _ = s.take(ctx, ctx, client) }()
			}
		}
		synctest.Wait()
		testkit.Equal(t, len(s.all), sharedCalls+3*ownCalls)
		end()
		synctest.Wait()
		testkit.Equal(t, []int{len(s.all), len(s.shared), len(s.shares)}, []int{0, 0, 0})
	})
}
