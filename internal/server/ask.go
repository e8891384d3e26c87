package server

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
)

// maxQuestions is how many questions may be open at once. Each holds its call's slot.
const maxQuestions = maxCalls / 2

const methodElicit = "elicitation/create"

// consentField is the form's one field. A form with none could be accepted unseen, as there is nothing to fill in.
const consentField = "send"

const consentSchema = `{"type":"object","properties":{"` + consentField + `":{"type":"boolean","title":"Send it","default":true}}}`

// A formSender brings a form to the person, and returns what they did with it.
type formSender func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)

// showsForms reports whether a client can ask its user. One that names no mode has forms.
func showsForms(client *mcp.ClientCapabilities) bool {
	if client == nil || client.Elicitation == nil {
		return false
	}
	return client.Elicitation.Form != nil || client.Elicitation.URL == nil
}

// askBy returns a [tool.Call.Ask] that keeps within the limits of number and time.
func (s *Server) askBy(send formSender) func(context.Context, string) (bool, error) {
	return func(ctx context.Context, question string) (bool, error) {
		select {
		case s.questions <- struct{}{}:
			defer func() { <-s.questions }()
		default:
			return false, unanswered(fmt.Errorf("%d other questions are still open", maxQuestions))
		}
		waiting, cancel := context.WithTimeout(ctx, s.timing.answer)
		defer cancel()
		answer, err := send(waiting, &mcp.ElicitParams{Mode: "form", Message: question, RequestedSchema: json.RawMessage(consentSchema)})
		switch {
		case err == nil:
			return isAgreement(answer), nil
		case ctx.Err() != nil:
			return false, ctx.Err()
		case waiting.Err() != nil:
			return false, unanswered(fmt.Errorf("no answer came within %v", s.timing.answer))
		}
		return false, unanswered(err)
	}
}

func unanswered(cause error) error {
	return errclass.Blocked.Errorf("the request was not sent: an ask rule needs the user's agreement, and the host did not get it: %v", cause)
}

func isAgreement(answer *mcp.ElicitResult) bool {
	value, isGiven := answer.Content[consentField]
	isTicked, _ := value.(bool)
	return answer.Action == "accept" && (isTicked || !isGiven)
}

// byRequest sends a form as a request of the server's own, as the versions with a handshake do.
// Call is the context of the call's request, by which the SDK finds its stream.
func byRequest(call context.Context, send mcp.MethodHandler, session *mcp.ServerSession, l *link) formSender {
	return func(ctx context.Context, form *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		result, err := send(endingWith(endingWith(call, ctx), l.input), methodElicit, &mcp.ServerRequest[*mcp.ElicitParams]{Session: session, Params: form})
		if err != nil {
			return nil, err
		}
		return result.(*mcp.ElicitResult), nil
	}
}
