package tools

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/text"
	"github.com/fetchmcp/fetchmcp/internal/tlsinfo"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const (
	// countedBytes is how far a cut body is read to learn its size.
	countedBytes = 16 << 20
	// maxEmbeddedDepth keeps embedded JSON within what every host's parser takes.
	maxEmbeddedDepth = 100
)

var rawMethods = slices.Concat(commonMethods, []string{"TRACE"})

type rawArgs struct {
	request
	strays
	timeout                        time.Duration
	body                           gjson.Result
	maxBytes                       int
	verifyTLS, includeTLS, tlsOnly bool
}

// rawResult has every field in every success. A nil one is null.
type rawResult struct {
	Success       bool              `json:"success"`
	Status        *int              `json:"status"`
	Reason        *string           `json:"reason"`
	HTTPVersion   *string           `json:"http_version"`
	Headers       map[string]string `json:"headers"`
	Body          *string           `json:"body"`
	BodyJSON      json.RawMessage   `json:"body_json"`
	BodyBase64    *string           `json:"body_base64"`
	ContentType   *string           `json:"content_type"`
	Encoding      *string           `json:"encoding"`
	ElapsedMS     int64             `json:"elapsed_ms"`
	Redirected    bool              `json:"redirected"`
	FinalURL      string            `json:"final_url"`
	Truncated     bool              `json:"truncated"`
	ReceivedBytes int               `json:"received_bytes"`
	ContentLength *int64            `json:"content_length"`
	// TLS is absent unless it was asked for, and then null for plain HTTP.
	TLS   json.RawMessage `json:"tls,omitempty"`
	Notes []string        `json:"notes,omitempty"`
}

type rawFailure struct {
	Success bool            `json:"success"`
	Error   *errclass.Error `json:"error"`
	TLS     *tlsinfo.Info   `json:"tls,omitempty"`
}

func (k *kit) rawTool(readOnly bool) tool.Tool {
	return tool.Define(tool.Tool{
		Name:  "fetch_url_raw",
		Title: "Raw HTTP request",
		Description: "Send an exact request, to debug HTTP, DNS or TLS. Returns all headers and the whole unprocessed body as JSON, " +
			"or success:false and an error type. Prefer read_url and fetch, which cost far fewer tokens.",
		Hints: tool.GeneralHints(readOnly),
	}, tool.Handler[rawArgs]{
		Params: func(a *rawArgs) []tool.Param { return a.params(readOnly) },
		Stray:  (*rawArgs).takeStray,
		Run: func(ctx context.Context, call *tool.Call, a *rawArgs) (tool.Result, error) {
			x, end := k.begin(ctx, call, exchange.Terms{Timeout: a.timeout, Doubt: a.doubt})
			defer end()
			return a.run(x)
		},
		Failed: func(err error) tool.Result {
			failure := errclass.Of(err)
			result := tool.Structured(jsonx.Encode(rawFailure{Error: failure, TLS: fetch.ErrorOf(err).TLS.Info()}))
			result.Failure = failure.Type
			return result
		},
	})
}

func (a *rawArgs) params(readOnly bool) []tool.Param {
	return []tool.Param{
		urlParam(a.setURL),
		a.methodParam(rawMethods, readOnly, ""),
		headersParam(&a.Header),
		bodyParam(&a.body, "A string is sent as it is, any other value as JSON."),
		timeoutParam(&a.timeout),
		tool.Bool(&a.FollowRedirects, "follow_redirect", true, "Follow up to 20 redirects."),
		tool.Int(&a.maxBytes, "max_response_bytes", 1<<20, 0, maxResponseBytes, "Body bytes to return."),
		tool.TextMap("dns_override", "Host name to IP address, like curl --resolve. Host and SNI keep the name.", a.override),
		tool.Bool(&a.verifyTLS, "verify_tls", true, "Verify the certificate."),
		tool.Bool(&a.includeTLS, "include_tls", false, "Add the TLS handshake and certificates."),
		tool.Bool(&a.tlsOnly, "tls_only", false, "Only shake hands; needs include_tls and https."),
	}
}

