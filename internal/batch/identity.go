package batch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// identity is equal for two patterns that are written alike.
func (p Pattern) identity() string {
	return jsonx.Encode([]string{p.URL, jsonx.Encode(p.Header), jsonx.Compact(p.Query.Raw), jsonx.Compact(p.Form.Raw), jsonx.Compact(p.JSON.Raw), p.Code})
}

// identityOf is equal for two requests that a server cannot tell apart, though their patterns may differ.
// Filled is the pattern that req was made of. It stands for a multipart body, whose boundary is random.
func identityOf(req *fetch.Request, filled Pattern) string {
	if strings.HasPrefix(req.Header.Get("Content-Type"), "multipart/") {
		return req.URL.RequestURI() + filled.identity()
	}
	hash := sha256.New()
	fmt.Fprintln(hash, req.Method, req.URL.Scheme, req.URL.Host, req.URL.RequestURI(), jsonx.Encode(req.Header))
	if req.Body.Size > 0 {
		_, _ = io.Copy(hash, req.Body.Open()) // a body that cannot be read fails when it is sent
	}
	return string(hash.Sum(nil))
}
