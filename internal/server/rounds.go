package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// formKey names the one form among a result's input requests.
const formKey = "approval"

// A roundTrip is a call of the sessionless protocol, in which a question ends
// one request and its answer comes with the next. The call runs once and waits
// in between, so nothing is written twice, and what is sent is what was shown.
type roundTrip struct {
	params *mcp.CallToolParamsRaw
	// open has each round trip that waits for a retry, by the state that the retry must bring.
	open *sync.Map
	// end stops the call, and frees its slot.
	end context.CancelFunc
	// progress is that of the request which attends the call now.
	progress atomic.Pointer[progress]

	questions chan *inputRequired
	// answers gives nil for a retry that has no answer in it.
	answers chan *mcp.ElicitResult
	// result and err may be read once done is closed.
	done   chan struct{}
	result tool.Result
	err    error
}

// An inputRequired is the result that asks a client to retry with an answer.
type inputRequired struct {
	mcp.ResultBase
	ResultType    string              `json:"resultType"`
	InputRequests mcp.InputRequestMap `json:"inputRequests"`
	RequestState  string              `json:"requestState"`
}

// startRoundTrip runs a call apart from its request. The caller must attend it.
func (s *Server) startRoundTrip(params *mcp.CallToolParamsRaw, call *tool.Call, client string, reporter *progress) *roundTrip {
	life, end := context.WithCancel(context.Background())
	r := &roundTrip{
		params: params, open: &s.roundTrips, end: end,
		questions: make(chan *inputRequired), answers: make(chan *mcp.ElicitResult, 1), done: make(chan struct{}),
	}
	r.progress.Store(reporter)
	call.Ask = s.askBy(r.send)
	call.OnProgress = func(message string) { r.progress.Load().report(message) }
	go func() {
		defer close(r.done)
		r.result, r.err = s.call(life, params.Name, call, client)
	}()
	return r
}

// resumeRoundTrip gives a retry's answer to the call that waits for it. The caller must attend that call.
func (s *Server) resumeRoundTrip(retry *mcp.CallToolParamsRaw, reporter *progress) (*roundTrip, error) {
	found, _ := s.roundTrips.Load(retry.RequestState)
	r, isOpen := found.(*roundTrip)
	if !isOpen || !isSameCall(r.params, retry) || !s.roundTrips.CompareAndDelete(retry.RequestState, r) {
		return nil, fmt.Errorf("this retry sent nothing: its requestState was used already, is older than %v, "+
			"or belongs to another call or another server process", s.timing.answer)
	}
	r.progress.Store(reporter)
	answer, _ := retry.InputResponses[formKey].(*mcp.ElicitResult)
	r.answers <- answer
	return r, nil
}

// attend returns the call's next question, or nil when the call is done.
// Unless there is a question, the call ends with request.
func (r *roundTrip) attend(request context.Context) *inputRequired {
	detach := context.AfterFunc(request, r.end)
	select {
	case question := <-r.questions:
		detach()
		return question
	case <-r.done:
		return nil
	}
}

// send is a [formSender]. It asks again if a retry brings no answer.
func (r *roundTrip) send(ctx context.Context, form *mcp.ElicitParams) (answer *mcp.ElicitResult, err error) {
	for answer == nil {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		state := rand.Text()
		r.open.Store(state, r)
		r.questions <- &inputRequired{ResultType: "input_required", InputRequests: mcp.InputRequestMap{formKey: form}, RequestState: state}
		select {
		case answer = <-r.answers:
		case <-ctx.Done():
			if r.open.CompareAndDelete(state, r) {
				r.end() // no request will come for the result
				return nil, ctx.Err()
			}
			answer = <-r.answers // a retry has just taken the state
		}
	}
	return answer, nil
}

// isSameCall lets a client encode the arguments anew.
func isSameCall(a, b *mcp.CallToolParamsRaw) bool {
	decode := func(arguments json.RawMessage) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.UseNumber()
		_ = decoder.Decode(&value) // it is part of a valid message, or absent
		return value
	}
	return a.Name == b.Name && reflect.DeepEqual(decode(a.Arguments), decode(b.Arguments))
}
