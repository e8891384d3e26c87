package poll

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// After is [Until] for the job that a write has started. It reads the place that
// the write's answer names, and never sends the write again.
func After(x *exchange.Exchange, write *fetch.Request, answer *exchange.Reply, c Condition, look Look) *exchange.Reply {
	if answer.Refused() {
		return unfinished(answer, "the write failed, so there is nothing to wait for")
	}
	job, err := jobOf(write, answer)
	switch {
	case err != nil:
		return unfinished(answer, fmt.Sprintf("the write was sent once, and its Location cannot be read: %v", err))
	case job == nil && answer.Status != http.StatusAccepted && c.test(x, answer).isCertain():
		return answer
	case job == nil:
		return unfinished(answer, "the write was sent once, and its answer has no Location or Operation-Location to wait on. "+
			"Give until to a read of the job's own URL. A POST that only reads is repeated if the operator lists it under its API's reads")
	}
	sent := fmt.Sprintf("The %s was sent once, and gave %d. Its job is at %s", write.Method, answer.Hops[0].Status, answer.Redactor.Shown(job.URL.Redacted()))
	remarks := slices.Concat(answer.Remarks, []string{sent})
	answer.Remarks = nil

	w := &watch{exchange: x, condition: c, look: look, last: answer}
	stop := w.pause(0)
	if stop == "" {
		stop = w.repeat(job)
	}
	if stop != "" {
		stop += ". Do not send the write again: give until to a read of its job"
	}
	w.last.Remarks, w.last.IsOfJob = slices.Concat(remarks, w.last.Remarks), w.last != answer
	return w.outcome(stop)
}

func unfinished(r *exchange.Reply, reason string) *exchange.Reply {
	r.Partial, r.Remarks = true, append(r.Remarks, "INCOMPLETE: "+reason+".")
	return r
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
	} else if !answer.TurnedToGET() {
		return nil, nil
	}
	return exchange.AsGET(job), nil
}
