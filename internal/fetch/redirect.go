package fetch

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const maxRedirects = 20

// follow sends the request and follows its redirects.
func (c *call) follow() (*Response, error) {
	if err := c.req.check(); err != nil {
		return nil, err
	}
	for s := firstStep(c.req); ; {
		wire, conn, err := c.send(s) //nolint:bodyclose // the response closes it, or discard does
		if err != nil {
			return nil, err
		}
		s, err = c.after(s, wire)
		if s == nil && err == nil {
			return c.newResponse(wire, conn), nil
		}
		c.discard(wire, conn)
		if err != nil {
			return nil, err
		}
		c.endHop(0, nil)
	}
}

// send makes one hop. If a read's token is refused, a hop with a renewed one takes its place.
func (c *call) send(s *step) (*http.Response, *conn, error) {
	for _, stage := range []func(*step) error{c.admit, c.approve, c.chooseCredentials} {
		if err := stage(s); err != nil {
			return nil, nil, err
		}
	}
	wire, conn, err := c.exchange(s)
	if err != nil {
		return nil, nil, err
	}
	c.receiveCookies(s, wire.Header)
	c.recordAnswer(wire)
	if !c.renew(s, wire) {
		return wire, conn, nil
	}
	c.discard(wire, conn)
	c.endHop(0, nil)
	c.hops = c.hops[:len(c.hops)-1]
	return c.send(s)
}

// discard does not wait for a body, which could cost more than a new connection.
func (c *call) discard(wire *http.Response, conn *conn) {
	c.release(wire, conn, wire.ContentLength == 0)
}

func isRedirect(response *http.Response) bool {
	switch response.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return response.Header.Get("Location") != ""
	}
	return false
}

// after returns the step that the answer to s asks for, or nil if that answer is final.
// It goes by the Fetch standard, and sends less when the origin changes.
func (c *call) after(s *step, response *http.Response) (*step, error) {
	if !c.req.FollowRedirects || !isRedirect(response) {
		return nil, nil
	}
	if len(c.hops) > maxRedirects {
		return nil, errclass.Protocol.Errorf("Too many redirects (more than %d)", maxRedirects)
	}
	target, err := weburl.Resolve(s.url, response.Header.Get("Location"))
	if err != nil {
		return nil, errclass.Protocol.Errorf("The redirect's Location cannot be followed: %v", err)
	}
	if target.Fragment == "" {
		target.Fragment, target.RawFragment = s.url.Fragment, s.url.RawFragment
	}
	next := &step{method: s.method, url: target, header: s.header, body: s.body}
	if becomesGET(s.method, response.StatusCode) {
		next.method, next.body = http.MethodGet, Body{}
		maps.DeleteFunc(next.header, func(name string, _ []string) bool { return strings.HasPrefix(name, "Content-") })
	} else if bound := c.boundCrossed(next); bound != "" {
		c.note(fmt.Sprintf("The redirect was not followed: it would have sent the request's body on to %s, %s.", c.shownURL(target), bound))
		return nil, nil
	}
	if weburl.OriginOf(target) == weburl.OriginOf(s.url) {
		if target.User == nil {
			target.User = s.url.User
		}
		return next, nil
	}
	keepHarmless(next.header, next.body)
	next.url, err = c.withoutSecrets(target)
	return next, err
}

func becomesGET(method string, status int) bool {
	switch status {
	case http.StatusSeeOther:
		return method != http.MethodHead
	case http.StatusMovedPermanently, http.StatusFound:
		return method == http.MethodPost
	}
	return false
}

// boundCrossed says why the body may not go on with s, or returns "".
func (c *call) boundCrossed(s *step) string {
	if policy.Reads(s.method) && s.body.Size == 0 {
		return ""
	}
	if c.req.KeepsBodyOnOrigin && weburl.OriginOf(s.url) != weburl.OriginOf(c.req.URL) {
		return "which is another origin"
	}
	if c.req.HoldsSecret && c.client.apis.over(s.url) != c.addressed {
		return "which is outside the API whose secret it holds"
	}
	return ""
}

// keepHarmless deletes the headers that may not go to another origin. Any of them might be a credential.
func keepHarmless(header http.Header, body Body) {
	maps.DeleteFunc(header, func(name string, _ []string) bool {
		switch name {
		case "Accept", "User-Agent", "Range":
			return false
		case "Content-Type":
			return body.Size == 0
		}
		return !strings.HasPrefix(name, "Accept-")
	})
}

// withoutSecrets returns a redirect's target on another origin, less the parameters that hold a secret.
func (c *call) withoutSecrets(target *url.URL) (*url.URL, error) {
	cleaned := weburl.DeleteQuery(target, func(name, value string) bool {
		return c.holdsSecret(name+"="+value) || c.repeatsQueryCredential(name+"="+value)
	})
	if cleaned.RawQuery != target.RawQuery {
		c.note("A parameter that held a credential was left out of the redirect to " + weburl.OriginOf(target).String() + ".")
	}
	rest := target.User.String() + "@" + weburl.ForLog(target)
	for _, field := range c.sentInQuery {
		if c.holdsSecret(field.Value) && redact.New(field.Value).String(rest) != rest {
			return nil, errclass.Blocked.Errorf("the redirect to %s is refused: it would take a credential to another origin", weburl.ForLog(target))
		}
	}
	return cleaned, nil
}

// repeatsQueryCredential finds by its name one that is too short to be masked.
func (c *call) repeatsQueryCredential(decoded string) bool {
	pairs := strings.FieldsFunc(decoded, func(r rune) bool { return strings.ContainsRune("?&;#", r) })
	return slices.ContainsFunc(c.sentInQuery, func(field policy.Field) bool { return slices.Contains(pairs, field.Name+"="+field.Value) })
}
