package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/audit"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/tlsinfo"
)

// A Hop is one exchange of a call. A step that did not happen took zero time.
type Hop struct {
	Method string
	URL    string
	// Status is zero if no response arrived.
	Status int
	// SetCookie has the response's Set-Cookie lines.
	SetCookie []string
	// Addr is the peer that was connected to: behind a proxy, the proxy.
	Addr                         netip.AddrPort
	DNS, Connect, TLS, FirstByte time.Duration
}

// A call is the state of one [Request] on its way.
type call struct {
	client   *Client
	req      *Request
	redactor *redact.Redactor

	owner  context.Context // the caller's context
	ctx    context.Context // owner, bounded by the timeout
	cancel context.CancelFunc

	phase    atomic.Int32 // an errclass.Phase; the transport's writer sets it too
	hops     []Hop
	notes    []string
	rejected *tlsinfo.Handshake // the handshake that failed verification
	awaited  string             // what the call was waiting for when its context ended
	entry    *audit.Entry       // of the hop that is under way

	jar      *session.Jar
	received []session.Cookie // those that this call set or deleted
	earned   []string         // the secrets in the jar's cookies
	// sentInQuery has the credentials that went in a query.
	sentInQuery []policy.Field
	// hasSent says that some of a request may have left this process.
	hasSent bool

	// addressed is the first hop's API, or nil.
	addressed  *apiEntry
	hasRenewed bool
	// forAccount, if not nil, makes this the engine's own request for that API's tokens.
	forAccount *apiEntry
}

func (c *Client) newCall(owner context.Context, req *Request) *call {
	call := &call{client: c, req: req, owner: owner, jar: cmp.Or(req.Jar, session.NewJar())}
	if req.Timeout == 0 {
		call.ctx, call.cancel = context.WithCancel(owner)
	} else {
		call.ctx, call.cancel = context.WithTimeout(owner, req.Timeout)
	}
	call.learnCookies(call.jar.Owned())
	call.updateRedactor()
	return call
}

// do returns the final response, whose closing ends the call.
func (c *call) do() (*Response, error) {
	response, err := c.follow()
	if err != nil {
		return nil, c.abandon(err)
	}
	return response, nil
}

// abandon ends a call that has no response.
func (c *call) abandon(err error) *Error {
	defer c.cancel()
	failure := c.failure(err)
	c.endHop(0, failure)
	return failure
}

func (c *call) enter(phase errclass.Phase) { c.phase.Store(int32(phase)) }

func (c *call) hop() *Hop { return &c.hops[len(c.hops)-1] }

// classify blames the deadline or the cancellation, if there was one, for
// whatever error it provoked.
func (c *call) classify(err error) *errclass.Error {
	if c.ctx.Err() != nil {
		err = c.ctx.Err()
	}
	classified := errclass.Classify(err, errclass.Phase(c.phase.Load()))
	if classified.Type == errclass.Timeout && c.awaited != "" {
		classified = errclass.Timeout.Errorf("Timed out while waiting for %s", c.awaited)
	}
	c.updateRedactor()
	return &errclass.Error{Type: classified.Type, Message: c.redactor.String(classified.Message)}
}

func (c *call) failure(err error) *Error {
	return &Error{Cause: c.classify(err), TLS: c.rejected, Hops: c.hops, MayHaveArrived: c.hasSent}
}

// await runs wait, which ends with its context. A timeout meanwhile says what was awaited.
func (c *call) await(what string, wait func(context.Context) error) error {
	err := wait(c.ctx)
	if err != nil && c.ctx.Err() != nil {
		c.awaited = what
	}
	return err
}

// updateRedactor takes in the secrets that have been learned since the last time.
func (c *call) updateRedactor() {
	c.redactor = c.client.secrets.Redactor().With(append(c.req.Credentials.Secrets(), c.earned...)...)
}

func (c *call) holdsSecret(text string) bool { return c.redactor.String(text) != text }

func (c *call) shownURL(u *url.URL) string {
	shown := *u
	shown.User = nil
	return c.redactor.String(shown.String())
}

func (c *call) note(sentence string) {
	if sentence = c.redactor.String(sentence); !slices.Contains(c.notes, sentence) {
		c.notes = append(c.notes, sentence)
	}
}

// beginHop fails if the hop could not be audited.
func (c *call) beginHop(s *step) error {
	c.enter(errclass.Resolving)
	c.hops = append(c.hops, Hop{Method: s.method, URL: c.shownURL(s.url)})
	if log := c.client.config.Audit; log != nil {
		if err := log.Ready(); err != nil {
			return errclass.Blocked.Errorf("requests are refused while the audit log (--audit-log) cannot be written: %v", err)
		}
	}
	c.entry = &audit.Entry{Time: time.Now(), Tool: c.req.Tool, Method: s.method}
	if c.forAccount != nil {
		c.entry.API = c.forAccount.Name
	}
	return nil
}

// recordAnswer masks with all that is known by now, the answer's own cookies included.
func (c *call) recordAnswer(wire *http.Response) {
	c.updateRedactor()
	c.hop().Status, c.hop().SetCookie = wire.StatusCode, slices.Clone(wire.Header["Set-Cookie"])
	for i := range c.hops {
		hop := &c.hops[i]
		hop.URL = c.redactor.String(hop.URL)
		for j, line := range hop.SetCookie {
			hop.SetCookie[j] = c.redactor.String(line)
		}
	}
}

// endHop audits the hop that is under way, if there is one. Failure may be nil.
func (c *call) endHop(bytes int64, failure *Error) {
	entry := c.entry
	c.entry = nil
	if entry == nil || c.client.config.Audit == nil {
		return
	}
	entry.URL, entry.Status, entry.Bytes = c.hop().URL, c.hop().Status, bytes
	if failure != nil {
		entry.Error = failure.Error()
	}
	c.client.config.Audit.Append(*entry)
}
