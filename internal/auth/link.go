package auth

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/oauth2"
)

// A Link is what the engine lends to an account.
type Link struct {
	// BaseURL is the API's.
	BaseURL *url.URL
	// Send makes a request to the account's token server, and masks nothing in its answer.
	Send func(*http.Request) (*http.Response, error)
	// Learn has secrets masked from now on.
	Learn func(secrets ...string)
}

// RoundTrip makes l an [http.RoundTripper] whose answers package oauth2 can read.
func (l Link) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := l.Send(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	mended := *response
	mended.Body = io.NopCloser(bytes.NewReader(withWholeSeconds(answer)))
	return &mended, nil
}

// withWholeSeconds respells the durations in a JSON answer, such as 3599.0 or "5", as integers.
func withWholeSeconds(answer []byte) []byte {
	var members map[string]json.RawMessage
	if json.Unmarshal(answer, &members) != nil {
		return answer
	}
	for _, name := range []string{"expires_in", "interval"} {
		seconds, err := strconv.ParseFloat(strings.Trim(string(members[name]), `"`), 64)
		if err != nil {
			continue
		}
		if seconds > 0 { // it must not round to zero, which means for ever
			seconds = min(max(seconds, 1), math.MaxInt32)
		}
		members[name] = strconv.AppendInt(nil, int64(seconds), 10)
	}
	mended, _ := json.Marshal(members) // each part was valid
	return mended
}

// client follows no redirect, since its requests carry secrets.
func (l Link) client() *http.Client {
	return &http.Client{Transport: l, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// through has package oauth2 send by link.
func through(ctx context.Context, link Link) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, link.client())
}
