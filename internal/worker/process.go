package worker

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/fault"
)

// A process is one worker, as the server sees it.
type process struct {
	cmd     *exec.Cmd
	input   io.Closer
	orders  *gob.Encoder
	reports *gob.Decoder
	stderr  opening
	// expiry runs while it is idle.
	expiry *time.Timer
	// fileID is the last file that it had, and kinds are those of its jobs.
	fileID  uint64
	kinds   map[string]bool
	stopped atomic.Bool
}

// passedOn are the variables that locate the user's cache folder, and the one
// that Windows needs. A worker sees no other, since any could hold a secret.
var passedOn = []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "SYSTEMROOT"}

func start(self program) (*process, error) {
	path, err := self.locate()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: &exec.Cmd{Path: path, Args: []string{"fetchmcp-worker"}, Env: []string{childVariable + "=1"}}}
	for _, name := range passedOn {
		if value, ok := os.LookupEnv(name); ok {
			p.cmd.Env = append(p.cmd.Env, name+"="+value)
		}
	}
	p.kinds = map[string]bool{}
	p.cmd.Stderr = &p.stderr
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.input, p.orders, p.reports = stdin, gob.NewEncoder(stdin), gob.NewDecoder(stdout)
	return p, p.cmd.Start()
}

// stop ends the process, and returns how it had ended if it had.
func (p *process) stop() error {
	p.stopped.Store(true)
	_ = p.cmd.Process.Kill() // it fails only if the process is gone
	return p.cmd.Wait()
}

// A crashError is a worker that ended without a report.
type crashError struct{ status error }

func (c crashError) Error() string { return fmt.Sprintf("its worker process failed (%v)", c.status) }

// postMortem stops a process that broke off an exchange, and says why it did.
// What it printed is not passed on: a panic may quote the input.
func (p *process) postMortem(t *task) error {
	status := p.stop()
	if said := string(p.stderr.text); strings.Contains(said, "out of memory") || strings.Contains(said, "cannot allocate memory") {
		return memoryError(t.order.Limits.Memory)
	}
	return fault.System.Assume(crashError{status})
}

// An opening keeps the start of what a process writes.
type opening struct{ text []byte }

func (w *opening) Write(p []byte) (int, error) {
	const limit = 1 << 10
	w.text = append(w.text, p[:min(len(p), limit-len(w.text))]...)
	return len(p), nil
}
