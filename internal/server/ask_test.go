package server

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// askEach puts each of a call's questions, and lists the outcomes.
func askEach(ctx context.Context, call *tool.Call) string {
	if call.Ask == nil {
		return "nobody"
	}
	var outcomes []string
	for _, question := range gjson.Get(call.Arguments, "questions").Array() {
		agreed, err := call.Ask(ctx, question.Str)
		if err != nil {
			return err.Error()
		}
		outcomes = append(outcomes, fmt.Sprint(agreed))
	}
	return strings.Join(outcomes, " ")
}

// obedient is a person who does what each question says.
var obedient = &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	switch req.Params.Message {
	case "tick", "untick":
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{consentField: req.Params.Message == "tick"}}, nil
	case "fail":
		return nil, errors.New("no window")
	}
	return &mcp.ElicitResult{Action: req.Params.Message}, nil
}}

func ask(t *testing.T, session *mcp.ClientSession, questions ...string) string {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ask", Arguments: map[string]any{"questions": questions}})
	testkit.Must(t, err)
	return testkit.Text(result)
}

// pipe serves f on stdio until the test ends, and returns the client's ends.
func (f *fixture) pipe(t *testing.T) (io.ReadCloser, io.WriteCloser) {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = f.ServeStdio(context.WithoutCancel(t.Context()), serverIn, serverOut)
		_ = serverOut.Close()
	}()
	t.Cleanup(func() {
		_ = clientOut.Close()
		<-ended
	})
	return clientIn, clientOut
}

func TestOnlyAcceptingAgreesAndTheCallRunsOnce(t *testing.T) {
	overHTTP := func(t *testing.T, f *fixture) mcp.Transport {
		url, _ := f.listen(t, config.HTTP{})
		return &mcp.StreamableClientTransport{Endpoint: url}
	}
	overSSE := func(t *testing.T, f *fixture) mcp.Transport {
		url, _ := f.listen(t, config.HTTP{SSE: true})
		return &mcp.SSEClientTransport{Endpoint: url}
	}
	overStdio := func(t *testing.T, f *fixture) mcp.Transport {
		in, out := f.pipe(t)
		return &mcp.IOTransport{Reader: in, Writer: out}
	}
	for name, transport := range map[string]func(*testing.T, *fixture) mcp.Transport{"HTTP": overHTTP, "SSE": overSSE, "stdio": overStdio} {
		for _, version := range []string{"2025-06-18", "2025-11-25", sessionlessVersion} {
			t.Run(name+" "+version, func(t *testing.T) {
				f := newFixture()
				f.timing.linger = time.Millisecond
				session := testkit.Connect(t, transport(t, f), version, obedient)
				testkit.Equal(t, ask(t, session, "accept", "decline", "tick", "cancel", "untick"), "true false true false false")
				testkit.Equal(t, f.running.Load(), 1)
				if version != sessionlessVersion {
					testkit.Has(t, ask(t, session, "fail"), "DESTINATION_BLOCKED", "ask rule", "no window")
				}
			})
		}
	}
}

func TestNobodyIsAskedThroughAHostThatCannotAsk(t *testing.T) {
	onlyLinks := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}}}
	for _, way := range ways {
		url, _ := newFixture().listen(t, way.config)
		testkit.Equal(t, ask(t, way.connect(t, url), "accept"), "nobody")
	}
	url, _ := newFixture().listen(t, config.HTTP{})
	testkit.Equal(t, ask(t, testkit.Connect(t, &mcp.StreamableClientTransport{Endpoint: url}, "", onlyLinks), "accept"), "nobody")
	url, _ = newFixture().listen(t, config.HTTP{Stateless: true}) // no session remembers what the client can do
	testkit.Equal(t, ask(t, testkit.Connect(t, &mcp.StreamableClientTransport{Endpoint: url}, "2025-11-25", obedient), "accept"), "nobody")
}

// A dialogue is stdio, a line at a time.
type dialogue struct {
	t   *testing.T
	in  *bufio.Reader
	out io.WriteCloser
}

