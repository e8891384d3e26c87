package policy

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Request is what the rules see of one hop.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	// Body is nil if there is none. It returns a reader from the start of the content.
	Body func() io.Reader
	// IsOutline says that a path segment with a * in it is not known yet, nor is the
	// body. Such a request is refused only if it would be whatever stood there.
	IsOutline bool
	// IsDiverted says that the request may reach another server than URL names.
	// What an API counts as a read then counts for nothing.
	IsDiverted bool
}

// Web frameworks take the real method, or the real path, from these.
var (
	methodHeaders    = []string{"x-http-method-override", "x-http-method", "x-method-override"}
	methodParameters = append([]string{"-method", "-httpmethod", "$httpmethod"}, methodHeaders...)
	pathHeaders      = []string{"x-original-url", "x-rewrite-url"}
)

// dashes spells a name as the lists above do. CGI and PHP merge these marks.
var dashes = &lazy.Replacer{Pairs: []string{"_", "-", ".", "-"}}

func isAmong(names []string, name string) bool {
	return slices.Contains(names, dashes.Replace(strings.ToLower(strings.TrimSpace(name))))
}

var (
	commonMethods = strings.Fields("GET HEAD OPTIONS POST PUT PATCH DELETE")
	// knownMethods tell a method from a slip in a rule, and an override from a parameter that only has the name of one.
	knownMethods = slices.Concat(commonMethods, strings.Fields("TRACE CONNECT QUERY MERGE PURGE BAN LINK UNLINK LIST "+
		"COPY MOVE LOCK UNLOCK MKCOL PROPFIND PROPPATCH REPORT SEARCH ACL BIND REBIND UNBIND MKCALENDAR ORDERPATCH "+
		"CHECKIN CHECKOUT UNCHECKOUT LABEL MKACTIVITY MKWORKSPACE MKREDIRECTREF UPDATEREDIRECTREF VERSION-CONTROL BASELINE-CONTROL"))
)

// Reads reports whether method only reads.
func Reads(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// unknownMethod stands for all such overrides, which no rule can tell apart, so that their number is bounded.
const unknownMethod = "UNKNOWN"

// methods returns r's method, and then each other that it asks a server to use instead.
func (r Request) methods() []string {
	methods := []string{strings.ToUpper(r.Method)}
	add := func(method string) {
		if !slices.Contains(knownMethods, method) {
			method = unknownMethod
		}
		if !slices.Contains(methods, method) {
			methods = append(methods, method)
		}
	}
	for name, values := range r.Header {
		if isAmong(methodHeaders, name) {
			for method := range strings.SplitSeq(strings.Join(values, ","), ",") {
				add(strings.ToUpper(strings.TrimSpace(method)))
			}
		}
	}
	visit := func(p parameter) {
		if !isAmong(methodParameters, p.name) {
			return
		}
		if method := strings.ToUpper(strings.TrimSpace(p.value)); slices.Contains(knownMethods, method) {
			add(method)
		}
	}
	if r.URL.RawQuery != "" {
		r.queryParameters(visit)
	}
	if methods[0] == http.MethodPost {
		_ = r.bodyParameters(visit) // a body that is no form overrides nothing
	}
	slices.Sort(methods[1:])
	return methods
}

// pathHeader returns the name of a header that could replace r's path, or "".
func (r Request) pathHeader() string {
	for name := range r.Header {
		if isAmong(pathHeaders, name) {
			return name
		}
	}
	return ""
}

// destinations returns each URL that a server may take a write's Destination header
// for. Many look only at its path, and some take a relative one from the root.
func (r Request) destinations() ([]*url.URL, error) {
	values := r.Header["Destination"]
	if len(values) == 0 {
		return nil, nil
	}
	methods := r.methods()
	if !slices.ContainsFunc(methods, func(method string) bool { return !Reads(method) }) {
		return nil, nil
	}
	var targets []*url.URL
	for _, value := range values {
		named, err := weburl.Resolve(r.URL, value)
		if err != nil {
			if slices.ContainsFunc(methods, func(method string) bool { return !slices.Contains(commonMethods, method) }) {
				return nil, errclass.InvalidParameter.Errorf("headers: Destination is not a URL: %v", err)
			}
			continue // it is not WebDAV's
		}
		local := *named
		local.Scheme, local.Host = r.URL.Scheme, r.URL.Host
		targets = append(targets, named, &local)
		if rooted, err := weburl.Resolve(r.URL, "/"+strings.TrimLeft(value, "/ ")); err == nil && !strings.Contains(value, "://") {
			targets = append(targets, rooted)
		}
	}
	return targets, nil
}
