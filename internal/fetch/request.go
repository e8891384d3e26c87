package fetch

import (
	"context"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Request is one call, with all its redirects. The engine does not modify it.
type Request struct {
	Method string
	// URL comes from package weburl. A user in it is sent as Basic authentication.
	URL *url.URL
	// Header has canonical keys, and may be nil. A Host in it is honoured.
	Header http.Header
	Body   Body
	// Timeout bounds the whole call, the reading of the body included. If it is zero, only the context does.
	Timeout         time.Duration
	FollowRedirects bool
	// DNSOverride maps hosts, as [weburl.Host] spells them, to addresses.
	DNSOverride map[string]netip.Addr
	SkipVerify  bool
	// Fresh forgoes idle connections, so that each hop times its own set-up.
	Fresh bool
	// Exempt lists origins that the operator named, which may be private.
	Exempt []weburl.Origin
	// Credentials are applied after the client's own.
	Credentials policy.Credentials
	// TokenPlace, unless zero, is where an API's token or command credential goes,
	// after its Scheme if it has one, instead of the API's usual place.
	TokenPlace policy.Place
	// Jar, if not nil, gives cookies to every hop and takes those that each sets.
	// A cookie in Header wins, until a hop of this call sets its name.
	Jar *session.Jar
	// Linked says that URL was read from a response, where a secret in its query
	// was masked. Such a parameter gives way to the hop's credentials.
	Linked bool
	// IsSaved says that the body is being saved, so a mask keeps an archive's layout, and
	// a gzip file stays one even if the server calls that its Content-Encoding. If a secret
	// is in a gzip file, reading fails, and the caller must discard what it has read.
	IsSaved bool
	// OnlyReads refuses every hop that is not a read.
	OnlyReads bool
	// KeepsBodyOnOrigin stops at a redirect that would take the body to another
	// origin. That redirect is then the response, with a note.
	KeepsBodyOnOrigin bool
	// HoldsSecret says that the request carries a value from [Client.Secret], so
	// the cookies that it earns are credentials.
	HoldsSecret bool
	// Approve is called with the caller's context for each hop that an ask rule
	// matches. Nil means that nobody can be asked.
	Approve func(ctx context.Context, q Question) (agreed bool, err error)
	// Tool names the caller in the audit log.
	Tool string
}

// To returns a copy of r for a URL that a response gave. As after a redirect,
// only harmless headers go to another origin, and no parameter that held a secret.
func (r *Request) To(target *url.URL) *Request {
	linked, to := *r, *target
	linked.URL, linked.Header, linked.Linked = &to, r.Header.Clone(), true
	if weburl.OriginOf(target) != weburl.OriginOf(r.URL) {
		keepHarmless(linked.Header, r.Body)
		linked.URL = weburl.DeleteQuery(target, func(_, value string) bool { return strings.Contains(value, redact.Mask) })
	} else if to.User == nil {
		to.User = r.URL.User
	}
	return &linked
}

// A Body is request content that can be sent again after a redirect.
// The zero value is no body.
type Body struct {
	Size int64
	// Open returns a reader from the start of the content.
	Open func() io.Reader
}

// StringBody returns a body that holds content.
func StringBody(content string) Body {
	return Body{Size: int64(len(content)), Open: func() io.Reader { return strings.NewReader(content) }}
}

// check refuses a request that cannot be sent as the caller wrote it.
// Its errors never quote a header's value, which may be a secret.
func (r *Request) check() error {
	if !httpguts.ValidHeaderFieldName(r.Method) { // both are tokens
		return errclass.InvalidParameter.Errorf("method: %q is not an HTTP method", r.Method)
	}
	if strings.EqualFold(r.Method, http.MethodConnect) {
		return errclass.InvalidParameter.Errorf("method: CONNECT is never sent, since it would open a tunnel")
	}
	for name, values := range r.Header {
		if !httpguts.ValidHeaderFieldName(name) {
			return errclass.InvalidParameter.Errorf("headers: %q is not a valid header name", name)
		}
		for _, value := range values {
			switch {
			case !httpguts.ValidHeaderFieldValue(value):
				return errclass.InvalidParameter.Errorf("headers: the value of %s holds a line break or a control character", name)
			case name == "Host" && !httpguts.ValidHostHeader(value):
				return errclass.InvalidParameter.Errorf("headers: Host must be a host with an optional port")
			case name == "Content-Length" && value != strconv.FormatInt(r.Body.Size, 10):
				return errclass.InvalidParameter.Errorf("headers: Content-Length differs from the body's %d bytes; leave it out", r.Body.Size)
			case name == "Transfer-Encoding" && !strings.EqualFold(value, "chunked"):
				return errclass.InvalidParameter.Errorf("headers: Transfer-Encoding can only be chunked")
			}
		}
	}
	return nil
}
