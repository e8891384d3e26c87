package fetch

import (
	"maps"
	"net/http"
	"net/url"

	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A step is one hop on its way out: what it will send, and what each stage has decided of it.
type step struct {
	method string
	url    *url.URL
	header http.Header
	body   Body

	// Admission sets these.
	ruling policy.Ruling
	key    connKey
	// api is nil unless the hop certainly lies under one.
	api *apiEntry

	isApproved bool
	grant      auth.Grant
}

func firstStep(req *Request) *step {
	s := &step{method: req.Method, url: req.URL, header: http.Header{}, body: req.Body}
	maps.Copy(s.header, req.Header)
	return s
}

func (s *step) account() *auth.Account {
	if s.api == nil {
		return nil
	}
	return s.api.Account
}

func (s *step) hasGrant() bool { return len(s.grant.Fields) > 0 || s.grant.Sign != nil }

// asRuled returns a step of req as the rules see it.
func (s *step) asRuled(req *Request) policy.Request {
	ruled := policy.Request{Method: s.method, URL: s.url, Header: s.header}
	ruled.IsDiverted = req.DNSOverride[weburl.OriginOf(s.url).Host].IsValid() || s.header.Get("Host") != ""
	if s.body.Size > 0 {
		ruled.Body = s.body.Open
	}
	return ruled
}
