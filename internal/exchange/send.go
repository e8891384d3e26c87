package exchange

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/tlsinfo"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Patience says which refusals of a busy server are waited out. Only a request that may be repeated can have any.
type Patience int

const (
	// Impatient sends the request once.
	Impatient Patience = iota
	// WhenAsked waits as long as Retry-After says.
	WhenAsked
	// WhenBusy also waits after a 429 that does not say how long.
	WhenBusy
)

const (
	// maxTries bounds the sendings of one request, which a Retry-After of 0 would not.
	maxTries = 5
	// firstBackoff doubles with each try.
	firstBackoff = 500 * time.Millisecond
)

const mayHaveArrived = "The write may have reached the server, so look there before you send it again."

// Send sends req and reads its answer. A refusal that the deadline leaves no time to wait out is the reply.
func (x *Exchange) Send(req *fetch.Request, how Reading) (*Reply, error) {
	if how.Patience != Impatient && x.Reads(req) {
		req = Repeatable(req)
	}
	for try := 1; ; try++ {
		reply, err := x.sendOnce(req, how)
		if err != nil {
			return nil, err
		}
		wait, isBusy := how.Patience.wait(&reply.Head, try)
		if !isBusy || try == maxTries || wait >= x.Left() {
			return reply, nil
		}
		x.Progress(fmt.Sprintf("Waiting %v for a busy server", wait.Round(time.Second)))
		x.holdOff(weburl.OriginOf(req.URL), wait)
		if !x.Wait(wait) {
			return reply, nil
		}
		reply.Release()
	}
}

// Repeatable returns a read that no redirect can turn into a write, so that it is safe to send again.
func Repeatable(read *fetch.Request) *fetch.Request {
	held := *read
	held.OnlyReads = true
	return &held
}

func (x *Exchange) sendOnce(req *fetch.Request, how Reading) (*Reply, error) {
	incoming, err := x.Open(req)
	if err != nil {
		return nil, err
	}
	defer incoming.Close()
	reply, err := incoming.Receive(how)
	if err != nil && !x.Reads(req) {
		x.Note(mayHaveArrived + " Its answer began with " + incoming.StatusLine() + ".")
	}
	return reply, err
}

// wait returns how long to wait after head, the answer to a try, and whether to at all.
func (p Patience) wait(head *fetch.Head, try int) (_ time.Duration, isBusy bool) {
	wait, isAsked := RetryAfter(head)
	switch {
	case p == Impatient:
		return 0, false
	case p == WhenBusy && head.Status == http.StatusTooManyRequests && !isAsked:
		return firstBackoff << (try - 1), true
	}
	switch head.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusForbidden:
		return wait, isAsked
	}
	return 0, false
}

// RetryAfter returns how long a server asks its client to wait, and whether it does.
func RetryAfter(head *fetch.Head) (wait time.Duration, isAsked bool) {
	value := head.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil && seconds >= 0 {
		return time.Duration(seconds) * time.Second, true
	}
	when, err := http.ParseTime(value)
	return max(time.Until(when), 0), err == nil
}

// holdOff keeps the call's other requests from a server that has refused one.
func (x *Exchange) holdOff(origin weburl.Origin, wait time.Duration) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if until := time.Now().Add(wait); until.After(x.notBefore[origin]) {
		x.notBefore[origin] = until
	}
}

// Open sends req once, and returns when the answer's header has arrived. The caller must close it.
func (x *Exchange) Open(req *fetch.Request) (*Incoming, error) {
	if err := x.Admit(req); err != nil {
		return nil, err
	}
	x.Note(x.terms.Ignored...)
	origin := weburl.OriginOf(req.URL)
	x.mu.Lock()
	x.record.Method, x.record.Host, x.record.Status = req.Method, origin.Host, 0
	wait := time.Until(x.notBefore[origin])
	x.mu.Unlock()
	if wait > 0 {
		x.Wait(wait) // if the call ends meanwhile, the engine says so
	}
	response, err := x.service.Client.Do(x.clock, x.onTerms(req))
	if err != nil {
		if fetch.ErrorOf(err).MayHaveArrived && !x.Reads(req) {
			x.Note(mayHaveArrived)
		}
		return nil, err
	}
	x.Note(response.Notes...)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.record.Status = response.Status
	if final, err := weburl.Parse(response.URL()); err == nil {
		x.record.Host = weburl.OriginOf(final).Host
	}
	return &Incoming{Response: response, exchange: x}, nil
}

// Handshake connects to req's origin, and sends nothing.
func (x *Exchange) Handshake(req *fetch.Request) (*tlsinfo.Handshake, error) {
	x.mu.Lock()
	x.record.Host = weburl.OriginOf(req.URL).Host
	x.mu.Unlock()
	return x.service.Client.Handshake(x.clock, x.onTerms(req))
}
