package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// A script tells the test job what to do, in the order of its fields.
type script struct {
	MiB          int
	Sleep        time.Duration
	Spin         bool
	Fail, Panic  string
	Print, Query string
}

type answer struct {
	PID      int
	Variable string
}

var obey = Job[script, answer]{Name: "obey", Do: func(s script) (answer, error) {
	defer runtime.KeepAlive(make([]byte, s.MiB<<20))
	time.Sleep(s.Sleep)
	for s.Spin {
		runtime.Gosched()
	}
	switch {
	case s.Fail != "":
		return answer{}, fault.Part.Errorf("%s", content.Abridge(s.Fail, 20))
	case s.Panic != "":
		panic(s.Panic)
	}
	fmt.Print(s.Print)
	return answer{os.Getpid(), os.Getenv(s.Query)}, nil
}}

func TestMain(m *testing.M) {
	if IsChild() {
		Serve(obey.Handler(), copyRange.Handler())
	}
	goleak.VerifyTestMain(m)
}

func newPool(t testing.TB) *Pool {
	pool := NewPool()
	t.Cleanup(pool.Close)
	return pool
}

func run(t testing.TB, pool *Pool, s script) answer {
	t.Helper()
	got, err := obey.Run(t.Context(), pool, s, Limits{})
	testkit.Must(t, err)
	return got
}

func (p *Pool) idleCount() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.idle)
}

func TestAWorkerStaysWarmAndSeesNoSecret(t *testing.T) {
	t.Setenv("PASSWORD", "hunter2")
	pool := newPool(t)
	first := run(t, pool, script{Print: "noise", Query: "PASSWORD"})
	_, err := obey.Run(t.Context(), pool, script{Fail: "it is damaged"}, Limits{})
	testkit.Equal(t, fmt.Sprint(err), "it is damaged")
	run(t, pool, script{MiB: 200, Sleep: 50 * time.Millisecond})
	testkit.Equal(t, run(t, pool, script{}), answer{PID: first.PID})
	testkit.Equal(t, first.Variable, "")
}

func TestAFailureCostsOnlyItsOwnJob(t *testing.T) {
	pool := newPool(t)
	for want, c := range map[string]struct {
		script script
		limits Limits
	}{
		"time limit of 50ms":      {script{Spin: true}, Limits{Time: 50 * time.Millisecond}},
		"memory limit of 200 MiB": {script{MiB: 210, Sleep: time.Hour}, Limits{Memory: 200 << 20}},
		"memory limit of 768 MiB": {script{MiB: 1800, Sleep: time.Hour}, Limits{}},
		"worker process failed":   {script{Panic: "hunter2"}, Limits{}},
	} {
		_, err := obey.Run(t.Context(), pool, c.script, c.limits)
		testkit.Fails(t, err, want)
		testkit.Lacks(t, err.Error(), "hunter2")
		testkit.Equal(t, pool.idleCount(), 0)
		run(t, pool, script{})
	}
}

func TestAWorkerThatDiedWhileIdleIsReplaced(t *testing.T) {
	pool := newPool(t)
	first := run(t, pool, script{})
	testkit.Must(t, pool.idle[0].cmd.Process.Kill())
	if run(t, pool, script{}).PID == first.PID {
		t.Error("the dead worker answered")
	}
}

func TestSlowJobsDoNotHoldUpOrdinaryOnes(t *testing.T) {
	pool := newPool(t)
	pool.slowAfter = 300 * time.Millisecond
	ctx, cancel := context.WithCancel(t.Context())
	stuck := make(chan error)
	const jobs = 5
	for range jobs {
		go func() {
			_, err := obey.Run(ctx, pool, script{Sleep: time.Hour}, Limits{})
			stuck <- err
		}()
	}
	for pool.lanes[slowLane].TryAcquire(1) { // until they have filled the slow lane
		pool.lanes[slowLane].Release(1)
		time.Sleep(10 * time.Millisecond)
	}
	run(t, pool, script{})

	cancel()
	for range jobs {
		if err := <-stuck; !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled job gave %v", err)
		}
	}
}

func TestJobsThatWaitForRoomLeaveTheSlowLaneFree(t *testing.T) {
	pool := newPool(t)
	pool.slowAfter = time.Millisecond
	ctx, cancel := context.WithCancel(t.Context())
	var jobs sync.WaitGroup
	for range 3 {
		jobs.Go(func() {
			_, err := obey.RunWith(ctx, pool, script{Sleep: time.Hour}, Limits{}, attach(strings.NewReader(""), 0, 1, io.Discard))
			testkit.That(t, errors.Is(err, context.Canceled), "a job that streams waits until it is cancelled")
		})
	}
	for pool.lanes[streamLane].TryAcquire(1) { // until they have filled their lane
		pool.lanes[streamLane].Release(1)
		time.Sleep(10 * time.Millisecond)
	}
	testkit.That(t, pool.lanes[slowLane].TryAcquire(3), "the slow lane is empty")
	cancel()
	jobs.Wait()
}

func TestLargeJobsTakeTurns(t *testing.T) {
	pool, large := newPool(t), script{MiB: 150, Sleep: 200 * time.Millisecond}
	var jobs sync.WaitGroup
	for range 3 {
		jobs.Go(func() {
			if _, err := obey.Run(t.Context(), pool, large, Limits{}); err != nil {
				t.Error(err)
			}
		})
	}
	jobs.Wait()

	testkit.Must(t, pool.lanes[largeLane].Acquire(t.Context(), 1))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := obey.Run(ctx, pool, script{MiB: 150, Sleep: time.Hour}, Limits{})
	testkit.Fails(t, err, ErrNoTurn.Error(), context.DeadlineExceeded.Error())

	ctx, cancel = context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = obey.Run(ctx, pool, script{}, Limits{Input: lightInput + 1})
	testkit.Fails(t, err, ErrNoTurn.Error())
}

func TestIdleWorkersExit(t *testing.T) {
	pool := newPool(t)
	pool.idleFor = time.Millisecond
	first := run(t, pool, script{})
	for pool.idleCount() > 0 {
		time.Sleep(time.Millisecond)
	}
	if run(t, pool, script{}).PID == first.PID {
		t.Error("the idle worker was kept")
	}
}

func TestAWorkerEndsWithItsServerEvenInMidJob(t *testing.T) {
	worker, err := start(thisProgram())
	testkit.Must(t, err)
	testkit.Must(t, errors.Join(worker.orders.Encode(directive{Order: &order{Job: obey.Name, Limits: Limits{Memory: DefaultMemory}}}), worker.orders.Encode(script{Sleep: time.Hour})))
	testkit.Must(t, worker.input.Close())
	testkit.Must(t, worker.cmd.Wait())
}

func TestAReplacedBinaryAsksForARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fetchmcp")
	testkit.Must(t, os.WriteFile(path, nil, 0o600))
	pool := newPool(t)
	pool.program = programAt(path)
	testkit.Must(t, os.Chtimes(path, time.Time{}, time.Unix(1, 0)))
	_, err := obey.Run(t.Context(), pool, script{}, Limits{})
	testkit.Fails(t, err, "restart the server")
}

func BenchmarkRoundTrip(b *testing.B) {
	pool, page := newPool(b), script{Query: strings.Repeat("x", 100<<10)}
	for b.Loop() {
		run(b, pool, page)
	}
}
