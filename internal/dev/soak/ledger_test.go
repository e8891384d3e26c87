//go:build soak

package soak

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// A fault is what the origin does to one request of a job.
type fault string

const (
	noFault fault = ""
	reset   fault = "a reset"
	stall   fault = "a stall"
	cut     fault = "a body that breaks off"
	busy    fault = "a 429"
	broken  fault = "a 500"
	changed fault = "a 412"
	// cancel has the client cancel its call while the request is open.
	cancel fault = "a cancel"
)

var (
	faults   = []fault{reset, stall, cut, busy, broken, changed, cancel}
	refusals = map[fault]int{busy: http.StatusTooManyRequests, broken: http.StatusInternalServerError, changed: http.StatusPreconditionFailed}
)

// An arrival is a request as the origin saw it. Its status is 0 if it got no answer.
type arrival struct {
	isWrite      bool
	item, status int
}

// A ledger is an origin that knows every job, and enters in each what arrives for it.
// Under /asked, a write needs the person's agreement.
type ledger struct {
	*httptest.Server
	t *testing.T

	// mu also guards what each job has seen.
	mu   sync.Mutex
	jobs []*job
}

func newLedger(t *testing.T) *ledger {
	l, mux := &ledger{t: t}, http.NewServeMux()
	mux.Handle("/{area}/{job}/{resource}/{item}", l)
	l.Server = httptest.NewServer(mux)
	t.Cleanup(l.Close)
	return l
}

// open enters a new job, which cancelCall ends.
func (l *ledger) open(p plan, cancelCall context.CancelFunc) *job {
	l.mu.Lock()
	defer l.mu.Unlock()
	area := "free"
	if p.person != "" {
		area = "asked"
	}
	j := &job{plan: p, id: len(l.jobs), cancelCall: cancelCall}
	j.url = fmt.Sprintf("%s/%s/%d", l.URL, area, j.id)
	l.jobs = append(l.jobs, j)
	return j
}

var askedJob = regexp.MustCompile(`/asked/(\d+)/`)

// answerQuestion is the person, who does as the job's plan says.
func (l *ledger) answerQuestion(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	named := askedJob.FindStringSubmatch(req.Params.Message)
	if named == nil {
		return nil, fmt.Errorf("this question names no job: %s", req.Params.Message)
	}
	id, _ := strconv.Atoi(named[1])
	l.mu.Lock()
	defer l.mu.Unlock()
	j := l.jobs[id]
	j.questions++
	if j.person == accepts {
		return &mcp.ElicitResult{Action: accepts, Content: map[string]any{}}, nil
	}
	return &mcp.ElicitResult{Action: j.person}, nil
}

func (l *ledger) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	j, f, status, body := l.enter(r)
	header := []string{"ETag", version, "Location", j.url + "/progress/0", "Content-Length", strconv.Itoa(len(body))}
	switch f {
	case reset:
		testkit.Reset(w, r)
	case cancel:
		j.cancelCall()
		fallthrough
	case stall:
		select {
		case <-r.Context().Done():
		case <-time.After(ampleTime / 2):
			l.t.Errorf("%v: its request stayed open after its call had ended", j)
		}
	case cut:
		testkit.Reply(status, "", body[:len(body)-len(j.mark(0))], header...)(w, r)
	case busy:
		testkit.Reply(status, "", body, append(header, "Retry-After", "1")...)(w, r)
	default:
		testkit.Reply(status, "", body, header...)(w, r)
	}
}

// enter records a request, and decides its answer.
func (l *ledger) enter(r *http.Request) (j *job, f fault, status int, body string) {
	id, _ := strconv.Atoi(r.PathValue("job"))
	item, _ := strconv.Atoi(r.PathValue("item"))
	sent, readErr := io.ReadAll(r.Body)

	l.mu.Lock()
	defer l.mu.Unlock()
	j = l.jobs[id]
	a := arrival{isWrite: r.Method != http.MethodGet, item: item, status: http.StatusOK}
	if a.isWrite {
		body = j.record(item)
		if readErr == nil { // a timeout may break an upload off
			j.checkWrite(l.t, item, r, string(sent))
		}
	} else {
		body = j.resource(r.PathValue("resource"), item)
	}
	if isAimedAt := a.isWrite == j.hitsWrite && item == j.faultyItem(); isAimedAt && !j.wasHit {
		f, j.wasHit = j.fault, true
	}
	switch f {
	case reset, stall, cancel:
		a.status = 0
	case busy, broken, changed:
		a.status, body = refusals[f], `{"message":"not now"}`
	}
	j.arrivals = append(j.arrivals, a)
	return j, f, a.status, body
}

// version is the ETag of every document.
const version = `"v1"`

// largeLog is long enough to need a temporary file.
var largeLog = strings.Repeat("GET /teas 200 served in 4 ms\n", 160_000)

// mark is found only in what belongs to one item of one job.
func (j *job) mark(item int) string { return fmt.Sprintf("mark-%d-%d.", j.id, item) }

// record has a spelling that an edit must keep.
func (j *job) record(item int) string {
	return `{"z": 1.50, "state": "old", "mark": "` + j.mark(item) + `"}`
}

func (j *job) resource(name string, item int) string {
	switch name {
	case "list":
		return `{"mark":"` + j.mark(item) + `","items":[0,1,2,3,4]}`
	case "log":
		return largeLog + j.mark(item)
	case "progress":
		j.looks++
		return fmt.Sprintf(`{"done":%t,"mark":%q}`, j.looks >= looksNeeded, j.mark(item))
	}
	return j.record(item)
}

func (j *job) checkWrite(t *testing.T, item int, r *http.Request, sent string) {
	if want := j.body(j, item); sent != want {
		t.Errorf("%v: item %d came as %d bytes, %.99q, and not as %d, %.99q", j, item, len(sent), sent, len(want), want)
	}
	if strings.Contains(j.arguments, `"edit"`) && r.Header.Get("If-Match") != version {
		t.Errorf("%v: item %d came without If-Match", j, item)
	}
	if j.person != "" && (j.person != accepts || j.questions != 1) {
		t.Errorf("%v: item %d came after %d question(s)", j, item, j.questions)
	}
}
