package exchange

import (
	"context"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// Reads reports whether req only reads, and so may be repeated.
func (x *Exchange) Reads(req *fetch.Request) bool { return x.service.Client.Reads(req) }

// Judge applies the call's terms and the operator's rules to req. It sends nothing, and asks nobody.
func (x *Exchange) Judge(req *fetch.Request) (fetch.Verdict, error) {
	if err := x.Admit(req); err != nil {
		return fetch.Verdict{}, err
	}
	bound := x.onTerms(req)
	bound.Approve = nil
	return x.service.Client.Judge(x.clock, bound)
}

// Admit refuses what the terms of the call rule out.
func (x *Exchange) Admit(req *fetch.Request) error {
	switch {
	case x.terms.OnlyReads && !x.Reads(req):
		return errclass.InvalidParameter.Errorf("this tool only reads, so it sends no write, no mutation and no method override: use %s", x.terms.Twin)
	case x.terms.Doubt != nil && (!policy.Reads(req.Method) || !x.Reads(req)):
		return x.terms.Doubt
	}
	return nil
}

// onTerms returns req as the engine is to send it.
func (x *Exchange) onTerms(req *fetch.Request) *fetch.Request {
	bound := *req
	bound.Tool, bound.Timeout = x.terms.Tool, 0
	bound.OnlyReads = req.OnlyReads || x.terms.OnlyReads || x.terms.Doubt != nil
	if x.terms.Ask != nil {
		bound.Approve = func(_ context.Context, q fetch.Question) (bool, error) { return x.approve(req, q) }
	}
	return &bound
}