func (a *rawArgs) override(name, address string) error {
	host, err := weburl.Host(name)
	if err != nil {
		return fmt.Errorf("has a bad key: %w", err)
	}
	addr, err := netip.ParseAddr(strings.Trim(strings.TrimSpace(address), "[]"))
	if err != nil {
		return fmt.Errorf("must map %s to an IP address, and %q is not one", host, address)
	}
	if a.DNSOverride == nil {
		a.DNSOverride = map[string]netip.Addr{}
	}
	a.DNSOverride[host] = addr
	return nil
}

func (a *rawArgs) run(x *exchange.Exchange) (tool.Result, error) {
	a.SkipVerify, a.Fresh = !a.verifyTLS, a.includeTLS
	a.setRawBody(a.body)
	began, send := time.Now(), a.send
	if a.tlsOnly {
		send = a.shakeHands
	}
	result := &rawResult{Success: true}
	handshake, err := send(x, result)
	if err != nil {
		return tool.Result{}, err
	}
	if a.includeTLS {
		result.TLS = json.RawMessage(jsonx.Encode(handshake.Info()))
	}
	result.ElapsedMS = time.Since(began).Milliseconds()
	return tool.Structured(jsonx.Encode(result)), nil
}

func (a *rawArgs) shakeHands(x *exchange.Exchange, result *rawResult) (*tlsinfo.Handshake, error) {
	if !a.includeTLS || a.URL.Scheme != "https" {
		return nil, errclass.InvalidParameter.Errorf("tls_only needs include_tls=true and an https URL")
	}
	result.FinalURL = a.URL.String()
	return x.Handshake(&a.Request)
}

func (a *rawArgs) send(x *exchange.Exchange, result *rawResult) (*tlsinfo.Handshake, error) {
	response, err := x.Open(&a.Request)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	taken, err := response.Take(text.SourceBytes(a.maxBytes, response.ContentType()), countedBytes)
	if err != nil {
		return nil, err
	}
	head := response.Head
	result.Notes = x.Notes()
	result.Status, result.Reason, result.HTTPVersion = &head.Status, &head.Reason, &head.Proto
	result.Headers, result.Redirected, result.FinalURL = head.FlatHeader(), head.Redirected(), head.URL()
	if mediaType := string(head.MediaType()); mediaType != "" {
		result.ContentType = &mediaType
	}
	if taken.Size >= 0 {
		result.ContentLength = &taken.Size
	}
	result.setBody(taken, head.ContentType(), a.maxBytes)
	return head.TLS, nil
}

// setBody gives the body as text if that loses nothing, and otherwise as base64.
func (r *rawResult) setBody(taken exchange.Taken, contentType string, limit int) {
	mediaType := content.TypeOf(contentType)
	if mediaType == "" && len(taken.Bytes) == 0 {
		r.Truncated = taken.Partial
		return
	}
	isText := content.LooksLikeText(taken.Bytes, mediaType)
	var decoded text.Decoded
	if isText || !taken.Partial { // JSON is often mislabelled as binary
		decoded = text.Decode(taken.Bytes, contentType, taken.Partial)
	}
	if isText && !decoded.Lossy {
		body := content.Cut(decoded.String, limit)
		r.Body, r.Encoding = &body, &decoded.Charset
		r.ReceivedBytes, r.Truncated = len(body), taken.Partial || len(body) < len(decoded.String)
	} else {
		r.ReceivedBytes = min(len(taken.Bytes), limit)
		r.Truncated = taken.Partial || r.ReceivedBytes < len(taken.Bytes)
		if r.ReceivedBytes > 0 {
			r.BodyBase64 = new(base64.StdEncoding.EncodeToString(taken.Bytes[:r.ReceivedBytes]))
		}
	}
	if !r.Truncated && !decoded.Lossy && jsonx.ValidWithin(decoded.String, maxEmbeddedDepth) {
		r.BodyJSON = json.RawMessage(decoded.String)
	}
}
