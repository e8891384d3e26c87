package exchange

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
)

// A Proposal is a request that is still to be sent.
type Proposal struct {
	// Request is nil if there turned out to be nothing to send.
	Request *fetch.Request
	// Item names its place in a batch, if it has one.
	Item string
	// Effect, if not empty, is shown to the person in place of the body.
	Effect string
}

// A consent is what the person has agreed to in one call.
type consent struct {
	// mu is held while the person is asked, so that they get one question at a time.
	mu sync.Mutex
	// agreed counts the sendings that are left of each request.
	agreed map[fetch.Question]int
}

// An asking is a proposal that the person must agree to.
type asking struct {
	Proposal
	question fetch.Question
}

// Clear applies the rules to every proposal, and asks the person once about all
// that need it. It sends nothing. Unless it fails, each may then be sent without a question.
func (x *Exchange) Clear(proposals ...Proposal) error {
	var askings []asking
	for _, p := range proposals {
		if p.Request == nil {
			continue
		}
		verdict, err := x.Judge(p.Request)
		if err != nil {
			return p.Refusal(err)
		}
		if verdict.Question != nil {
			askings = append(askings, asking{p, *verdict.Question})
		}
	}
	if len(askings) == 0 {
		return nil
	}
	x.consent.mu.Lock()
	defer x.consent.mu.Unlock()
	refused := x.onTerms(askings[0].Request)
	if x.terms.Ask != nil {
		agreed, err := x.ask(askings)
		if agreed {
			for _, a := range askings {
				x.consent.agreed[a.question]++
			}
			return nil
		}
		refused.Approve = func(context.Context, fetch.Question) (bool, error) { return false, err }
	}
	// The engine words the refusal, and audits it.
	response, err := x.service.Client.Do(x.clock, refused)
	if err == nil {
		response.Close()
		return errclass.Other.Errorf("the rules changed while the person was asked")
	}
	return err
}

// Refusal returns err as the reason for which nothing of p's batch was sent.
func (p Proposal) Refusal(err error) error {
	if p.Item == "" {
		return err
	}
	cause := errclass.Of(err)
	return cause.Type.Errorf("Nothing was sent, because of the item %s: %s", p.Item, cause.Message)
}

// approve answers the engine for one hop. An agreement to a read covers its repeats, and one to a write does not.
func (x *Exchange) approve(req *fetch.Request, q fetch.Question) (agreed bool, _ error) {
	x.consent.mu.Lock()
	defer x.consent.mu.Unlock()
	if x.consent.agreed[q] == 0 {
		if agreed, err := x.ask([]asking{{question: q}}); !agreed {
			return false, err
		}
		x.consent.agreed[q]++
	}
	if !x.Reads(req) {
		x.consent.agreed[q]--
	}
	return true, nil
}

// ask stops the call's clock while the person thinks.
func (x *Exchange) ask(askings []asking) (agreed bool, _ error) {
	if err := x.clock.Err(); err != nil {
		return false, err
	}
	defer x.clock.stop()()
	x.Progress("Waiting for the person's answer")
	agreed, err := x.terms.Ask(x.call, x.service.Client.Redactor().Shown(wording(askings)))
	return agreed && err == nil, err
}

// wording is the question as the person reads it.
func wording(askings []asking) string {
	// The bodies of a batch share bodyRoom, though each shows at least leastBody.
	const bodyRoom, leastBody = 8000, 200
	var apis, lines []string
	for _, a := range askings {
		if !slices.Contains(apis, a.question.API) {
			apis = append(apis, a.question.API)
		}
		line := a.question.Method + " " + a.question.URL
		if a.Item != "" {
			line = "Item " + a.Item + ": " + line
		}
		if detail := cmp.Or(a.Effect, a.question.Body); detail != "" {
			detail = content.Abridge(detail, max(bodyRoom/len(askings), leastBody))
			line += "\n  " + strings.ReplaceAll(detail, "\n", "\n  ")
		}
		lines = append(lines, line)
	}
	what := "this request"
	if len(askings) > 1 {
		what = fmt.Sprintf("these %d requests", len(askings))
	}
	return fmt.Sprintf("May fetchmcp send %s to the API %s?\n\n%s", what, strings.Join(apis, " and "), strings.Join(lines, "\n"))
}
