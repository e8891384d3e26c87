package auth

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/smithy-go/aws-http-auth/credentials"
	"github.com/aws/smithy-go/aws-http-auth/sigv4"
	v4 "github.com/aws/smithy-go/aws-http-auth/v4"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// An awsSigner signs requests with AWS Signature Version 4.
type awsSigner struct {
	region, service string
	keys            credentials.Credentials
}

func (k *Keyring) addAWS(a *Account, c *config.AWS) error {
	id, idErr := k.readIf(false, c.AccessKeyID) // it is in every signature, and in every presigned link
	secret, secretErr := k.Read(c.SecretAccessKey)
	session, sessionErr := k.Read(c.SessionToken)
	signer := awsSigner{c.Region, c.Service, credentials.Credentials{AccessKeyID: id, SecretAccessKey: secret, SessionToken: session}}
	a.sign = signer.sign
	return errors.Join(idErr, secretErr, sessionErr)
}

func (s awsSigner) sign(req *http.Request, body func() io.Reader) error {
	payload := sha256.New()
	if body != nil {
		if _, err := io.Copy(payload, body()); err != nil {
			return fmt.Errorf("the body cannot be read for its signature: %w", err)
		}
	}
	isS3 := strings.HasPrefix(s.service, "s3")
	req.URL = inAWSSpelling(req.URL, isS3)

	// A signature covers a value with its spaces collapsed, but the value is sent as it is.
	canonical := req.Clone(req.Context())
	for _, values := range canonical.Header {
		for i, value := range values {
			values[i] = strings.Join(strings.FieldsFunc(value, func(r rune) bool { return r == ' ' }), " ")
		}
	}
	input := &sigv4.SignRequestInput{
		Request: canonical, PayloadHash: payload.Sum(nil), Credentials: s.keys, Service: s.service, Region: s.region, Time: time.Now(),
	}
	err := sigv4.New().SignRequest(input, func(o *v4.SignerOptions) { o.AddPayloadHashHeader, o.DisableDoublePathEscape = true, isS3 })
	for _, name := range []string{"Authorization", "X-Amz-Date", "X-Amz-Content-Sha256", "X-Amz-Security-Token"} {
		if value := canonical.Header.Get(name); value != "" {
			req.Header.Set(name, value)
		}
	}
	return err
}

// inAWSSpelling returns a copy of u that is escaped as a signature has it, so that
// the server cannot read it in another way. S3 alone decodes the path before it checks.
func inAWSSpelling(u *url.URL, isS3 bool) *url.URL {
	spelled := *u
	if isS3 {
		spelled.RawPath = strings.ReplaceAll(weburl.Escape(u.Path), "%2F", "/")
	}
	pairs := strings.Split(u.RawQuery, "&")
	for i, pair := range pairs {
		parts := strings.SplitN(pair, "=", 2)
		for j, part := range parts {
			if decoded, err := url.QueryUnescape(part); err == nil {
				part = decoded
			}
			parts[j] = weburl.Escape(part)
		}
		pairs[i] = strings.Join(parts, "=")
	}
	spelled.RawQuery = strings.Join(pairs, "&")
	return &spelled
}
