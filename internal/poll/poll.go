// Package poll repeats a read until its answer meets a condition. A write is
// sent once, and the place that its answer names is read instead.
package poll

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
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

// Until returns the first answer that meets c. If there is none, it returns the
// last answer as partial, with a remark that says why. It fails only if no answer came.
func Until(x *exchange.Exchange, req *fetch.Request, c Condition, look Look) (*exchange.Reply, error) {
	w := &watch{exchange: x, condition: c, look: look}
	if !x.Reads(req) {
		return w.afterWrite(req)
	}
	if stop := w.repeat(req); stop != "" {
		return w.incomplete(stop)
	}
	return w.met(), nil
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
	for pause := firstWait; ; pause = min(pause*3/2, longestWait) {
		stop := w.lookOnce(req)
		if stop != "" || w.finding.holds {
			return stop
		}
		wait := min(pause, w.exchange.Left()-lastLook)
		if asked := w.askedWait(); asked > w.exchange.Left() {
			return fmt.Sprintf("the server asks for a wait of %v, which is longer than the timeout leaves", asked.Round(time.Second))
		} else if asked > 0 {
			wait = max(wait, asked)
		}
		if wait < firstWait/2 || !w.exchange.Wait(wait) {
			return "the timeout passed"
		}
	}
}

func (w *watch) askedWait() time.Duration {
	if w.failure != nil {
		return 0
	}
	wait, _ := exchange.RetryAfter(&w.last.Head)
	return wait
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
		return "the timeout passed" // what the look before it found says more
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

// afterWrite sends req once, and watches the job that it started.
func (w *watch) afterWrite(req *fetch.Request) (*exchange.Reply, error) {
	started, err := w.exchange.Send(req, exchange.Reading{})
	if err != nil {
		return nil, err
	}
	sent := fmt.Sprintf("The %s was sent once, and gave %d", req.Method, started.Hops[0].Status)
	if !started.OK() {
		return unfinished(started, "INCOMPLETE: the write failed, so there is nothing to wait for."), nil
	}
	job, err := jobOf(req, started)
	if err != nil {
		return unfinished(started, fmt.Sprintf("INCOMPLETE: the write was sent once, and its Location cannot be read: %v.", err)), nil
	}
	if job == nil {
		if found := w.condition.test(w.exchange, started); found.isCertain() && started.Status != http.StatusAccepted {
			return started, nil
		}
		return unfinished(started, "INCOMPLETE: the write was sent once, and its answer has no Location or Operation-Location to wait on. "+
			"Do not send it again: give until to a read of the job's own URL."), nil
	}
	stop := w.repeat(job)
	if w.last == nil {
		w.last = started
	} else {
		started.Release()
	}
	w.last.Remarks = append(w.last.Remarks, fmt.Sprintf("%s. Its job is at %s", sent, started.Redactor.Shown(job.URL.Redacted())))
	if stop != "" {
		return w.incomplete(stop + ". Do not send the write again: give until to a read of its job")
	}
	return w.met(), nil
}

// jobOf returns the read of the place that a write's answer names, or nil if it names none.
func jobOf(write *fetch.Request, answer *exchange.Reply) (*fetch.Request, error) {
	job := answer.Landed(write)
	if location := cmp.Or(answer.Header.Get("Operation-Location"), answer.Header.Get("Location")); location != "" {
		target, err := weburl.Resolve(job.URL, location)
		if err != nil {
			return nil, err
		}
		job = job.To(target)
	} else if wasSentOn := answer.Redirected() && job.Method == http.MethodGet; !wasSentOn {
		return nil, nil
	}
	job = exchange.AsGET(job)
	job.OnlyReads = true
	return job, nil
}

func (w *watch) met() *exchange.Reply {
	w.last.Remarks = append(w.last.Remarks, fmt.Sprintf("until held at look %d.", w.looks))
	w.last.Remarks = append(w.last.Remarks, w.finding.notes...)
	return w.last
}

func (w *watch) incomplete(stop string) (*exchange.Reply, error) {
	remark := fmt.Sprintf("INCOMPLETE: until did not hold in %d look(s), and %s.", w.looks, stop)
	if w.last == nil {
		w.exchange.Note(remark)
		return nil, w.failure
	}
	if w.failure != nil {
		remark += fmt.Sprintf(" The last look failed with %v; this is the answer before it.", w.failure)
	}
	return unfinished(w.last, append([]string{remark}, w.finding.notes...)...), nil
}

func unfinished(r *exchange.Reply, remarks ...string) *exchange.Reply {
	r.Partial, r.Remarks = true, append(r.Remarks, remarks...)
	return r
}
