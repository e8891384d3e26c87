// Package poll repeats a read until its answer meets a condition. A write is
// sent once, and the place that its answer names is read instead.
package poll

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
)

const (
	// The wait between looks grows by half each time, from firstWait to longestWait.
	firstWait   = 250 * time.Millisecond
	longestWait = 10 * time.Second
	// lastLook is the time that is kept for a look just before the deadline.
	lastLook = 300 * time.Millisecond
)

// A Look sends a request that only reads.
type Look func(*fetch.Request) (*exchange.Reply, error)

// Until repeats req, which only reads, and returns the first answer that meets c. If there is none,
// it returns the last answer as partial, with a remark that says why. It fails only if no answer came.
func Until(x *exchange.Exchange, req *fetch.Request, c Condition, look Look) (*exchange.Reply, error) {
	w := &watch{exchange: x, condition: c, look: look}
	stop := w.repeat(req)
	if w.last == nil {
		x.Note(w.shortfall(stop))
		return nil, w.failure
	}
	return w.outcome(stop), nil
}

// A watch is the state of one Until.
type watch struct {
	exchange  *exchange.Exchange
	condition Condition
	look      Look

	looks int
	// last is the latest answer, and finding is what the condition made of it.
	last    *exchange.Reply
	finding finding
	// failure is that of the latest look, if it got no answer.
	failure error
}

// repeat looks until the condition holds, and returns "". Otherwise it returns why it stopped, as a clause.
func (w *watch) repeat(req *fetch.Request) (stop string) {
	req = exchange.Repeatable(req)
	for interval := firstWait; ; interval = min(interval*3/2, longestWait) {
		stop := w.lookOnce(req)
		if stop != "" || w.finding.holds {
			return stop
		}
		wait := min(interval, w.exchange.Left()-lastLook)
		if wait < firstWait/2 {
			return timedOut
		}
		if stop := w.pause(wait); stop != "" {
			return stop
		}
	}
}

const timedOut = "the timeout passed"

// pause waits for least, or as long as the last answer asks. It returns a clause if it cannot.
func (w *watch) pause(least time.Duration) (stop string) {
	var asked time.Duration
	if w.failure == nil {
		asked, _ = exchange.RetryAfter(&w.last.Head)
	}
	switch {
	case asked > 0 && asked > w.exchange.Left():
		return fmt.Sprintf("the server asks for a wait of %v, which is longer than the timeout leaves", asked.Round(time.Second))
	case !w.exchange.Wait(max(least, asked)):
		return timedOut
	}
	return ""
}

// lookOnce takes in one answer. It returns a clause if no later one can be better.
func (w *watch) lookOnce(req *fetch.Request) (stop string) {
	reply, err := w.look(req)
	if err != nil {
		return w.failed(err)
	}
	if w.last != nil {
		w.last.Release()
	}
	w.looks++
	w.last, w.failure, w.finding = reply, nil, w.condition.test(w.exchange, reply)
	w.exchange.Progress(fmt.Sprintf("Look %d: %s", w.looks, reply.StatusLine()))
	switch {
	case w.finding.holds:
		return ""
	case !mayPass(reply.Status):
		return "the server answered " + reply.StatusLine() + ", which waiting does not mend"
	case w.finding.isMistaken:
		return "the condition cannot be applied to this answer"
	}
	return ""
}

func (w *watch) failed(err error) (stop string) {
	if w.exchange.Context().Err() != nil && w.looks > 0 {
		return timedOut // what the look before it found says more
	}
	w.looks++
	w.failure = err
	cause := errclass.Of(err).Type
	w.exchange.Progress(fmt.Sprintf("Look %d: %s", w.looks, cause))
	switch cause {
	case errclass.Connect, errclass.Protocol, errclass.Timeout:
		return ""
	}
	return "waiting does not mend this failure"
}

// mayPass reports whether a status can be that of something that is not ready yet.
func mayPass(status int) bool {
	switch status {
	case http.StatusNotFound, http.StatusRequestTimeout, http.StatusConflict, http.StatusLocked, http.StatusTooEarly, http.StatusTooManyRequests:
		return true
	}
	return status/100 == 2 || status/100 == 5
}

// outcome returns the last answer, with remarks on how the wait ended. Stop is empty if the condition held.
func (w *watch) outcome(stop string) *exchange.Reply {
	remark := fmt.Sprintf("until held at look %d.", w.looks)
	if stop != "" {
		remark, w.last.Partial = w.shortfall(stop), true
	}
	if w.failure != nil {
		remark += fmt.Sprintf(" The last look failed with %v; this is the answer before it.", w.failure)
	}
	w.last.Remarks = slices.Concat(w.last.Remarks, []string{remark}, w.finding.notes)
	return w.last
}

func (w *watch) shortfall(stop string) string {
	return fmt.Sprintf("INCOMPLETE: until did not hold in %d look(s), and %s.", w.looks, stop)
}
