package fetch

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// wireRequest builds the request as it is sent. Credentials exist only here,
// so no later hop and no result can inherit them.
func (c *call) wireRequest(s *step) (*http.Request, error) {
	credentials := s.grant.Fields
	req := &http.Request{Method: s.method, URL: s.url, Header: s.header.Clone(), Host: s.header.Get("Host")}
	if user := s.url.User; user != nil && req.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	c.noteReplacements(req, credentials)
	setDefault(req.Header, "Accept", "*/*")
	setDefault(req.Header, "User-Agent", c.client.config.UserAgent)
	if req.Header.Get("Range") == "" { // a slice of a compressed body cannot be decoded
		setDefault(req.Header, "Accept-Encoding", acceptEncoding)
	}
	c.sendCookies(s, req.Header)
	if s.body.Size > 0 {
		req.Body, req.ContentLength = io.NopCloser(s.body.Open()), s.body.Size
		if req.Header.Get("Transfer-Encoding") != "" {
			req.ContentLength = -1
		}
	}
	if c.req.Linked && len(credentials) > 0 {
		req.URL = weburl.DeleteQuery(req.URL, func(_, value string) bool { return value == redact.Mask })
	}
	for _, field := range credentials {
		attach(req, field)
	}
	if s.grant.Sign != nil {
		if err := s.grant.Sign(req, s.asRuled(c.req).Body); err != nil {
			return nil, errclass.Auth.Errorf("The request to the API %s cannot be signed: %v", s.api.Name, err)
		}
	}
	return req, nil
}

func setDefault(header http.Header, name, value string) {
	if _, ok := header[name]; !ok {
		header[name] = []string{value}
	}
}

// attach puts field in req, instead of whatever was in its place.
func attach(req *http.Request, field policy.Field) {
	switch field.In {
	case policy.InQuery:
		others := weburl.DeleteQuery(req.URL, func(name, _ string) bool { return name == field.Name })
		req.URL = weburl.AppendQuery(others, weburl.Escape(field.Name)+"="+weburl.Escape(field.Value))
	case policy.InCookie:
		deleteCookie(req.Header, field.Name)
		addCookie(req.Header, field.Name, field.Value)
	default:
		req.Header.Set(field.Name, field.Value)
	}
}

// noteReplacements tells the caller of each value of its own in req that will not
// be sent. One that it copied from a result, masked, was never its own.
func (c *call) noteReplacements(req *http.Request, credentials []policy.Field) {
	for _, field := range credentials {
		var value string
		switch field.In {
		case policy.InHeader:
			value = req.Header.Get(field.Name)
		case policy.InCookie:
			if cookie, err := req.Cookie(field.Name); err == nil {
				value = cookie.Value
			}
		case policy.InQuery:
			if len(c.hops) == 1 { // a redirect's query is the server's
				value = req.URL.Query().Get(field.Name)
			}
		}
		if value != "" && !strings.Contains(value, redact.Mask) {
			c.note(fmt.Sprintf("The operator's credential replaced the %s value %s that was given.", field.In, field.Name))
		}
	}
}