func (f *fixture) dialogue(t *testing.T) dialogue {
	in, out := f.pipe(t)
	return dialogue{t, bufio.NewReader(in), out}
}

func (d dialogue) next() gjson.Result {
	line, err := d.in.ReadString('\n')
	testkit.Must(d.t, err)
	return gjson.Parse(line)
}

func (d dialogue) say(line string) gjson.Result {
	_, err := io.WriteString(d.out, line+"\n")
	testkit.Must(d.t, err)
	return d.next()
}

const (
	oneQuestion = `"name":"ask","arguments":{"questions":["?"],"n":9007199254740993}`
	accepted    = `,"inputResponses":{"approval":{"action":"accept"}}`
)

// round sends a sessionless call. If previous is a question, it is the retry.
func (d dialogue) round(params string, previous gjson.Result) gjson.Result {
	if state := previous.Get("result.requestState"); state.Exists() {
		params += `,"requestState":` + state.Raw
	}
	meta := strings.Replace(sessionlessMeta, "{}", `{"elicitation":{}}`, 1)
	return d.say(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{` + meta + "," + params + "}}")
}

func TestAStateResumesOnlyItsOwnCallAndOnlyOnce(t *testing.T) {
	f := newFixture()
	d := f.dialogue(t)
	first := d.round(oneQuestion+accepted, gjson.Result{}) // an answer before the question counts for nothing
	testkit.Equal(t, first.Get("result.[resultType,inputRequests.approval.params.message]").Raw, `["input_required","?"]`)
	refused := func(params string, previous gjson.Result) {
		t.Helper()
		testkit.Has(t, d.round(params+accepted, previous).Get("error.message").Str, "sent nothing")
	}
	refused(strings.Replace(oneQuestion, "993", "992", 1), first)
	refused(strings.Replace(oneQuestion, "ask", "echo", 1), first)
	refused(oneQuestion, gjson.Parse(`{"result":{"requestState":"guessed"}}`))

	again := d.round(oneQuestion, first) // with no answer
	refused(oneQuestion, first)
	const reordered = `"name":"ask","arguments":{"n":9007199254740993, "questions":["\u003f"]}`
	testkit.Equal(t, d.round(reordered+accepted, again).Get("result.[resultType,content.0.text]").Raw, `["complete","true"]`)
	refused(oneQuestion, again)
	testkit.Equal(t, f.running.Load(), 1)
}

func TestOpenQuestionsAreBoundedInNumberAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		d := f.dialogue(t)
		var last gjson.Result
		for range maxQuestions {
			last = d.round(oneQuestion, gjson.Result{})
		}
		testkit.Has(t, d.round(oneQuestion, gjson.Result{}).Raw, "other questions are still open")
		time.Sleep(f.timing.answer + time.Second)
		testkit.Has(t, d.round(oneQuestion+accepted, last).Raw, "sent nothing")
		testkit.Equal(t, []int{len(f.slots.all), len(f.questions)}, []int{0, 0})
	})
}

func TestAClientThatFallsBackIsAskedUntilItsInputEnds(t *testing.T) {
	d := newFixture().dialogue(t)
	d.say(`{"jsonrpc":"2.0","id":0,"method":"server/discover","params":{` + sessionlessMeta + `}}`)
	d.say(strings.Replace(initialize, "{}", `{"elicitation":{}}`, 1))
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{` + oneQuestion + `}}`
	answer := func(result string) string {
		return d.say(`{"jsonrpc":"2.0","id":` + d.say(call).Get("id").Raw + `,"result":` + result + `}`).Get("result.content.0.text").Str
	}
	testkit.Equal(t, answer(`{"action":"accept"}`), "true")
	testkit.Equal(t, answer(`null`), "false")
	testkit.Equal(t, answer(`{"action":"accept","content":{"send":"no"}}`), "false")

	testkit.Equal(t, d.say(call).Get("method").Str, methodElicit)
	testkit.Must(t, d.out.Close())
	rest, err := io.ReadAll(d.in)
	testkit.Must(t, err)
	testkit.Has(t, string(rest), "DESTINATION_BLOCKED")
}
