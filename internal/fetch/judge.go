package fetch

import (
	"context"
	"crypto/sha256"
	"net/url"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
)

// A Question asks a person whether one request may be sent. Its texts are
// masked. Two questions are equal only if they would send the same.
type Question struct {
	API, Method, URL string
	// Body is abridged.
	Body   string
	Digest [sha256.Size]byte
}

// A Verdict is what the rules say of a request that they do not refuse.
type Verdict struct {
	Reads bool
	// Question is nil unless a person must agree first.
	Question *Question
}

// Judge applies every rule that needs no network to req's first hop, and sends
// nothing. It audits only a refusal. Every error is an [*Error].
func (c *Client) Judge(ctx context.Context, req *Request) (Verdict, error) {
	call := c.newCall(ctx, req)
	defer call.cancel()
	s := &step{method: req.Method, url: req.URL, header: req.Header, body: req.Body}
	if _, err := call.admit(s); err != nil {
		return Verdict{}, call.abandon(err)
	}
	return Verdict{Reads: s.reads()}, nil
}

// Reads reports whether req only reads, and so may be sent again.
func (c *Client) Reads(req *Request) bool {
	return (&step{method: req.Method, url: req.URL, header: req.Header, body: req.Body}).reads()
}

// Secret returns the named secret of the API that u certainly lies under.
func (c *Client) Secret(name string, u *url.URL) (string, error) {
	match, _ := c.apis.rules().Check((&step{method: "POST", url: u}).request())
	if match.IsCertain {
		if secret, ok := c.apis.byName[match.Name].Secrets[name]; ok {
			return secret, nil
		}
	}
	return "", errclass.InvalidParameter.Errorf("no API over this form's address has a secret named %s", name)
}
