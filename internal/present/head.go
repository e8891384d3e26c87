package present

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
)

const maxHeaderLine = 4000

var (
	// actionableHeaders are those that change what an agent does next.
	actionableHeaders = []string{
		"Location", "Link", "Retry-After", "Www-Authenticate", "Allow", "Content-Range", "Content-Disposition",
		"Operation-Location", "X-Total-Count", "X-Next-Page", "Deprecation", "Sunset",
	}
	// quotaHeaders matter once a request has been refused.
	quotaHeaders = []string{"Ratelimit", "Ratelimit-Remaining", "Ratelimit-Reset", "X-Ratelimit-Remaining", "X-Ratelimit-Reset"}
)

// StatusLine returns the first line of a result.
func StatusLine(head *fetch.Head, size int64) string {
	if len(head.Hops) == 0 { // it was made of several responses, and its reason sums them up
		return fmt.Sprintf("%s, %d bytes", head.Reason, size)
	}
	line := head.StatusLine()
	if mediaType := head.MediaType(); mediaType != "" {
		line += ", " + content.Abridge(string(mediaType), maxHeaderLine)
	}
	return fmt.Sprintf("%s, %d bytes", line, size)
}

// HeadLines returns a head's final URL, and its headers that matter.
func HeadLines(head *fetch.Head, trace bool) []string {
	if len(head.Hops) == 0 {
		return nil
	}
	var lines []string
	if head.Redirected() {
		lines = append(lines, "URL: "+head.URL())
	}
	names := actionableHeaders
	switch method := head.Hops[0].Method; {
	case trace:
		lines = append(lines, traceLines(head.Hops)...)
		fallthrough
	case method == http.MethodHead || method == http.MethodOptions: // headers are all that these ask for
		names = slices.Sorted(maps.Keys(head.Header))
	case !head.OK():
		names = slices.Concat(names, quotaHeaders)
	}
	return append(lines, HeaderLines(head.Header, names)...)
}

// HeaderLines returns the named headers, one a line.
func HeaderLines(header http.Header, names []string) []string {
	var lines []string
	for _, name := range names {
		for _, value := range header[name] {
			line := strings.Replace(name, "Www-", "WWW-", 1) + ": " + strings.ToValidUTF8(value, "\uFFFD")
			lines = append(lines, content.Abridge(line, maxHeaderLine))
		}
	}
	return lines
}

func traceLines(hops []fetch.Hop) []string {
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	var lines []string
	for i, hop := range hops {
		outcome := "no response"
		if hop.Status != 0 {
			outcome = fmt.Sprint(hop.Status)
		}
		if hop.Addr.IsValid() {
			outcome += " from " + hop.Addr.String()
		}
		lines = append(lines, fmt.Sprintf("Hop %d: %s %s: %s; DNS %.1f ms, connect %.1f ms, TLS %.1f ms, first byte %.1f ms",
			i+1, hop.Method, hop.URL, outcome, ms(hop.DNS), ms(hop.Connect), ms(hop.TLS), ms(hop.FirstByte)))
		if isLast := i == len(hops)-1; !isLast { // the last hop's headers are all shown
			lines = append(lines, HeaderLines(http.Header{"Set-Cookie": hop.SetCookie}, []string{"Set-Cookie"})...)
		}
	}
	return lines
}
