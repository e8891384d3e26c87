package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// signatureOf follows AWS's specification from the canonical request on.
func signatureOf(canonical, time, service string) string {
	scope := []string{time[:8], "eu-west-1", service, "aws4_request"}
	toSign := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", time, strings.Join(scope, "/"), sha256.Sum256([]byte(canonical)))
	key := []byte("AWS4hunter2")
	for _, part := range append(scope, toSign) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return fmt.Sprintf("%x", key)
}

func TestASignatureCoversWhatIsSent(t *testing.T) {
	const given = "https://shop.test:8443/b/a b+(é)%2Fc?uploads&prefix=a+b/c;d&marker=%2B100%"
	for service, paths := range map[string]struct{ sent, signed string }{
		"s3":     {"/b/a%20b%2B%28%C3%A9%29/c", "/b/a%20b%2B%28%C3%A9%29/c"},
		"lambda": {"/b/a%20b+(%C3%A9)%2Fc", "/b/a%2520b%2B%28%25C3%25A9%29%252Fc"},
	} {
		account, keyring, err := read(t, "{aws: {region: eu-west-1, service: "+service+", access-key-id: AKID, secret-access-key: hunter2, session-token: session}}")
		testkit.Must(t, err)
		testkit.Equal(t, keyring.Secrets(), []string{"hunter2", "session"})
		u, err := weburl.Parse(given)
		testkit.Must(t, err)
		before := u.String()
		req := &http.Request{Method: http.MethodPut, URL: u, Header: http.Header{"X-Amz-Meta-Tea": {"Earl   Grey"}, "X-Amz-Date": {"the caller's"}}}
		testkit.Must(t, grant(t, account).Sign(req, func() io.Reader { return strings.NewReader("Assam") }))

		testkit.Equal(t, req.URL.RequestURI(), paths.sent+"?uploads&prefix=a%20b%2Fc%3Bd&marker=%2B100%25")
		testkit.Equal(t, []string{u.String(), req.Header.Get("X-Amz-Meta-Tea")}, []string{before, "Earl   Grey"})
		const signed = "host;x-amz-content-sha256;x-amz-date;x-amz-meta-tea;x-amz-security-token"
		time, payload := req.Header.Get("X-Amz-Date"), fmt.Sprintf("%x", sha256.Sum256([]byte("Assam")))
		canonical := strings.Join([]string{
			"PUT", paths.signed, "marker=%2B100%25&prefix=a%20b%2Fc%3Bd&uploads=", "host:shop.test:8443", "x-amz-content-sha256:" + payload,
			"x-amz-date:" + time, "x-amz-meta-tea:Earl Grey", "x-amz-security-token:session", "", signed, payload,
		}, "\n")
		testkit.Has(t, req.Header.Get("Authorization"), "Credential=AKID/", "SignedHeaders="+signed, "Signature="+signatureOf(canonical, time, service))
		testkit.Equal(t, []string{req.Header.Get("X-Amz-Content-Sha256"), req.Header.Get("X-Amz-Security-Token")}, []string{payload, "session"})
	}
}
