package catalog

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// credential carries token to the base URL's origin, and nowhere else.
func (a *API) credential(token string) policy.Credential {
	return policy.Credential{Origin: a.base, Name: a.config.AuthHeader, Value: strings.TrimSpace(a.config.AuthScheme + " " + token)}
}

// authorise gives a request of --openapi's API its credential, and what the MCP client's header adds.
func (a *API) authorise(req *fetch.Request, client http.Header) {
	origin := weburl.OriginOf(req.URL)
	req.Exempt = a.namedOrigins(origin)
	if origin == a.base {
		a.forward(client, req.Header)
	}
	clientKey := client.Get(a.config.ClientKeyHeader)
	if token := cmp.Or(clientKey, a.config.Token); token != "" {
		req.Credentials = policy.Credentials{a.credential(token)}
		req.Credentials[0].Secrets = []string{clientKey} // the operator's own token is redacted everywhere
	}
}

// Explain adds the way out to an error in sending req, if the API knows one.
func (op *Operation) Explain(req *fetch.Request, err error) error {
	cause := errclass.Of(err)
	if cause.Type != errclass.Blocked || op.api.config.Name != "" || slices.Contains(req.Exempt, weburl.OriginOf(req.URL)) {
		return err
	}
	return cause.Type.Errorf("%s. The remote document named this server; to trust it, set API_BASE_URL to it", cause.Message)
}

// namedOrigins returns the origins that the operator chose, directly or by
// choosing a local document. A remote document's author is not the operator.
func (a *API) namedOrigins(server weburl.Origin) []weburl.Origin {
	if a.config.SpecURL == nil {
		return []weburl.Origin{a.base, server}
	}
	origins := []weburl.Origin{weburl.OriginOf(a.config.SpecURL)}
	if a.config.BaseURL != nil {
		origins = append(origins, a.base)
	}
	return origins
}

// ownHeaders belong to the client's exchange with this server: its credentials and its framing.
var ownHeaders = []string{
	"Authorization", "Cookie", "Host", "Origin", "Accept", "Accept-Encoding", "Connection", "Keep-Alive",
	"Expect", "Te", "Trailer", "Transfer-Encoding", "Upgrade", "Last-Event-Id",
}

// ownFamilies start the names of more such headers.
var ownFamilies = []string{"Mcp", "Content", "Proxy"}

// forward passes on the client's other headers, such as tenant and tracing ids.
func (a *API) forward(incoming, outgoing http.Header) {
	for name, values := range incoming {
		family, _, _ := strings.Cut(name, "-")
		isOwn := slices.Contains(ownHeaders, name) || slices.Contains(ownFamilies, family) || strings.EqualFold(name, a.config.ClientKeyHeader)
		if _, isSet := outgoing[name]; !isOwn && !isSet {
			outgoing[name] = values
		}
	}
}
