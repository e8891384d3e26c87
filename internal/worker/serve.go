package worker

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"syscall"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
)

const childVariable = "FETCHMCP_WORKER"

// IsChild reports whether a [Pool] started this process.
func IsChild() bool { return os.Getenv(childVariable) != "" }

// Serve runs the jobs that arrive on standard input, and never returns. It exits
// as soon as the input ends, even in mid-job, so no worker outlives its server.
func Serve(handlers ...Handler) {
	// A signal to the whole group must leave the server's calls time to finish.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	capMemory()
	server = &link{reports: gob.NewEncoder(os.Stdout), answers: make(chan directive)}
	content.SafeCut = server.safeCut
	os.Stdout = os.Stderr // a library that prints must not break the protocol

	accepted := make(chan assignment)
	go func() { exit(accept(gob.NewDecoder(os.Stdin), handlers, accepted)) }()
	for {
		(<-accepted).carryOut()
		if memoryInUse() > lightMemory/2 {
			debug.FreeOSMemory() // the next job must not pay for this one
		}
	}
}

func exit(err error) {
	if errors.Is(err, io.EOF) {
		os.Exit(0)
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

// An assignment is work with the order for it.
type assignment struct {
	order
	work work
}

// accept passes on each job and each answer that the server sends, until that fails.
func accept(directives *gob.Decoder, handlers []Handler, accepted chan<- assignment) error {
	for {
		var d directive
		if err := directives.Decode(&d); err != nil {
			return err
		}
		if d.Order == nil {
			server.answers <- d
			continue
		}
		at := slices.IndexFunc(handlers, func(h Handler) bool { return h.name == d.Order.Job })
		if at < 0 {
			return fmt.Errorf("there is no job %q", d.Order.Job)
		}
		work, err := handlers[at].accept(directives)
		if err != nil {
			return err
		}
		accepted <- assignment{*d.Order, work}
	}
}

// carryOut does the work and reports it. Work that passes a limit ends the process.
func (a assignment) carryOut() {
	var output any
	done := make(chan error, 1)
	server.begin(a.order)
	large := a.Limits.startsLarge()
	allow(lightMemory)
	if large {
		allow(a.Limits.Memory)
	}
	began, cpuBefore := time.Now(), cpuTime()
	go func() {
		var err error
		output, err = a.work()
		done <- err
	}()
	tick := time.NewTicker(2 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case err := <-done:
			finish(output, err)
			return
		case <-tick.C:
		}
		// The collector's threads can make the processor time the greater of the two.
		spent := min(cpuTime()-cpuBefore, time.Since(began))
		switch used := memoryInUse(); {
		case used > a.Limits.Memory:
			abort(memoryError(a.Limits.Memory))
		case a.Limits.Time > 0 && spent > a.Limits.Time:
			abort(fault.Limit.Errorf("it was stopped at its time limit of %v", a.Limits.Time))
		case used > lightMemory && !large:
			large = true
			allow(a.Limits.Memory)
			server.send(report{Large: true})
		}
	}
}

func abort(err error) {
	server.send(report{End: &ending{Error: err.Error(), Fault: fault.Of(err), Spent: true}})
	exit(err)
}

func finish(output any, failure error) {
	if memoryInUse() > lightMemory {
		debug.FreeOSMemory() // while this job still has its turn
	}
	end := &ending{Spent: memoryInUse() > lightMemory}
	if failure != nil {
		end.Error, end.Fault = failure.Error(), fault.Of(failure)
		server.send(report{End: end})
		return
	}
	server.send(report{End: end}, output)
}

func memoryError(limit int64) error {
	return fault.Limit.Errorf("it was stopped at its memory limit of %s", content.Size(limit))
}

// allow keeps garbage from counting against a limit. Well below it the collector
// rests, since nearly all that a short job allocates stays live.
func allow(limit int64) {
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(limit / 4 * 3)
}

func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64()) //nolint:gosec // no process has 8 EiB
}
